// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>

#include "contexts.h"

__thread unsigned int level;
static __thread unsigned int draws;

static struct {
	void (*step)(void);
	unsigned int count, seed;
	pthread_barrier_t start;
} run;

unsigned int draw(unsigned int end)
{
	return rand_r(&draws) % end;
}

static void interrupt(void)
{
	if (level + 1 == LEVELS || draw(3))
		return;
	level++;
	run.step();
	level--;
}

static void *run_cpu(void *cpu)
{
	this_cpu = (unsigned long)cpu;
	draws = run.seed * CPUS + this_cpu;
	pthread_barrier_wait(&run.start);
	for (unsigned int i = 0; i < run.count; i++)
		run.step();
	return NULL;
}

void run_steps(void (*step)(void), unsigned int count, unsigned int cpus, unsigned int seed)
{
	pthread_t threads[CPUS];

	run.step = step;
	run.count = count;
	run.seed = seed;
	pthread_barrier_init(&run.start, NULL, cpus);
	interrupt_point = interrupt;
	for (unsigned long cpu = 0; cpu < cpus; cpu++)
		assert(!pthread_create(&threads[cpu], NULL, run_cpu, (void *)cpu));
	while (cpus--)
		pthread_join(threads[cpus], NULL);
	interrupt_point = NULL;
	pthread_barrier_destroy(&run.start);
}
