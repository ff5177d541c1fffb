/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The recording format, shared by the module and the tool.
 * Documentation/recording-format.md gives the meaning of each field.
 */
#ifndef KPROF_FORMAT_H
#define KPROF_FORMAT_H

#include <linux/types.h>

#define KPROF_MAGIC "\211KPROF\r\n"
#define KPROF_MAGIC_SIZE 8
#define KPROF_FORMAT_VERSION 1

#define KPROF_CHUNK_MAX (1U << 20)
#define KPROF_FIELDS_MAX 64
#define KPROF_STRING_MAX 65535
#define KPROF_STACK_DEPTH_MAX 4096

struct kprof_file_header {
	__u8 magic[KPROF_MAGIC_SIZE];
	__le32 version;
};

struct kprof_chunk_header {
	__le32 type;
	__le32 size;
	__le32 crc; /* of type, size and the payload */
};

enum kprof_chunk_type {
	KPROF_CHUNK_END = 1,
	KPROF_CHUNK_STRINGS,
	KPROF_CHUNK_FACTS,
	KPROF_CHUNK_MODULES,
	KPROF_CHUNK_FUNCTIONS,
	KPROF_CHUNK_FRAMES,
	KPROF_CHUNK_STACKS,
	KPROF_CHUNK_TASKS,
	KPROF_CHUNK_ROWS,
};

/* The fields of each table's records, in file order. New fields go at the end. */

enum kprof_fact_field {
	KPROF_FACT_KEY,
	KPROF_FACT_TEXT,
	KPROF_FACT_NUMBER,
	KPROF_FACT_FIELDS
};

enum kprof_module_field {
	KPROF_MODULE_NAME,
	KPROF_MODULE_BUILD_ID,
	KPROF_MODULE_FIELDS
};

enum kprof_function_field {
	KPROF_FUNCTION_MODULE,
	KPROF_FUNCTION_NAME,
	KPROF_FUNCTION_ORDINAL,
	KPROF_FUNCTION_START,
	KPROF_FUNCTION_SIZE,
	KPROF_FUNCTION_FIELDS
};

enum kprof_frame_field {
	KPROF_FRAME_FUNCTION,
	KPROF_FRAME_OFFSET,
	KPROF_FRAME_FIELDS
};

enum kprof_stack_field {
	KPROF_STACK_PARENT_DISTANCE,
	KPROF_STACK_FRAME,
	KPROF_STACK_FIELDS
};

enum kprof_task_field {
	KPROF_TASK_COMM,
	KPROF_TASK_PID,
	KPROF_TASK_TID,
	KPROF_TASK_CGROUP,
	KPROF_TASK_FIELDS
};

enum kprof_row_field {
	KPROF_ROW_CALLERS,
	KPROF_ROW_FRAME,
	KPROF_ROW_WEIGHT,
	KPROF_ROW_COUNT,
	KPROF_ROW_MAX,
	KPROF_ROW_CONTEXT,
	KPROF_ROW_TASK,
	KPROF_ROW_CPU,
	KPROF_ROW_FIELDS
};

enum kprof_context {
	KPROF_CONTEXT_NONE,
	KPROF_CONTEXT_TASK,
	KPROF_CONTEXT_SOFTIRQ,
	KPROF_CONTEXT_HARDIRQ,
};

#endif
