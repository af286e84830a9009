#include "doctor/patient.h"
#include "git/advance.h"
#include "plan/numbering.h"
#include "plan/task_work.h"
#include "run/record.h"
#include "store/event.h"

static void renumber(struct ward *ward, struct patient *p, int seq)
{
	struct arena *a = ward->ws->arena;
	const char *old_name = patient_name(p);

	if (!doc_get(&p->task.doc, "id"))
		patient_give_id(p);
	task_file_parse(str_format(a, "%03d-%s", seq, p->found.slug), &p->task.file);
	task_log(&p->task, "renumbered from %s by %s", p->found.name, ward->actor->id);
	p->changed = true;
	problem_add(a, ward->fixed, "renumbered", "%s to %s", old_name, patient_name(p));
}

/* By a task of another project, whose branch would then pass to this one. */
static bool is_name_taken(const struct ward *ward, int seq, const char *slug)
{
	for (size_t i = 0; i < ward->patients.len; i++) {
		const struct task_file *file = &ward->patients.items[i]->task.file;

		if (file->seq == seq && str_equal(file->slug, slug))
			return true;
	}
	return false;
}

/* The oldest keeps the number, so every clone that repairs the same merge makes the same choice. */
static bool renumber_younger(struct ward *ward, bool *any, struct err *e)
{
	const struct patient *holder = NULL;
	int next = 0;

	*any = false;
	for (size_t i = 0; i < ward->patients.len; i++) {
		struct patient *p = ward->patients.items[i];

		if (p->dropped)
			continue;
		if (holder && !str_equal(holder->found.project, p->found.project)) {
			holder = NULL;
			next = 0;
		}
		if (!holder || holder->found.seq != p->found.seq) {
			holder = p;
			continue;
		}
		if (!next && !task_next_seq(ward->ws, p->found.project, &next, e))
			return false;
		while (is_name_taken(ward, next, p->found.slug))
			next++;
		renumber(ward, p, next++);
		*any = true;
	}
	return true;
}

/* Events and references find a task by its name too, but a run's record only by its id. */
static bool give_missing_ids(struct ward *ward, struct err *e)
{
	struct arena *a = ward->ws->arena;
	strv runs;

	if (!record_ids(ward->ws, &runs, e))
		return false;
	for (size_t i = 0; i < ward->patients.len; i++) {
		struct patient *p = ward->patients.items[i];

		if (p->dropped || doc_get(&p->task.doc, "id"))
			continue;
		if (task_is_locked(ward->ws, &p->task) ||
		    record_latest(ward->ws, &runs, &p->task)) {
			problem_add(a, ward->undecided, "undecided",
				    "%s gets no id while its runs know it by that name; it works "
				    "without one, so keep the file's name",
				    patient_name(p));
			continue;
		}
		patient_give_id(p);
		problem_add(a, ward->fixed, "new-id", "%s had no id, and is now %s",
			    patient_name(p), p->task.id);
	}
	return true;
}

static void record_renumbering(const struct ward *ward, const struct patient *p)
{
	struct arena *a = ward->ws->arena;
	struct event event = {
		.kind = RENUMBER_EVENT,
		.author = ward->actor->id,
		.about = p->task.id,
		.body = str_format(a, "%s is %s\n%s", p->found.name,
				   patient_is_renumbered(p)
					   ? str_format(a, "now %s", p->task.file.name)
					   : "unchanged",
				   str_join(a, p->events.items, "\n")),
	};

	event_append(ward->txn, &event);
}

/* Removals go first, because one task may stay at the path that another leaves. */
static bool stage_patients(const struct ward *ward, struct err *e)
{
	struct arena *a = ward->ws->arena;

	for (size_t i = 0; i < ward->patients.len; i++) {
		const struct patient *p = ward->patients.items[i];

		if (!p->dropped && !patient_is_renumbered(p))
			continue;
		if (task_is_locked(ward->ws, &p->task))
			return err_set(e, ERR_REFUSED,
				       "%s is being worked on; try again once that run ends",
				       p->found.name);
		txn_remove(ward->txn, task_file_path(a, &p->found));
	}
	for (size_t i = 0; i < ward->patients.len; i++) {
		const struct patient *p = ward->patients.items[i];

		if (p->changed && !p->dropped)
			txn_put(ward->txn, task_file_path(a, &p->task.file), p->task.doc.text);
		if (patient_is_renumbered(p) || p->events.len)
			record_renumbering(ward, p);
	}
	return true;
}

/* Branches move first: after a crash, a repair gives the same numbers and finds them moved. */
static bool commit(const struct ward *ward, struct err *e)
{
	const struct branch_move *moves = ward->moves.items;
	size_t wanted = ward->ws->dry_run ? 0 : ward->moves.len;
	size_t moved = 0;
	struct err ignored;

	while (moved < wanted && branch_rename(ward->repo, moves[moved].from, moves[moved].to, e))
		moved++;
	if (moved == wanted && txn_commit(ward->txn, e))
		return true;
	while (moved-- > 0)
		branch_rename(ward->repo, moves[moved].to, moves[moved].from, &ignored);
	return false;
}

bool repair(struct workspace *ws, const struct actor *actor, problem_list *fixed,
	    problem_list *undecided, struct err *e)
{
	auto_txn struct txn txn = {0};
	struct ward ward = {ws, actor, &txn, .fixed = fixed, .undecided = undecided};
	bool renumbered = false;
	struct err no_repo;
	struct repo repo;

	if (repo_open(ws->arena, ws->root, &repo, &no_repo))
		ward.repo = &repo;
	if (!txn_begin(ws, &txn, e) || !patients_admit(&ward, e))
		return false;
	copies_resolve(&ward);
	return renumber_younger(&ward, &renumbered, e) &&
	       (!renumbered || (references_follow(&ward, e) && branches_plan(&ward, e))) &&
	       give_missing_ids(&ward, e) && stage_patients(&ward, e) && commit(&ward, e);
}
