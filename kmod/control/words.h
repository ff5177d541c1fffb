/* SPDX-License-Identifier: GPL-2.0-only */
/* Splits what was written to ctl into commands and words, in place. */
#ifndef KPROF_CONTROL_WORDS_H
#define KPROF_CONTROL_WORDS_H

#include "reply.h"

struct kprof_word {
	char *name;
	char *value; /* NULL if there is no '=' */
	bool loose; /* a blank follows the '=', as after an empty shell variable */
};

int kprof_next_command(char **text, char **command, struct kprof_reply *reply);
bool kprof_next_word(char **command, struct kprof_word *word);

#endif
