#include "land/signoff.h"

struct signoff signoff_of(const struct task *t, const char *tree)
{
	const strv words = doc_list(&t->doc, SIGNOFF_KEY);

	if (words.len != 3 || !str_equal(words.items[0], tree))
		return (struct signoff){0};
	return (struct signoff){words.items[0], words.items[1], words.items[2]};
}

bool signoff_record(struct workspace *ws, struct task *t, const struct signoff *signoff,
		    struct err *e)
{
	auto_txn struct txn txn = {0};

	if (!task_begin(ws, &txn, t, e))
		return false;
	doc_set_list(&t->doc, SIGNOFF_KEY, ARGV(signoff->tree, signoff->reviewer, signoff->run));
	task_log(t, "reviewed by %s in run %s: tree %s may land", signoff->reviewer, signoff->run,
		 git_short(ws->arena, signoff->tree));
	task_save(&txn, t);
	return txn_commit(&txn, e);
}

void signoff_require(struct task *t, const char *reviewer, const struct actor *by)
{
	if (str_equal(reviewer, doc_get(&t->doc, REVIEWER_KEY)))
		return;
	doc_set(&t->doc, REVIEWER_KEY, reviewer);
	doc_set(&t->doc, SIGNOFF_KEY, NULL);
	if (reviewer)
		task_log(t, "review (%s) required by %s", reviewer, by->id);
	else
		task_log(t, "review waived by %s", by->id);
}
