/* References by number or name that a renumbering would change the meaning of become ids. */
#include "doctor/evidence.h"
#include "store/event_query.h"
#include "store/note_query.h"
#include "store/task_ref.h"

struct follower {
	struct ward *ward;
	struct map
		named; /* from each name that tasks had, and <project>/<name>, to a patient_list */
};

static void add_name(struct map *named, const char *name, struct patient *p)
{
	patient_list *list = map_get(named, name);

	if (!list) {
		list = arena_new(named->arena, patient_list);
		map_put(named, name, list);
	}
	vec_push(named->arena, list, p);
}

static struct map names_as_found(const struct ward *ward)
{
	struct map named = {ward->ws->arena};

	for (size_t i = 0; i < ward->patients.len; i++) {
		struct patient *p = ward->patients.items[i];
		const char *keys[TASK_KEY_COUNT];

		task_keys(named.arena, &p->found, p->task.id, keys);
		for (size_t k = 0; k < TASK_KEY_COUNT && !p->dropped; k++) {
			add_name(&named, keys[k], p);
			add_name(&named,
				 str_format(named.arena, "%s/%s", p->found.project, keys[k]), p);
		}
	}
	return named;
}

static void report_undecided(const struct ward *ward, const struct reference *reference,
			     const patient_list *candidates)
{
	struct arena *a = ward->ws->arena;
	strv names = {0};

	for (size_t i = 0; i < candidates->len; i++)
		strv_push(a, &names, patient_name(candidates->items[i]));

	const char *detail = str_format(
		a, "%s '%s' in %s could mean %s; it is left as it is, so check it", reference->key,
		reference->ref,
		reference->holder ? patient_name(reference->holder) : reference->paths.items[0],
		str_join(a, names.items, " or "));
	problem_add(a, ward->undecided, "undecided", "%s", detail);
	/* The reference will look sound from now on, so the doubt is put on record. */
	for (size_t i = 0; i < candidates->len; i++)
		if (patient_is_renumbered(candidates->items[i]))
			task_log(&candidates->items[i]->task, "%s", detail);
}

/* `*target` is the task whose id must replace the ref, or NULL if it can stay. */
static bool follow(const struct follower *follower, const struct reference *reference,
		   struct patient **target, struct err *e)
{
	struct arena *a = follower->ward->ws->arena;
	struct task_key key = task_key_of(a, reference->ref);
	const char *project = str_or(key.project, reference->home);
	const patient_list *matches =
		project ? map_get(&follower->named, str_format(a, "%s/%s", project, key.text))
			: NULL;
	bool any_moved = false;

	*target = NULL;
	if (!matches && !key.project)
		matches = map_get(&follower->named, key.text);
	for (size_t i = 0; matches && i < matches->len; i++)
		any_moved |= patient_is_renumbered(matches->items[i]);
	if (!any_moved)
		return true;
	if (matches->len == 1) {
		struct patient *only = matches->items[0];

		*target = task_answers_to(&only->task, reference->ref) ? NULL : only;
		return true;
	}
	if (!evidence_weigh(follower->ward, reference, matches, target, e))
		return false;
	if (!*target)
		report_undecided(follower->ward, reference, matches);
	return true;
}

static void report_rewrite(const struct ward *ward, const struct reference *reference,
			   const struct patient *target)
{
	problem_add(ward->ws->arena, ward->fixed, "repointed", "%s '%s' in %s means %s",
		    reference->key, reference->ref,
		    reference->holder ? patient_name(reference->holder) : reference->paths.items[0],
		    patient_name(target));
}

static bool follow_in_task(const struct follower *follower, struct patient *p, const char *key,
			   struct err *e)
{
	struct arena *a = follower->ward->ws->arena;
	struct doc *d = &p->task.doc;
	bool is_list = str_equal(key, "depends_on");
	strv refs = refs_under(d, key);
	strv spellings = is_list ? doc_list(d, key) : refs;
	bool edited = false;

	for (size_t i = 0; i < refs.len; i++) {
		const struct reference reference = {
			key, refs.items[i], d, paths_in_any_status(a, &p->found), p->found.project,
			p};
		struct patient *target;

		if (!follow(follower, &reference, &target, e))
			return false;
		if (!target)
			continue;
		report_rewrite(follower->ward, &reference, target);
		spellings.items[i] =
			str_format(a, "%s%s", target->task.id,
				   is_list ? str_or(strrchr(spellings.items[i], ':'), "") : "");
		edited = true;
	}
	if (edited && is_list)
		doc_set_list(d, key, spellings.items);
	else if (edited)
		doc_set_link(d, key, spellings.items[0]);
	p->changed |= edited;
	return true;
}

/* What a note or an event is about. */
static bool follow_subject(const struct follower *follower, const struct doc *d, const char *path,
			   const char *home, struct patient **target, struct err *e)
{
	struct reference reference = {"about", doc_link(d, "about"), d, .home = home};

	*target = NULL;
	strv_push(d->arena, &reference.paths, path);
	if (reference.ref && !follow(follower, &reference, target, e))
		return false;
	if (*target)
		report_rewrite(follower->ward, &reference, *target);
	return true;
}

static bool follow_in_notes(const struct follower *follower, struct err *e)
{
	const struct workspace *ws = follower->ward->ws;
	note_summary_list notes;

	if (!notes_find(ws, &(struct note_filter){0}, &notes, e))
		return false;
	vec_each (note, &notes) {
		const char *path = note_path(ws->arena, note);
		struct patient *target;
		struct doc d;

		if (!note->about || str_after(note->about, "t-"))
			continue;
		if (!note_load(ws, note, &d, e) ||
		    !follow_subject(follower, &d, path, note->project, &target, e))
			return false;
		if (target) {
			doc_set_link(&d, "about", target->task.id);
			txn_put(follower->ward->txn, path, d.text);
		}
	}
	return true;
}

static bool follow_in_events(const struct follower *follower, struct err *e)
{
	const struct workspace *ws = follower->ward->ws;
	event_list events;

	if (!events_find(ws, &(struct event_filter){0}, &events, e))
		return false;
	vec_each (event, &events) {
		struct patient *target;

		if (!event->about || str_after(event->about, "t-"))
			continue;
		if (!follow_subject(follower, &event->doc, event->path,
				    doc_get(&event->doc, "project"), &target, e))
			return false;
		if (target)
			strv_push(ws->arena, &target->events, event->id);
	}
	return true;
}

bool references_follow(struct ward *ward, struct err *e)
{
	static const char *const KEYS[] = {"depends_on", "parent", "blocked_by"};
	const struct follower follower = {ward, names_as_found(ward)};

	for (size_t i = 0; i < ward->patients.len; i++)
		for (size_t k = 0; k < COUNT_OF(KEYS) && !ward->patients.items[i]->dropped; k++)
			if (!follow_in_task(&follower, ward->patients.items[i], KEYS[k], e))
				return false;
	return follow_in_notes(&follower, e) && follow_in_events(&follower, e);
}
