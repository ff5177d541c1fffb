// SPDX-License-Identifier: GPL-2.0-only
/*
 * A write is run in two passes. The first parses every command, checks it against the state that
 * the earlier ones will leave, and prepares what it needs. Only then does the second run them.
 */
#include <linux/ctype.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "command.h"
#include "numbers.h"
#include "options.h"
#include "registry.h"
#include "words.h"

#define COMMANDS_MAX 32

struct step {
	const struct command *command;
	struct kprof_session *session; /* start */
	const char *name; /* new, delete; the root of view */
	bool owned; /* new */
	u64 threshold; /* view */
};

struct plan {
	struct kprof_instance *instance;
	const void *owner;
	struct kprof_reply *reply;
	/* After the steps so far. */
	bool has_counts;
	int new_instances;
	unsigned int count;
	struct step steps[COMMANDS_MAX];
};

struct command {
	const char *name, *arguments, *help;
	int (*check)(struct plan *plan, struct step *step, char *words);
	int (*run)(struct plan *plan, struct step *step);
};

static int answer(struct plan *plan, const char *text)
{
	kprof_reply_add(plan->reply, "%s", text);
	return 0;
}

static int check_no_words(struct plan *plan, struct step *step, char *words)
{
	struct kprof_word word;

	if (!kprof_next_word(&words, &word))
		return 0;
	return kprof_refuse(plan->reply, -EINVAL,
			    "unexpected '%.64s' after '%s'; put ';' between commands", word.name,
			    step->command->name);
}

static int check_lockdown(struct plan *plan)
{
	if (!security_locked_down(LOCKDOWN_PERF))
		return 0;
	return kprof_refuse(
		plan->reply, -EPERM,
		"confidentiality lockdown forbids profiling; boot with lockdown=integrity");
}

static int check_start(struct plan *plan, struct step *step, char *words)
{
	struct kprof_options *options;
	struct kprof_session *session;
	int error = check_lockdown(plan);

	if (error)
		return error;
	options = kprof_options_parse(words, plan->reply);
	if (IS_ERR(options))
		return PTR_ERR(options);
	session = kprof_session_new(options, plan->reply);
	kfree(options);
	if (IS_ERR(session))
		return PTR_ERR(session);
	step->session = session;
	plan->has_counts = true;
	return 0;
}

static int run_start(struct plan *plan, struct step *step)
{
	int error = kprof_instance_start(plan->instance, step->session, plan->reply);

	if (error)
		return error;
	step->session = NULL;
	return answer(plan, "Profiler started.");
}

static int run_stop(struct plan *plan, struct step *step)
{
	if (!kprof_instance_is_running(plan->instance))
		return answer(plan, "Profiler is not running.");
	kprof_session_stop(plan->instance->session);
	return answer(plan, "Profiler stopped.");
}

static int check_has_counts(struct plan *plan, struct step *step, char *words)
{
	int error = check_no_words(plan, step, words);

	if (error || plan->has_counts)
		return error;
	return kprof_refuse(plan->reply, -ENODATA, "there is no profile to %s; use start",
			    step->command->name);
}

static int check_continue(struct plan *plan, struct step *step, char *words)
{
	return check_has_counts(plan, step, words) ?: check_lockdown(plan);
}

static int run_continue(struct plan *plan, struct step *step)
{
	if (kprof_instance_is_running(plan->instance))
		return answer(plan, "Profiler is already running.");
	return kprof_instance_continue(plan->instance, plan->reply) ?:
		       answer(plan, "Profiler continues.");
}

static int check_reset(struct plan *plan, struct step *step, char *words)
{
	plan->has_counts = false;
	return check_no_words(plan, step, words);
}

static int run_reset(struct plan *plan, struct step *step)
{
	kprof_instance_reset(plan->instance);
	return answer(plan, "Profiler reset.");
}

static int run_rotate(struct plan *plan, struct step *step)
{
	if (kprof_instance_rotate(plan->instance))
		return kprof_refuse_memory(plan->reply);
	return answer(plan, "Profile rotated.");
}

