#include "run/lease.h"

#include <stddef.h>

#include "base/fs.h"
#include "base/path.h"

#define TEXT(member)                                                                               \
	{                                                                                          \
#member, offsetof(struct lease, member)                                            \
	}

static const struct {
	const char *key;
	size_t offset;
} TEXTS[] = {
	TEXT(run),     TEXT(task),  TEXT(title),  TEXT(agent), TEXT(role),
	TEXT(runtime), TEXT(model), TEXT(branch), TEXT(tip),   TEXT(base),
};

static const char **member_at(const struct lease *lease, size_t offset)
{
	return (const char **)((const char *)lease + offset);
}

static const char *path_in(struct arena *a, const char *checkout_dir)
{
	return path_join(a, checkout_dir, "lease");
}

bool lease_write(struct arena *a, const char *checkout_dir, const struct lease *lease,
		 struct err *e)
{
	struct doc d = doc_new(a);

	for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
		doc_set(&d, TEXTS[i].key, *member_at(lease, TEXTS[i].offset));
	doc_set_list(&d, "claims", lease->claims.items);
	return fs_replace(path_in(a, checkout_dir), d.text, 0666, e);
}

bool lease_read(struct arena *a, const char *checkout_dir, struct lease *lease, struct err *e)
{
	struct doc d;

	*lease = (struct lease){0};
	if (!doc_load(a, path_in(a, checkout_dir), &d, e))
		return e->kind == ERR_NOT_FOUND;
	for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
		*member_at(lease, TEXTS[i].offset) = doc_get(&d, TEXTS[i].key);
	lease->claims = doc_list(&d, "claims");
	return true;
}

bool lease_remove(struct arena *a, const char *checkout_dir, struct err *e)
{
	return fs_unlink(path_in(a, checkout_dir), e);
}
