#include "cli/manual.h"

#include <ctype.h>
#include <limits.h>

#include "base/asset.h"

/* What roff would otherwise act on, or set as something that a shell does not understand. */
static const char *const ESCAPES[UCHAR_MAX + 1] = {
	['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['~'] = "\\(ti", ['^'] = "\\(ha",
};

/* One line of roff, on which `code` is bold. */
static void add_text(struct buf *page, const char *text)
{
	bool in_code = false;

	buf_puts(page, "\\&");
	for (; *text; text++) {
		in_code ^= *text == '`';
		if (*text == '`')
			buf_puts(page, in_code ? "\\fB" : "\\fR");
		else if (ESCAPES[(unsigned char)*text])
			buf_puts(page, ESCAPES[(unsigned char)*text]);
		else if (*text == '|')
			buf_puts(page, "|\\:"); /* a long list of choices may break there */
		else
			buf_putc(page, *text);
	}
	buf_putc(page, '\n');
}

static void add_sentence(struct buf *page, const char *start, const char *rest)
{
	if (rest)
		add_text(page, str_format(page->arena, "%s%s.", start, rest));
}

static void add_command(struct buf *page, const struct datum *command)
{
	buf_puts(page, ".SS\n");
	add_text(page, str_format(page->arena, "dacli %s", datum_text(command, "path")));
	add_sentence(page, "", datum_text(command, "summary"));
	add_sentence(page, "It cannot be undone: ", datum_text(command, "irreversible"));
	add_sentence(page, "`dacli undo` does not take back ", datum_text(command, "undo_leaves"));
	buf_puts(page, ".PP\n");
	strv folds = strv_split(page->arena, datum_text(command, "synopsis"), '\n');
	vec_each (fold, &folds)
		add_text(page, *fold);
	datum_each (option, datum_get(command, str_of("options"))) {
		if (str_equal(datum_text(option, "name"), "json"))
			continue;
		buf_puts(page, ".TP\n");
		add_text(page, str_format(page->arena, "`%s`", datum_text(option, "usage")));
		add_text(page, datum_text(option, "help"));
	}
	buf_puts(page, ".PP\nExample:\n");
	add_text(page, str_format(page->arena, "`%s`", datum_text(command, "example")));
}

const char *manual_page(struct arena *a, const struct datum *listing)
{
	struct buf page = {a};

	buf_puts(&page, ".TH DACLI 1 \"\" \"dacli " DACLI_VERSION "\" \"User Commands\"\n");
	buf_puts(&page, asset_at("manual/head.roff"));
	datum_each (area, listing) {
		buf_puts(&page, ".SH \"");
		for (const char *name = datum_text(area, "area"); *name; name++)
			buf_putc(&page, (char)toupper((unsigned char)*name));
		buf_puts(&page, "\"\n");
		datum_each (command, datum_get(area, str_of("commands")))
			add_command(&page, command);
	}
	buf_puts(&page, asset_at("manual/tail.roff"));
	return buf_text(&page);
}
