#include "commands/github_options.h"
#include "github/pull.h"
#include "github/push.h"

struct mirror_args {
	struct project *project;
	struct pull_options pull;
	struct push_options push;
};

#define PULL_VIEW                                                                                  \
	"{#adopted}#{issue}\t{action}\t{task}\t{title}\n{/}"                                       \
	"{created} created, {linked} linked, {known} known, {skipped} skipped\n"

static bool run_pull(struct ctx *c, void *parsed, struct err *e)
{
	const struct mirror_args *args = parsed;
	auto_gh struct gh gh = {c->ws};
	adopted_list adopted;
	struct link link;

	return link_of(args->project, &link, e) &&
	       github_pull(&gh, c->actor, &link, &args->pull, &adopted, &c->result, e);
}

COMMAND(github_pull_command) = {
	.path = "github pull",
	.summary = "Make a task of each open issue that has none",
	.example = "dacli github pull core",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	UNDOABLE("Files tainted tasks, or links tasks that say the same. It only reads GitHub"),
	.gate = "A complete list. An issue that only resembles a task needs --force",
	OPTIONS(struct mirror_args, LINKED_PROJECT_OPT(struct mirror_args),
		OPT_NUMBER(struct mirror_args, pull.issue, "issue", "n", "Only this issue"),
		OPT_FLAG(struct mirror_args, pull.force, "force",
			 "File a task even if one looks like the issue")),
	.run = run_pull,
	.view = PULL_VIEW,
};

#define PUSH_OPT(kind, member, ...) OPT_##kind(struct mirror_args, push.member, __VA_ARGS__)
#define PUSH_OPTIONS                                                                               \
	OPTIONS(struct mirror_args, LINKED_PROJECT_OPT(struct mirror_args),                        \
		PUSH_OPT(LINES, choice.refs, "ref", NULL,                                          \
			 "Only these tasks, and the notes about them", .positional = true),        \
		PUSH_OPT(DURATION, choice.since_s, "since", "dur",                                 \
			 "Only what was created or logged in this time"),                          \
		PUSH_OPT(FLAG, choice.findings_as_issues, "findings-as-issues",                    \
			 "Send findings only, each as an issue of its own"),                       \
		PUSH_OPT(FLAG, choice.with_tasks, "with-tasks",                                    \
			 "With that, tasks and decisions too"),                                    \
		INCLUDE_INTERNAL_OPT(struct mirror_args, push.include_internal),                   \
		PUSH_OPT(FLAG, recreate, "recreate",                                               \
			 "File a new issue for one that was deleted or transferred"))
#define PUSH_GATE                                                                                  \
	"Live visibility, and the link's consent unless it is private. A complete list of issues"
#define PUSH_VIEW                                                                                  \
	"{repo} ({visibility}): {policy}\n"                                                        \
	"{#requests}{method} {path}\n{#fields}{#title}  title: {title}\n{/}"                       \
	"{#labels}  label: {.}\n{/}{#state}  state: "                                              \
	"{state}\n{/}{#body}{body:quote}{/}{/}{/}"                                                 \
	"{#changes}{action}\t{kind}\t{name}\t{#issue}#{issue}{/}\n{/}{unchanged} unchanged\n"      \
	"{#withheld}{what} withheld ({count}): {reason}\n{/}"

static bool run_push(struct ctx *c, void *parsed, struct err *e)
{
	const struct mirror_args *args = parsed;
	auto_gh struct gh gh = {c->ws};
	struct link link;

	return link_of(args->project, &link, e) &&
	       github_push(&gh, &link, &args->push, &c->result, e);
}

COMMAND(github_push_command) = {
	.path = "github push",
	.summary = "Mirror tasks, findings and decisions to issues, each once",
	.example = "dacli github push core 1 2",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("Files, updates and closes issues, adds comments, and records which is whose",
		     "what was sent may have been read"),
	.gate = PUSH_GATE,
	PUSH_OPTIONS,
	.run = run_push,
	.view = PUSH_VIEW,
};

static bool run_sync(struct ctx *c, void *parsed, struct err *e)
{
	struct mirror_args *args = parsed;
	auto_gh struct gh gh = {c->ws};
	struct datum *pulled = NULL;
	struct datum *pushed = NULL;
	adopted_list adopted;
	struct link link;

	args->push.adopted = &adopted;

	bool ok = link_of(args->project, &link, e) &&
		  github_pull(&gh, c->actor, &link, &args->pull, &adopted, &pulled, e) &&
		  github_push(&gh, &link, &args->push, &pushed, e);
	if (pulled)
		put_datum(result_object(c), "pull", pulled);
	if (pushed)
		put_datum(c->result, "push", pushed);
	return ok;
}

COMMAND(github_sync_command) = {
	.path = "github sync",
	.summary = "Run `github pull`, then `github push`",
	.example = "dacli github sync core 1 2",
	.traits = NEEDS_WORKSPACE | NEEDS_RW | HAS_DRY_RUN,
	IRREVERSIBLE("What `github pull` and `github push` do", "what was sent may have been read"),
	.gate = "Those of both. A doubtful issue stops it before the push",
	PUSH_OPTIONS,
	.run = run_sync,
	.view = "{#pull}" PULL_VIEW "{/}{#push}" PUSH_VIEW "{/}",
};
