// SPDX-License-Identifier: GPL-2.0-only
/*
 * bpf-spin NAME MILLISECONDS [helper|series]
 * Loads a BPF program of that name, keeps it running for that long, and unloads it. With "helper",
 * the program spends most of its time in a kernel function that it calls. With "series", ten
 * programs a second come, run briefly and go, each with a number after its name.
 */
#include <err.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define BODY 400
#define SERIES_STEP_MS 100
#define SERIES_BUSY_MS 5

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static int load(const char *name, int with_helper)
{
	const struct bpf_insn call = { .code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_ktime_get_ns };
	const struct bpf_insn add = { .code = BPF_ALU64 | BPF_ADD | BPF_K, .imm = 1 };
	struct bpf_insn program[BODY + 2] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K } };
	union bpf_attr attr = {
		.prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
		.insn_cnt = BODY + 2,
		.insns = (uintptr_t)program,
		.license = (uintptr_t) "GPL",
	};

	for (int i = 1; i <= BODY; i++)
		program[i] = with_helper ? call : add;
	program[BODY + 1].code = BPF_JMP | BPF_EXIT;
	snprintf(attr.prog_name, sizeof(attr.prog_name), "%.15s", name);
	return syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

static void spin(const char *name, int milliseconds, int with_helper)
{
	int program = load(name, with_helper);
	char packet[64] = { 0 };

	if (program < 0)
		err(1, "load");
	for (double end = now_ms() + milliseconds; now_ms() < end;) {
		static union bpf_attr attr;

		attr.test.prog_fd = program;
		attr.test.data_in = (uintptr_t)packet;
		attr.test.data_size_in = sizeof(packet);
		attr.test.data_size_out = 0;
		attr.test.repeat = with_helper ? 20 : 1000;
		if (syscall(SYS_bpf, BPF_PROG_TEST_RUN, &attr, sizeof(attr)))
			err(1, "run");
	}
	close(program);
}

static void spin_series(const char *stem, int milliseconds)
{
	char name[64];

	for (int i = 0; i < milliseconds / SERIES_STEP_MS; i++) {
		snprintf(name, sizeof(name), "%s%d", stem, i);
		spin(name, SERIES_BUSY_MS, 0);
		usleep((SERIES_STEP_MS - SERIES_BUSY_MS) * 1000);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: bpf-spin NAME MILLISECONDS [helper|series]");
	if (argc > 3 && !strcmp(argv[3], "series"))
		spin_series(argv[1], atoi(argv[2]));
	else
		spin(argv[1], atoi(argv[2]), argc > 3);
	return 0;
}
