#include "run/products.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"

/* ELF, a static library with its symbol table, and a Java class. */
static const char *const MAGICS[] = {"\177ELF", "!<arch>\n/ ", "\xca\xfe\xba\xbe"};
/* Both are read as .gitignore would read them. */
static const char *const CACHES[] = {"__pycache__", NULL};
static const char *const SAMPLES[] = {"testdata", "fixtures", NULL};

static bool starts_as_compiled(const char *file)
{
	auto_close int fd = open(file, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
	char head[16] = {0};

	if (fd < 0 || read(fd, head, sizeof(head) - 1) < 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(MAGICS); i++)
		if (str_after(head, MAGICS[i]))
			return true;
	return false;
}

static bool is_new_product(const struct checkout *c, const struct file_change *change)
{
	if (change->old_mode || !S_ISREG(change->new_mode))
		return false;
	return path_matches_any(CACHES, change->path) ||
	       (!path_matches_any(SAMPLES, change->path) &&
		starts_as_compiled(path_join(c->repo->arena, c->tree, change->path)));
}

bool products_withhold(const struct checkout *c, const strv *claims, struct snapshot *snapshot,
		       struct err *e)
{
	struct arena *a = c->repo->arena;
	file_change_list products = {0};
	file_change_list kept = {0};
	strv moved = {0};

	vec_each (change, &snapshot->changes)
		if (change->old_mode)
			strv_push(a, &moved, change->old_oid);
	strv_sort(&moved);
	vec_each (change, &snapshot->changes)
		if (is_new_product(c, change) && !strv_has(claims, change->path) &&
		    !strv_has_sorted(&moved, change->new_oid))
			vec_push(a, &products, *change);
		else
			vec_push(a, &kept, *change);
	if (!products.len)
		return true;

	strv paths = changed_paths(a, &products);
	strv_push(a, &snapshot->left_out,
		  str_format(a,
			     "left out the compiled %s; have git ignore such files, or claim one "
			     "by name to keep it",
			     strv_summary(a, &paths)));
	snapshot->changes = kept;
	return checkout_withhold(c, &products, snapshot, e);
}
