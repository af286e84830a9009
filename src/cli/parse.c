#include "cli/parse.h"

#include "base/text.h"

enum {
	MAX_PATH_WORDS = 3
};

struct parser {
	struct arena *arena;
	struct command_line *line;
	const char *const *next;
	strv positionals;
};

static bool is_help(const char *word)
{
	return str_equal(word, "--help") || str_equal(word, "-h");
}

static bool is_in_group(const struct command *command, const char *group)
{
	return str_after(str_after(command->path, group), " ") != NULL;
}

static bool explain_unknown(struct arena *a, const command_list *commands, const strv *words,
			    struct err *e)
{
	const char *first = words->items[0];
	const char *both = words->len > 1 ? str_format(a, "%s %s", first, words->items[1]) : first;
	strv paths = {0};
	strv members = {0};
	strv groups = {0};

	vec_each (command, commands) {
		const char *path = (*command)->path;

		strv_push(a, &paths, path);
		strv_push(a, &groups, str_dup(a, (struct str){path, strcspn(path, " ")}));
		if (is_in_group(*command, first))
			strv_push(a, &members, path + strlen(first) + 1);
	}

	const char *closest = members.len ? NULL
					  : str_or(text_closest(both, paths.items),
						   text_closest(first, groups.items));
	const char *member =
		members.len && words->len > 1 ? text_closest(words->items[1], members.items) : NULL;
	if (member)
		closest = str_format(a, "%s %s", first, member);
	if (closest)
		return err_set(e, ERR_USAGE, "unknown command '%s'; did you mean `dacli %s`?",
			       strchr(closest, ' ') ? both : first, closest);
	if (members.len)
		return err_set(e, ERR_USAGE, "`dacli %s` takes one of: %s", first,
			       str_join(a, members.items, ", "));
	return err_set(e, ERR_USAGE, "unknown command '%s'; `dacli help --all` lists them", first);
}

/* The first word of several commands, with --help, asks for a list of them. */
static bool take_group(const struct parser *p, const strv *words, struct err *e)
{
	command_list commands = commands_all(p->arena);

	p->line->group = words->items[0];
	vec_each (command, &commands)
		if (p->line->help && words->len == 1 && is_in_group(*command, p->line->group))
			return true;
	return explain_unknown(p->arena, &commands, words, e);
}

/* The longest run of leading words that is a command wins. */
static bool find_command(struct parser *p, struct err *e)
{
	struct command_line *line = p->line;
	bool json = false;
	bool help = false;
	strv words = {0};

	for (const char *const *at = p->next; *at && words.len < MAX_PATH_WORDS; at++) {
		if (str_equal(*at, "--json") || is_help(*at) ||
		    (!words.len && str_equal(*at, "help"))) {
			json |= str_equal(*at, "--json");
			help |= !str_equal(*at, "--json");
			continue;
		}
		if (!words.len && (str_equal(*at, "--all") || str_equal(*at, "--man"))) {
			line->extent = str_equal(*at, "--all") ? HELP_ALL : HELP_MANUAL;
			continue;
		}
		strv_push(p->arena, &words,
			  str_equal(*at, "--version") && !words.len ? "version" : *at);

		const struct command *command = command_at(str_join(p->arena, words.items, " "));

		if (command) {
			*line = (struct command_line){
				{command}, .extent = line->extent, .help = help, .json = json};
			p->next = at + 1;
		}
	}
	if (line->call.command && (line->help || !line->extent))
		return true;
	if (line->call.command)
		return err_set(e, ERR_USAGE, "options go after the command; start with `dacli %s`",
			       line->call.command->path);
	line->json = json;
	line->help = help || !words.len;
	return !words.len || take_group(p, &words, e);
}

const struct opt *find_flag(const struct command *command, struct str name)
{
	const struct opt *others = NULL;

	for (const struct opt *opt = command->options; opt && opt->name; opt++) {
		if (opt->type == TYPE_OTHERS)
			others = opt;
		else if (!opt->positional && str_is(name, opt->name))
			return opt;
	}
	return others;
}

