#include "store/task_ref.h"

#include "base/id.h"

struct task_key task_key_of(struct arena *a, const char *ref)
{
	const char *slash = ref ? strchr(ref, '/') : NULL;
	struct task_key key = {NULL, slash ? slash + 1 : ref};
	int seq;

	if (slash)
		key.project = str_dup(a, (struct str){ref, (size_t)(slash - ref)});
	if (id_is_ulid(str_of(key.text)))
		key.text = str_format(a, "t-%s", key.text);
	else if (str_to_int(str_of(key.text), &seq))
		key.text = str_format(a, "#%d", seq);
	return key;
}

void task_keys(struct arena *a, const struct task_file *file, const char *id,
	       const char *keys[TASK_KEY_COUNT])
{
	keys[0] = id;
	keys[1] = file->name;
	keys[2] = file->slug;
	keys[3] = str_format(a, "#%d", file->seq);
}

bool task_answers_to(const struct task *t, const char *ref)
{
	auto_arena struct arena scratch = {0};
	struct task_key key = task_key_of(&scratch, ref);
	const char *keys[TASK_KEY_COUNT + 1] = {0};

	task_keys(&scratch, &t->file, t->id, keys);
	return ref && (!key.project || str_equal(key.project, t->file.project)) &&
	       str_index(keys, key.text) >= 0;
}
