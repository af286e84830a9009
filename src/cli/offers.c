#include "cli/offers.h"

#include <sys/param.h>

#include "base/text.h"
#include "cli/help.h"
#include "cli/parse.h"
#include "run/record.h"
#include "store/consent.h"
#include "store/task_query.h"

enum {
	MEANING_COLUMNS = 80,
	RUNS_OFFERED = 20,
};

struct bid {
	struct ctx *c;
	struct datum *rows;
	const char *kept;  /* the start of the word, such as --status=, which each offer repeats */
	const char *typed; /* the rest of it */
};

static bool offer(const struct bid *b, const char *word, const char *meaning)
{
	struct arena *a = b->c->arena;

	if (!str_after(word, b->typed))
		return false;
	word = str_format(a, "%s%s", b->kept, word);
	if (!str_equal(text_shell_word(a, word), word))
		return false;

	struct datum *row = push_object(b->rows);
	put_text(row, "word", word);
	if (meaning)
		put_text(row, "meaning", text_excerpt(a, str_of(meaning), MEANING_COLUMNS));
	return true;
}

/* `path` is the words so far, each with a blank after it. */
static void offer_commands(const struct bid *b, const char *path)
{
	struct arena *a = b->c->arena;
	command_list commands = commands_all(a);
	strv seen = {0};

	vec_each (command, &commands) {
		const char *rest = str_after((*command)->path, path);
		const char *word = rest ? str_dup(a, (struct str){rest, strcspn(rest, " ")}) : NULL;

		if (!word || strv_has(&seen, word))
			continue;
		strv_push(a, &seen, word);
		offer(b, word, str_equal(word, rest) ? (*command)->summary : NULL);
	}
}

static void offer_flags(const struct bid *b, const struct command *command)
{
	opt_list options = help_options(b->c->arena, command);

	vec_each (opt, &options)
		if (!(*opt)->positional && (*opt)->type != TYPE_OTHERS)
			offer(b, opt_label(b->c->arena, *opt), (*opt)->help);
	offer(b, "--help", "Show the options, and an example");
}

/* Each task once, by the first of its refs that fits. Done ones wait until something is typed. */
static void offer_tasks(const struct bid *b, const struct workspace *ws)
{
	struct arena *a = ws->arena;
	task_summary_list tasks = {0};
	struct err unreadable;
	strv projects = {0};

	if (!project_slugs(ws, &projects, &unreadable) ||
	    !task_summaries(ws, NULL, *b->typed ? TASK_ANY : TASK_UNFINISHED, &tasks, &unreadable))
		return;
	vec_each (t, &tasks) {
		const struct task_file *file = &t->file;
		const char *const *refs =
			ARGV(file->name, str_format(a, "%d", file->seq), file->slug,
			     str_format(a, "%s/%s", file->project, file->name),
			     str_format(a, "%s/%d", file->project, file->seq));

		/* With several projects, only the last two are sure to name one task. */
		for (refs += projects.len > 1 ? 3 : 0; *refs && !offer(b, *refs, t->title);)
			refs++;
	}
}

static bool is_called(const struct opt *opt, const char *const *names)
{
	return str_index(names, opt->name) >= 0 || str_index(names, opt->value) >= 0;
}

static strv names_for(const struct workspace *ws, const struct opt *opt)
{
	struct err unreadable;
	strv names = {0};

	if (opt->type == TYPE_PROJECT || is_called(opt, ARGV("project")))
		project_slugs(ws, &names, &unreadable);
	else if (is_called(opt, ARGV("role", "r")))
		workspace_names(ws, "roles", &names, &unreadable);
	else if (is_called(opt, ARGV("runtime", "runtimes")))
		workspace_names(ws, "runtimes", &names, &unreadable);
	else if (is_called(opt, ARGV("run")) && record_ids(ws, &names, &unreadable))
		names.len = MIN(names.len, RUNS_OFFERED);
	return names;
}

static void offer_values(struct bid b, const struct opt *opt)
{
	const char *comma = opt->type == TYPE_LIST ? strrchr(b.typed, ',') : NULL;
	struct ctx *c = b.c;
	struct err none;

	if (comma) {
		b.kept =
			str_format(c->arena, "%s%.*s", b.kept, (int)(comma + 1 - b.typed), b.typed);
		b.typed = comma + 1;
	}
	for (const char *const *choice = opt->choices; choice && *choice; choice++)
		offer(&b, *choice, NULL);
	c->ws = arena_new(c->arena, struct workspace);
	if (opt->choices || !workspace_find(c->arena, &report_nowhere, c->cwd, c->ws, &none) ||
	    !c->ws->exists || !consent_require_for_tracked(c->ws, &none))
		return;
	if (opt->type == TYPE_TASK || is_called(opt, ARGV("ref", "refs", "ref[:TYPE]")))
		offer_tasks(&b, c->ws);

	strv names = names_for(c->ws, opt);
	vec_each (name, &names)
		offer(&b, *name, NULL);
}

/* The option that `word` names, if it takes a value. */
static const struct opt *valued_flag(const struct command *command, const char *word)
{
	const char *name = str_after(word, "--");
	const struct opt *opt =
		name && *name ? find_flag(command, (struct str){name, strcspn(name, "=")}) : NULL;

	return opt && opt->type != TYPE_FLAG ? opt : NULL;
}

static const struct opt *next_positional(const struct call *call)
{
	for (const struct opt *opt = call->command->options; opt && opt->name; opt++) {
		bool is_open = opt->positional;

		vec_each (given, &call->given)
			is_open &= given->opt != opt || opt_is_repeatable(opt);
		if (is_open)
			return opt;
	}
	return NULL;
}

static void offer_arguments(struct bid b, const struct call *call, const char *previous)
{
	const struct opt *pending =
		strchr(previous, '=') ? NULL : valued_flag(call->command, previous);
	const char *equals = *b.typed == '-' ? strchr(b.typed, '=') : NULL;
	const struct opt *opt = equals ? valued_flag(call->command, b.typed) : pending;

	if (equals) {
		b.kept = str_dup(b.c->arena, (struct str){b.typed, (size_t)(equals + 1 - b.typed)});
		b.typed = equals + 1;
	} else if (!opt && *b.typed != '-') {
		opt = next_positional(call);
	}
	if (opt)
		offer_values(b, opt);
	else if (!equals && (*b.typed == '-' || (!*b.typed && !b.rows->len)))
		offer_flags(&b, call->command);
}

void offers_for(struct ctx *c, const strv *words, struct datum *rows)
{
	const struct bid b = {c, rows, "", words->items[words->len - 1]};
	struct buf path = {c->arena};
	struct command_line line;
	struct err unfinished;
	strv before = {0};

	for (size_t i = 0; i + 1 < words->len; i++) {
		strv_push(c->arena, &before, words->items[i]);
		if (path.len || !str_equal(words->items[i], "help"))
			buf_printf(&path, "%s ", words->items[i]);
	}
	offer_commands(&b, buf_text(&path));
	if (!before.len) {
		offer(&b, "help", "List the commands");
		return;
	}
	parse_command_line(c->arena, before.items, &line, &unfinished);
	if (line.call.command && !line.help)
		offer_arguments(b, &line.call, before.items[before.len - 1]);
	else if (!path.len)
		offer(&b, "--all", "List every command, by area");
}