static bool explain_unknown_flag(const struct parser *p, struct str name, struct err *e)
{
	const struct command *command = p->line->call.command;
	strv known = {0};

	for (const struct opt *opt = command->options; opt && opt->name; opt++)
		if (!opt->positional)
			strv_push(p->arena, &known, opt->name);
	strv_extend(p->arena, &known,
		    ARGV("json", "help", command->traits & HAS_DRY_RUN ? "dry-run" : NULL));

	const char *closest = text_closest(str_dup(p->arena, name), known.items);
	if (closest)
		return err_set(e, ERR_USAGE, "unknown flag --%.*s; did you mean --%s?",
			       STR_ARG(name), closest);
	return err_set(e, ERR_USAGE, "unknown flag --%.*s", STR_ARG(name));
}

static bool take_value(struct parser *p, struct given *given, struct err *e)
{
	if (str_equal(*p->next, "--") && p->next[1])
		p->next++;
	else if (!*p->next || (str_after(*p->next, "--") && !given->opt->verbatim))
		return err_set(e, ERR_USAGE,
			       "--%s needs a value; write --%s=<value> if that starts with --",
			       given->name, given->name);
	given->value = *p->next++;
	return true;
}

static bool take_flag(struct parser *p, const char *word, struct err *e)
{
	struct call *call = &p->line->call;
	struct str name = {word + 2, strcspn(word + 2, "=")};
	const char *value = name.ptr[name.len] ? name.ptr + name.len + 1 : NULL;
	const struct opt *opt = find_flag(call->command, name);
	bool is_dry_run = str_is(name, "dry-run") && call->command->traits & HAS_DRY_RUN;

	if (is_dry_run || str_is(name, "json"))
		return flag_value_parse(str_or(value, "true"),
					is_dry_run ? &call->dry_run : &p->line->json) ||
		       err_set(e, ERR_USAGE, "--%.*s must be true or false", STR_ARG(name));
	if (!opt)
		return explain_unknown_flag(p, name, e);

	struct given given = {opt, str_or(value, "true"), str_dup(p->arena, name)};
	if (!value && opt->type != TYPE_FLAG && !take_value(p, &given, e))
		return false;
	vec_push(p->arena, &call->given, given);
	return true;
}

/* The flag that `word` is short for, or else `word`. */
static const char *spelt_out(const struct parser *p, const char *word)
{
	for (const struct opt *opt = p->line->call.command->options; opt && opt->name; opt++)
		if (opt->letter && str_equal(word, (const char[]){'-', opt->letter, '\0'}))
			return str_format(p->arena, "--%s", opt->name);
	return word;
}

static bool assign_positionals(struct parser *p, struct err *e)
{
	struct call *call = &p->line->call;
	size_t used = 0;

	for (const struct opt *opt = call->command->options; opt && opt->name; opt++) {
		if (!opt->positional || used == p->positionals.len)
			continue;

		const char **words = p->positionals.items + used;
		vec_push(p->arena, &call->given,
			 {opt, opt->joins_rest ? str_join(p->arena, words, " ") : *words});
		for (; opt->type == TYPE_LINES && used + 1 < p->positionals.len; used++)
			vec_push(p->arena, &call->given, {opt, *++words});
		used = opt->joins_rest ? p->positionals.len : used + 1;
	}
	return used == p->positionals.len ||
	       err_set(e, ERR_USAGE, "unexpected argument '%s'", p->positionals.items[used]);
}

bool parse_command_line(struct arena *a, const char *const *args, struct command_line *line,
			struct err *e)
{
	struct parser p = {a, line, args};
	struct err later;
	bool ok = true;

	*line = (struct command_line){0};
	if (!find_command(&p, e))
		return false;
	/* It reads on after a mistake, because a later --help makes all the rest moot. */
	while (line->call.command && *p.next) {
		const char *word = spelt_out(&p, *p.next++);

		if (str_equal(word, "--")) {
			strv_extend(a, &p.positionals, p.next);
			break;
		}
		if (is_help(word))
			line->help = true;
		else if (str_after(word, "--"))
			ok = take_flag(&p, word, ok ? e : &later) && ok;
		else
			strv_push(a, &p.positionals, word);
	}
	return line->help || (ok && line->call.command && assign_positionals(&p, e));
}
