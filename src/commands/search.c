#include "store/search.h"

#include "base/text.h"
#include "commands/command.h"

enum {
	DEFAULT_HITS = 10,
	MAX_WORDS = 64,
	EXCERPT_COLUMNS = 160,
};

struct search_args {
	const char *words;
	struct project *project;
	struct search search;
};

static const char *const KINDS[] = {"task", "decision", "finding", "metric", "ref", NULL};

static bool run_search(struct ctx *c, void *parsed, struct err *e)
{
	struct search_args *args = parsed;
	struct search *search = &args->search;
	search_hit_list hits;

	search->words = strv_split(c->arena, args->words, ' ');
	search->project = args->project ? args->project->slug : NULL;
	search->limit = search->limit ? search->limit : DEFAULT_HITS;
	if (search->words.len > MAX_WORDS)
		return err_set(e, ERR_USAGE, "give at most %d words", MAX_WORDS);
	if (!search_workspace(c->ws, search, &hits, e))
		return false;
	if (!hits.len)
		report_step(
			c->report,
			"nothing holds all of those words; try fewer, or a prefix such as pag*");
	result_array(c);
	vec_each (hit, &hits) {
		struct datum *row = push_object(c->result);

		put_text(row, "kind", hit->kind);
		put_text(row, "project", hit->project);
		put_text(row, "ref", hit->ref);
		put_text(row, "status", hit->status);
		put_text(row, "title", hit->title);
		put_text(row, "excerpt",
			 text_excerpt(c->arena, str_of(hit->excerpt), EXCERPT_COLUMNS));
		put_text(row, "path", hit->path);
		put_real(row, "score", hit->score);
	}
	return true;
}

COMMAND(search) = {
	.path = "search",
	.area = AREA_TASKS,
	.summary = "Find the tasks and notes that hold all of some words, the best match first",
	.example = "dacli search last page",
	.traits = NEEDS_WORKSPACE | OPEN_TO_RUNS,
	OPTIONS(struct search_args,
		OPT_LINE(struct search_args, words, "words", NULL,
			 "Case, accents and English endings do not matter; pag* is a prefix",
			 .positional = true, .joins_rest = true, .required = true),
		OPT_PROJECT(struct search_args, project, "project", "p", "Only this project's"),
		OPT_CHOICE(struct search_args, search.kind, "kind", KINDS, "Only this kind"),
		OPT_NUMBER(struct search_args, search.limit, "limit", "N",
			   "The most results; 10 by default")),
	.run = run_search,
	.view = "{#.}{project}/{ref} ({kind}{#status}, {status}{/}): {title}\n{#excerpt}    "
		"{excerpt}\n{/}{/}",
};
