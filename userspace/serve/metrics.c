// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "live/system.h"
#include "serve/metrics.h"

/* Some tools load a module of a new name at each run. */
#define MODULES_MAX 500
#define OTHER_MODULES "[other]"

static const char *const loss_reasons[LOSS_REASONS] = { "dropped", "missed", "throttled", "blind",
							"unlabelled" };

void losses_add(struct losses *losses, const struct profile *profile)
{
	losses->samples += profile_number(profile, "samples");
	for (int i = 0; i < LOSS_REASONS; i++)
		losses->lost[i] += profile_number(profile, loss_reasons[i]);
}

void metrics_init(struct metrics *metrics, uint32_t hz)
{
	*metrics = (struct metrics){
		.hz = hz,
		.of_jobs = mmap(NULL, sizeof(*metrics->of_jobs), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0),
	};
	if (metrics->of_jobs == MAP_FAILED)
		errx(EXIT_FAILURE, "out of memory");
	strings_init(&metrics->modules);
	TABLE_INIT(&metrics->times, 0);
}

static struct module_time *time_of_module(struct metrics *metrics, const char *name)
{
	uint32_t module = 1;

	while (module < metrics->modules.end && strcmp(metrics->modules.at[module], name))
		module++;
	if (module == metrics->modules.end)
		module = strings_add(&metrics->modules,
				     module > MODULES_MAX ? OTHER_MODULES : name);
	if (module == metrics->times.end)
		table_append(&metrics->times.table, &(struct module_time){});
	return &metrics->times.at[module];
}

static void add_profile(struct metrics *metrics, const struct profile *profile)
{
	double seconds_per_weight = profile_ns_per_weight(profile) / NSEC_PER_SEC;

	for (uint32_t i = 1; i < profile->rows.end; i++) {
		const struct row *row = &profile->rows.at[i];
		uint32_t leaf = profile_frame_symbol(profile, profile->stacks.at[row->stack].frame);
		const struct symbol *symbol = &profile->symbols.at[leaf];
		const char *name = profile_string(profile, symbol->module_name ?: symbol->name);
		uint32_t context = row->context < CONTEXTS ? row->context : KPROF_CONTEXT_NONE;

		time_of_module(metrics, name)->seconds[context] += row->weight * seconds_per_weight;
	}
	metrics->covered_seconds += (double)profile_number(profile, "cpu_ns") / NSEC_PER_SEC;
	losses_add(&metrics->own, profile);
}

static void stop_sampling(struct metrics *metrics)
{
	instance_free(metrics->instance);
	metrics->instance = NULL;
	metrics->kernel_bytes = 0;
}

static void collect(struct metrics *metrics)
{
	struct profile *profile = instance_rotate(metrics->instance);
	struct profile *status = profile ? instance_status(metrics->instance) : NULL;

	if (status) {
		add_profile(metrics, profile);
		metrics->kernel_bytes = profile_number(status, "memory_bytes") +
					profile_number(status, "shared_bytes");
	} else {
		stop_sampling(metrics);
	}
	profile_free(status);
	profile_free(profile);
}

static int start_sampling(struct metrics *metrics)
{
	struct settings settings = {};

	settings_add_number(&settings, "hz", metrics->hz, "");
	/* A flat profile does not tell contexts apart. */
	settings_add(&settings, "depth", "1");
	metrics->instance = instance_new();
	if (metrics->instance && instance_start(metrics->instance, &settings))
		stop_sampling(metrics);
	settings_free(&settings);
	return metrics->instance ? 0 : -1;
}

int metrics_update(struct metrics *metrics)
{
	if (metrics->instance)
		collect(metrics);
	return metrics->hz && !metrics->instance ? start_sampling(metrics) : 0;
}

void metrics_rest(struct metrics *metrics)
{
	if (metrics->instance)
		collect(metrics);
	stop_sampling(metrics);
}

void metric_heading(FILE *out, const char *name, const char *help)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
		has_suffix(name, "_total") ? "counter" : "gauge");
}

static void print_metric(FILE *out, const char *name, const char *help, double value)
{
	metric_heading(out, name, help);
	fprintf(out, "%s %.15g\n", name, value);
}

/* Of what Prometheus wants escaped, escape() leaves only its own backslashes. */
static void print_label_value(FILE *out, const char *raw)
{
	char *text = escape(raw, "\"");

	for (const char *at = text; *at; at++)
		fprintf(out, "%s%c", *at == '\\' ? "\\" : "", *at);
	free(text);
}

static void print_times(FILE *out, const struct metrics *metrics)
{
	metric_heading(out, "kprof_cpu_seconds_total",
		       "Busy CPU time, by the module and context that samples fell in.");
	for (uint32_t module = 1; module < metrics->times.end; module++) {
		for (int context = 0; context < CONTEXTS; context++) {
			double seconds = metrics->times.at[module].seconds[context];

			if (!seconds)
				continue;
			fputs("kprof_cpu_seconds_total{module=\"", out);
			print_label_value(out, metrics->modules.at[module]);
			fprintf(out, "\",context=\"%s\"} %.15g\n", context_name(context), seconds);
		}
	}
	print_metric(out, "kprof_covered_cpu_seconds_total",
		     "CPU time that was sampled, busy or idle.", metrics->covered_seconds);
}

static void print_losses(FILE *out, const struct metrics *metrics)
{
	const struct {
		const char *name;
		const struct losses *losses;
	} sources[] = { { "metrics", &metrics->own }, { "profiles", metrics->of_jobs } };

	metric_heading(out, "kprof_samples_total", "Samples and events that were counted.");
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		fprintf(out, "kprof_samples_total{source=\"%s\"} %" PRIu64 "\n", sources[i].name,
			sources[i].losses->samples);
	metric_heading(out, "kprof_lost_samples_total",
		       "Samples that were lost, whole or in part.");
	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		for (int reason = 0; reason < LOSS_REASONS; reason++)
			fprintf(out,
				"kprof_lost_samples_total{source=\"%s\",reason=\"%s\"} %" PRIu64
				"\n",
				sources[i].name, loss_reasons[reason],
				sources[i].losses->lost[reason]);
}

static double cpu_seconds(pid_t pid)
{
	struct timespec time = {};
	clockid_t clock;

	if (!clock_getcpuclockid(pid, &clock))
		clock_gettime(clock, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static double cpu_seconds_of_ended_jobs(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
	       (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double resident_bytes(pid_t pid)
{
	char *path = xasprintf("/proc/%d/statm", pid), *line = read_line(path);
	const char *second = line ? strchr(line, ' ') : NULL;
	double pages = second ? strtod(second, NULL) : 0;

	free(line);
	free(path);
	return pages * getpagesize();
}

void metrics_print(FILE *out, const struct metrics *metrics, pid_t front, unsigned int jobs)
{
	print_times(out, metrics);
	print_losses(out, metrics);
	print_metric(out, "kprof_sampling_hertz",
		     "Samples a second on each CPU, for these metrics.",
		     metrics->instance ? metrics->hz : 0);
	print_metric(out, "kprof_running_profiles", "Profiles that are being taken.", jobs);
	print_metric(out, "kprof_kernel_memory_bytes",
		     "Memory that the module holds for these metrics.", metrics->kernel_bytes);
	print_metric(out, "process_cpu_seconds_total", "CPU time of all of the server's processes.",
		     cpu_seconds(getpid()) + cpu_seconds(front) + cpu_seconds_of_ended_jobs());
	print_metric(out, "process_resident_memory_bytes",
		     "Resident memory of the server's two lasting processes.",
		     resident_bytes(getpid()) + resident_bytes(front));
}
