// SPDX-License-Identifier: GPL-2.0-only
#include <getopt.h>
#include <stdlib.h>

#include "cmd/cmd.h"
#include "output/output.h"

int cmd_export(int argc, char **argv)
{
	const struct format *format;
	struct profile *profile;
	const char *path = NULL;
	int error;

	while (getopt(argc, argv, "o:") == 'o')
		path = optarg;
	format = format_find(NULL, path ?: "");
	if (!format)
		return EXIT_USAGE;
	profile = profile_load(argv + optind, argc - optind);
	error = !profile || output_save(path, format, profile);
	profile_free(profile);
	return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
