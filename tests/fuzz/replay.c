// SPDX-License-Identifier: GPL-2.0-only
/* replay FILE...: runs a fuzz target on these inputs, without libFuzzer. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "fuzz.h"

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(EXIT_FAILURE, "name the inputs");
	while (*++argv) {
		FILE *file = fopen(*argv, "r");
		struct stat status;
		uint8_t *data;

		if (!file || fstat(fileno(file), &status))
			err(EXIT_FAILURE, "%s", *argv);
		fprintf(stderr, "%s\n", *argv);
		data = malloc(status.st_size);
		LLVMFuzzerTestOneInput(data, fread(data, 1, status.st_size, file));
		free(data);
		fclose(file);
	}
	return EXIT_SUCCESS;
}
