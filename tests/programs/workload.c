// SPDX-License-Identifier: GPL-2.0-only
/*
 * workload KIND COUNT
 * Does a fixed amount of ordinary work, and prints how many nanoseconds it took.
 *   mixed    rounds of file, memory, pipe, loopback and /proc work
 *   faults   touches exactly so many new pages
 *   forks    short-lived processes, each of which does a little in the kernel
 *   switches two processes wake each other, so many times in all
 *   tcp      so many messages each way over loopback, with a new connection for every hundred
 *   crowd    so many threads meet ten times
 *   parked   so many threads sleep until the process is killed; prints a line once they exist
 *   move     moves that pid from CPU to CPU until it is gone, and prints the count instead
 *   user     millions of rounds in user mode
 *   threads  two threads, "first" and "second", wait for a line of input and then each spin in
 *            the kernel for so many milliseconds; their tids are printed first
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char buffer[16384];

static long check(long result)
{
	if (result < 0)
		err(1, "workload");
	return result;
}

static void faults(long pages)
{
	size_t size = pages * getpagesize();
	char *memory = mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	check(memory == MAP_FAILED ? -1 : 0);
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += getpagesize())
		memory[at] = 1;
	munmap(memory, size);
}

static void file_round(const char *path)
{
	int file = check(open(path, O_RDWR | O_CREAT, 0600));
	struct stat status;

	check(write(file, buffer, sizeof(buffer)));
	check(pread(file, buffer, sizeof(buffer), 0));
	check(stat(path, &status));
	close(file);
	check(unlink(path));
}

static void proc_round(void)
{
	int file = check(open("/proc/self/status", O_RDONLY));

	check(read(file, buffer, sizeof(buffer)));
	close(file);
}

static void tcp_pair(int pair[2])
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, { 0 } };
	int listener = check(socket(AF_INET, SOCK_STREAM, 0));
	socklen_t size = sizeof(address);

	check(bind(listener, (void *)&address, size));
	check(listen(listener, 1));
	check(getsockname(listener, (void *)&address, &size));
	pair[1] = check(socket(AF_INET, SOCK_STREAM, 0));
	check(connect(pair[1], (void *)&address, size));
	pair[0] = check(accept(listener, NULL, NULL));
	close(listener);
}

static void pass_through(int pair[2])
{
	check(write(pair[1], buffer, 1000));
	check(read(pair[0], buffer, 1000));
}

static void mixed(long rounds)
{
	int pipes[2], sockets[2];
	char path[64];

	snprintf(path, sizeof(path), "/tmp/workload.%d", getpid());
	check(pipe(pipes));
	tcp_pair(sockets);
	while (rounds--) {
		file_round(path);
		faults(8);
		proc_round();
		for (int i = 0; i < 4; i++) {
			pass_through(pipes);
			pass_through(sockets);
		}
	}
}

static void tcp(long messages)
{
	int sockets[2];

	for (; messages > 0; messages -= 100) {
		tcp_pair(sockets);
		for (int i = 0; i < 100; i++) {
			pass_through(sockets);
			pass_through((int[]){ sockets[1], sockets[0] });
		}
		close(sockets[0]);
		close(sockets[1]);
	}
}

static void forks(long count)
{
	while (count--) {
		if (!check(fork())) {
			proc_round();
			_exit(0);
		}
		wait(NULL);
	}
}

static void switches(long count)
{
	int there[2], back[2];
	pid_t child;

	check(pipe(there));
	check(pipe(back));
	child = check(fork());
	for (count /= 2; count--;) {
		if (child)
			check(write(there[1], buffer, 1));
		check(read(child ? back[0] : there[0], buffer, 1));
		if (!child)
			check(write(back[1], buffer, 1));
	}
	if (!child)
		_exit(0);
	wait(NULL);
}

static void move(long pid)
{
	long moves, cpus = sysconf(_SC_NPROCESSORS_ONLN);
	cpu_set_t set;

	for (moves = 0;; moves++) {
		CPU_ZERO(&set);
		CPU_SET(moves % cpus, &set);
		if (sched_setaffinity(pid, sizeof(set), &set))
			break;
		usleep(5000);
	}
	printf("%ld\n", moves);
	exit(0);
}

static void user(long millions)
{
	for (volatile long i = 0; i < millions * 1000000; i++)
		;
}

static pthread_barrier_t barrier;
static long thread_ms;

static void *thread(void *name)
{
	int file = check(open("/proc/kpwork", O_WRONLY));

	prctl(PR_SET_NAME, name);
	printf("%s %d\n", (char *)name, gettid());
	fflush(stdout);
	pthread_barrier_wait(&barrier);
	/* One after the other, so that neither spends its time waiting for the CPU. */
	if (!strcmp(name, "second"))
		pthread_barrier_wait(&barrier);
	check(dprintf(file, "deep %ld 1", thread_ms));
	if (!strcmp(name, "first"))
		pthread_barrier_wait(&barrier);
	return NULL;
}

static void threads(long milliseconds)
{
	pthread_t first, second;

	thread_ms = milliseconds;
	pthread_barrier_init(&barrier, NULL, 3);
	pthread_create(&first, NULL, thread, "first");
	pthread_create(&second, NULL, thread, "second");
	getchar();
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	pthread_join(first, NULL);
	pthread_join(second, NULL);
}

static void *meet(void *rounds)
{
	for (long i = 0; i < (long)rounds; i++)
		pthread_barrier_wait(&barrier);
	return NULL;
}

static void gather(long count, long rounds)
{
	pthread_attr_t attributes;
	pthread_t member;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
	pthread_attr_setguardsize(&attributes, 0);
	pthread_barrier_init(&barrier, NULL, count + 1);
	while (count--)
		if (pthread_create(&member, &attributes, meet, (void *)rounds))
			errx(1, "too many threads");
}

static void crowd(long count)
{
	gather(count, 10);
	meet((void *)10);
}

static void parked(long count)
{
	gather(count, 2);
	meet((void *)1);
	dprintf(STDOUT_FILENO, "ready\n");
	pause();
}

static long long now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(long count);
	} kinds[] = {
		{ "mixed", mixed },	  { "faults", faults }, { "forks", forks },
		{ "switches", switches }, { "user", user },	{ "threads", threads },
		{ "move", move },	  { "tcp", tcp },	{ "crowd", crowd },
		{ "parked", parked },
	};

	for (size_t i = 0; argc == 3 && i < sizeof(kinds) / sizeof(kinds[0]); i++) {
		long long begin = now_ns();

		if (strcmp(argv[1], kinds[i].name))
			continue;
		kinds[i].run(atol(argv[2]));
		printf("%lld\n", now_ns() - begin);
		return 0;
	}
	errx(2, "usage: workload KIND COUNT");
}