static int check_view(struct plan *plan, struct step *step, char *words)
{
	static const struct kprof_unit percent[] = {
		{ "", KPROF_WHOLE / 100 },
		{ "%", KPROF_WHOLE / 100 },
		{},
	};
	struct kprof_word word;

	step->name = "";
	while (kprof_next_word(&words, &word)) {
		bool root = !strcasecmp(word.name, "root");

		if (!word.value || (word.loose && strchr(word.value, '=')) ||
		    (!root && strcasecmp(word.name, "threshold") && strcasecmp(word.name, "min")))
			return kprof_refuse(
				plan->reply, -EINVAL,
				"unexpected '%.64s'; view takes root=NAME and threshold=PERCENT",
				word.name);
		if (root)
			step->name = word.value;
		else if (kprof_parse_number(word.value, percent, &step->threshold) ||
			 step->threshold > KPROF_WHOLE)
			return kprof_refuse(plan->reply, -EINVAL,
					    "bad threshold '%.64s'; give a percentage, such as 0.5",
					    word.value);
	}
	if (!IS_ENABLED(CONFIG_GLOB) && strpbrk(step->name, "*?"))
		return kprof_refuse_glob(plan->reply);
	if (strlen(step->name) >= KPROF_PATTERN_MAX)
		return kprof_refuse(plan->reply, -ENAMETOOLONG,
				    "no function has so long a name; see showprocs for names");
	return 0;
}

static int run_view(struct plan *plan, struct step *step)
{
	struct kprof_view *view = &plan->instance->view;

	view->has_root = kprof_pattern_parse(&view->root, step->name, strlen(step->name));
	view->threshold = step->threshold;
	return answer(plan, "View set.");
}

static bool is_instance_name(const char *name)
{
	const char *at = name;

	while (isascii(*at) && (isalnum(*at) || *at == '_' || *at == '-' || *at == '.'))
		at++;
	return !*at && at > name && at - name <= KPROF_INSTANCE_NAME_MAX && name[0] != '.';
}

static int take_instance_name(struct plan *plan, struct step *step, char **words)
{
	struct kprof_word word;

	if (plan->instance->name[0])
		return kprof_refuse(plan->reply, -EINVAL,
				    "'%s' does not work inside an instance; use the top ctl",
				    step->command->name);
	if (!kprof_next_word(words, &word) || word.value || !is_instance_name(word.name))
		return kprof_refuse(
			plan->reply, -EINVAL,
			"'%s' needs a name; use up to %d letters, digits, '_', '-' and, not first, '.'",
			step->command->name, KPROF_INSTANCE_NAME_MAX);
	step->name = word.name;
	return 0;
}

static int run_new(struct plan *plan, struct step *step)
{
	return kprof_registry_add(step->name, step->owned ? plan->owner : NULL, plan->reply) ?:
		       answer(plan, "Instance created.");
}

static int run_delete(struct plan *plan, struct step *step)
{
	kprof_registry_remove(kprof_registry_find(step->name));
	return answer(plan, "Instance deleted.");
}

static bool instance_will_exist(const struct plan *plan, const struct step *step)
{
	const struct step *earlier = step;

	while (earlier-- > plan->steps)
		if ((earlier->command->run == run_new || earlier->command->run == run_delete) &&
		    !strcmp(earlier->name, step->name))
			return earlier->command->run == run_new;
	return kprof_registry_find(step->name);
}

static int check_new(struct plan *plan, struct step *step, char *words)
{
	int error = take_instance_name(plan, step, &words);

	if (error)
		return error;
	words = strim(words);
	step->owned = !strcasecmp(words, "owned");
	if (!step->owned && words[0])
		return check_no_words(plan, step, words);
	if (step->owned && !plan->owner)
		return kprof_refuse(plan->reply, -EINVAL,
				    "no open file can own an instance at load; leave out 'owned'");
	if (instance_will_exist(plan, step))
		return kprof_refuse(plan->reply, -EEXIST,
				    "instance '%s' exists; delete it or choose another name",
				    step->name);
	if ((int)kprof_registry_count() + ++plan->new_instances > KPROF_INSTANCES_MAX)
		return kprof_refuse(plan->reply, -ENOSPC,
				    "there are %d instances already; delete one",
				    KPROF_INSTANCES_MAX);
	return 0;
}

