// SPDX-License-Identifier: GPL-2.0-only
#include <pwd.h>

#include "cmd/cmd.h"
#include "live/system.h"
#include "serve/order.h"
#include "serve/serve.h"

#define DEFAULT_TOKEN "/etc/kprof/token"
#define DEFAULT_HZ 100
#define DEFAULT_METRICS_HZ 20

static const char help[] =
	"Usage: kprof serve [OPTION...]\n\n"
	"Serves kernel profiles to pprof, Parca and Pyroscope, and metrics to Prometheus. It takes root.\n\n"
	"  -l, --listen ADDRESS   127.0.0.1:6161; any but loopback needs TLS\n"
	"      --token-file FILE  what every client must send; " DEFAULT_TOKEN ", made if missing\n"
	"      --tls-cert FILE    the certificate and its chain, as PEM\n"
	"      --tls-key FILE     its key\n"
	"      --user USER        who runs the process that faces the network; nobody\n"
	"  -F, --freq HZ          samples a second on each CPU, unless a request says; 100\n"
	"      --metrics-freq HZ  the same for /metrics; 20, or 0 for none\n"
	"\nPaths:\n"
	"  /debug/pprof/profile   CPU time; takes seconds, hz, labels, pid, tid, comm, cgroup, cpus\n"
	"  /debug/pprof/EVENT     the same for offcpu, runq, lock, irqoff, alloc, inuse, wall, ...\n"
	"  /metrics               CPU time by module and context, losses, and the server's own cost\n"
	"\nExamples:\n"
	"  sudo kprof serve\n"
	"  go tool pprof -top \"http://kprof:$(sudo cat " DEFAULT_TOKEN
	")@localhost:6161/debug/pprof/profile?seconds=5\"\n"
	"  sudo kprof serve --listen :6161 --tls-cert host.pem --tls-key host.key\n";

enum {
	OPTION_TOKEN_FILE = 256,
	OPTION_TOKEN,
	OPTION_TLS_CERT,
	OPTION_TLS_KEY,
	OPTION_USER,
	OPTION_METRICS_FREQ,
};

static const struct option options[] = {
	{ "listen", required_argument, NULL, 'l' },
	{ "token-file", required_argument, NULL, OPTION_TOKEN_FILE },
	/* Or getopt would take a secret given so for the name of a file to make. */
	{ "token", required_argument, NULL, OPTION_TOKEN },
	{ "tls-cert", required_argument, NULL, OPTION_TLS_CERT },
	{ "tls-key", required_argument, NULL, OPTION_TLS_KEY },
	{ "user", required_argument, NULL, OPTION_USER },
	{ "freq", required_argument, NULL, 'F' },
	{ "metrics-freq", required_argument, NULL, OPTION_METRICS_FREQ },
	{ "help", no_argument, NULL, 'h' },
	{},
};

#ifdef HAVE_MICROHTTPD

static uint32_t parse_hz(const char *option, char *text, size_t least)
{
	size_t hz = parse_count(option, text);

	if (hz < least || hz > ORDER_HZ_MAX)
		usage_error("bad %s '%s'; give %zu to %d", option, text, least, ORDER_HZ_MAX);
	return hz;
}

static void set_user(struct service *service, const char *name)
{
	const struct passwd *user = getpwnam(name);

	if (!user || !user->pw_uid || !user->pw_gid)
		usage_error("'%s' is not a user without privileges; name one with --user", name);
	service->uid = user->pw_uid;
	service->gid = user->pw_gid;
}

static void parse(struct service *service, int argc, char **argv)
{
	const char *address = "localhost", *user = "nobody";
	int option;

	while ((option = next_option(argc, argv, options, help, false)) != -1) {
		switch (option) {
		case 'l':
			address = optarg;
			break;
		case OPTION_TOKEN_FILE:
			service->token_path = optarg;
			break;
		case OPTION_TOKEN:
			usage_error("every user can see a command line; use --token-file");
		case OPTION_TLS_CERT:
			service->certificate_path = optarg;
			break;
		case OPTION_TLS_KEY:
			service->key_path = optarg;
			break;
		case OPTION_USER:
			user = optarg;
			break;
		case 'F':
			service->hz = parse_hz("--freq", optarg, 1);
			break;
		case OPTION_METRICS_FREQ:
			service->metrics_hz = parse_hz("--metrics-freq", optarg, 0);
		}
	}
	if (optind < argc)
		usage_error("serve takes only options; an address goes after --listen");
	if (!address_parse(&service->address, address))
		usage_error(
			"bad --listen '%s'; give numbers, as in 127.0.0.1:6161, [::1]:6161, or :6161 for every address",
			address);
	if (!service->certificate_path != !service->key_path)
		usage_error("TLS takes both --tls-cert and --tls-key");
	if (!service->key_path && !address_is_loopback(&service->address))
		usage_error(
			"on %s the token would cross the network in the clear; add --tls-cert and --tls-key",
			address_text(&service->address));
	set_user(service, user);
}

int cmd_serve(int argc, char **argv)
{
	struct service service = {
		.token_path = DEFAULT_TOKEN,
		.hz = DEFAULT_HZ,
		.metrics_hz = DEFAULT_METRICS_HZ,
	};

	parse(&service, argc, argv);
	if (system_missing_rights())
		errx(EXIT_FAILURE, "%s", system_missing_rights());
	return broker_run(&service);
}

#else

int cmd_serve(int argc, char **argv)
{
	while (next_option(argc, argv, options, help, false) != -1)
		continue;
	warnx("this kprof was built without libmicrohttpd; install libmicrohttpd-dev and build it again, not statically");
	return EXIT_FAILURE;
}

#endif
