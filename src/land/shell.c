#include "land/shell.h"

enum {
	MAX_NESTING = 16
};

struct splitter {
	struct arena *arena;
	const char *at;
	simple_command_list *commands;
	int nesting;

	struct simple_command command;
	struct buf word;
	bool in_word;
	char redirection; /* '<' or '>' when the next word is its file */
};

static void split_until(struct splitter *s, char closer);

static void end_word(struct splitter *s)
{
	if (!s->in_word)
		return;

	const char *word = str_dup(s->arena, buf_str(&s->word));
	if (s->redirection == '<')
		s->command.input = word;
	else if (!s->redirection)
		strv_push(s->arena, &s->command.words, word);
	buf_clear(&s->word);
	s->in_word = false;
	s->redirection = '\0';
}

static void end_command(struct splitter *s)
{
	end_word(s);
	if (s->command.words.len)
		vec_push(s->arena, s->commands, s->command);
	s->command = (struct simple_command){0};
}

/* Takes the escape, substitution or plain character that comes next, quoted or not. */
static void take_word_part(struct splitter *s)
{
	bool backtick = *s->at == '`';

	s->in_word = true;
	if (*s->at == '\\' && s->at[1]) {
		buf_add(&s->word, (struct str){s->at + 1, s->at[1] != '\n'});
		s->at += 2;
	} else if ((backtick || str_after(s->at, "$(")) && s->nesting < MAX_NESTING) {
		struct splitter inner = {s->arena, s->at + (backtick ? 1 : 2), s->commands,
					 s->nesting + 1, .word = {s->arena}};

		split_until(&inner, backtick ? '`' : ')');
		s->at = inner.at;
		buf_putc(&s->word, '$');
	} else {
		buf_putc(&s->word, *s->at++);
	}
}

static void take_quoted(struct splitter *s)
{
	char quote = *s->at++;

	s->in_word = true;
	while (*s->at && *s->at != quote) {
		if (quote == '"')
			take_word_part(s);
		else
			buf_putc(&s->word, *s->at++);
	}
	s->at += *s->at != '\0';
}

static void take_redirection(struct splitter *s)
{
	int descriptor;

	if (str_to_int(buf_str(&s->word), &descriptor)) { /* the 2 of 2>&1 */
		buf_clear(&s->word);
		s->in_word = false;
	}
	end_word(s);
	s->redirection = *s->at;
	s->at += strspn(s->at, "<>&");
}

static void split_until(struct splitter *s, char closer)
{
	while (*s->at && *s->at != closer) {
		if (strchr(" \t", *s->at)) {
			end_word(s);
			s->at++;
		} else if (strchr(";&|()\n", *s->at)) {
			end_command(s);
			s->at++;
		} else if (strchr("<>", *s->at)) {
			take_redirection(s);
		} else if (strchr("'\"", *s->at)) {
			take_quoted(s);
		} else if (*s->at == '#' && !s->in_word) {
			s->at += strcspn(s->at, "\n");
		} else {
			take_word_part(s);
		}
	}
	s->at += *s->at != '\0';
	end_command(s);
}

simple_command_list shell_split(struct arena *a, const char *line)
{
	simple_command_list commands = {0};

	split_until(&(struct splitter){a, line, &commands, .word = {a}}, '\0');
	return commands;
}