static int check_delete(struct plan *plan, struct step *step, char *words)
{
	int error = take_instance_name(plan, step, &words) ?: check_no_words(plan, step, words);

	if (error)
		return error;
	if (!instance_will_exist(plan, step))
		return kprof_refuse(plan->reply, -ENOENT,
				    "no instance '%s'; see the instances directory", step->name);
	plan->new_instances--;
	return 0;
}

static const struct command commands[] = {
	{ "start", "[OPTION...]", "clear the counts and start", check_start, run_start },
	{ "stop", "", "stop, and keep the counts", check_no_words, run_stop },
	{ "continue", "", "go on with the counts kept", check_continue, run_continue },
	{ "reset", "", "stop, and free the counts", check_reset, run_reset },
	{ "rotate", "", "move the counts to 'previous' and go on from zero", check_has_counts,
	  run_rotate },
	{ "view", "[root=NAME] [threshold=PERCENT]", "narrow showtree", check_view, run_view },
	{ "new", "NAME [owned]", "make instances/NAME; an owned one ends with this open file",
	  check_new, run_new },
	{ "delete", "NAME", "remove instances/NAME", check_delete, run_delete },
};

static int check_command(struct plan *plan, char *words)
{
	struct kprof_word verb;
	struct step *step;
	unsigned int i;

	if (plan->count == COMMANDS_MAX)
		return kprof_refuse(plan->reply, -E2BIG,
				    "more than %d commands in one write; split them", COMMANDS_MAX);
	kprof_next_word(&words, &verb);
	for (i = 0; i < ARRAY_SIZE(commands); i++) {
		if (verb.value || strcasecmp(verb.name, commands[i].name))
			continue;
		step = &plan->steps[plan->count++];
		step->command = &commands[i];
		return step->command->check(plan, step, words);
	}
	return kprof_refuse(plan->reply, -EINVAL, "unknown command '%.64s%s'; see the help file",
			    verb.name, verb.value ? "=" : "");
}

static int check_text(struct plan *plan, char *text, size_t length)
{
	char *words;
	int result;

	if (length > KPROF_WRITE_MAX)
		return kprof_refuse(plan->reply, -E2BIG,
				    "more than %d bytes in one write; split it", KPROF_WRITE_MAX);
	/* A C program may well write its string's terminator. */
	if (memchr_inv(text + strlen(text), 0, length - strlen(text)))
		return kprof_refuse(plan->reply, -EINVAL,
				    "a NUL byte among the commands; write them as ASCII or UTF-8");
	text += str_has_prefix(text, "\xef\xbb\xbf"); /* an editor's byte order mark */
	while ((result = kprof_next_command(&text, &words, plan->reply)) > 0) {
		result = check_command(plan, words);
		if (result)
			break;
	}
	return result;
}

/*
 * Changes @text, which has a NUL after its @length. @owner stands for the open file, if there is
 * one. Text without a command leaves @reply empty.
 */
int kprof_commands_run(struct kprof_instance *instance, char *text, size_t length,
		       const void *owner, struct kprof_reply *reply)
{
	struct plan *plan = kzalloc(sizeof(*plan), GFP_KERNEL);
	unsigned int i;
	int error;

	reply->text[0] = '\0';
	if (!plan)
		return kprof_refuse_memory(reply);
	plan->instance = instance;
	plan->owner = owner;
	plan->reply = reply;
	error = kprof_instance_lock(instance);
	if (error)
		goto free;
	plan->has_counts = instance->session;
	error = check_text(plan, text, length);
	for (i = 0; i < plan->count; i++) {
		error = error ?: plan->steps[i].command->run(plan, &plan->steps[i]);
		kprof_session_free(plan->steps[i].session);
	}
	if (reply->text[0])
		instance->last_reply = *reply;
	kprof_instance_unlock(instance);
free:
	kfree(plan);
	return error;
}

void kprof_commands_help(struct seq_file *seq)
{
	const struct command *command;

	seq_puts(seq, "Write commands to ctl, with newlines or ';' between them:\n");
	for (command = commands; command < commands + ARRAY_SIZE(commands); command++)
		seq_printf(seq, "  %s %-*s %s\n", command->name, 36 - (int)strlen(command->name),
			   command->arguments, command->help);
	seq_puts(seq, "\nOptions of start:\n");
	kprof_options_help(seq);
	seq_puts(seq, "\nEvents:");
	kprof_events_list(seq);
}
