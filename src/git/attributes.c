#include "git/attributes.h"

#include <sys/stat.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/path.h"

/* Git ignores a larger file, and one that is a link. */
enum {
	ATTRIBUTES_MAX_BYTES = 100 * 1024 * 1024
};

static bool add_file(struct digest *digest, const char *path, bool *name_filters, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct str content;
	struct stat st;

	if (lstat(path, &st) < 0 || !S_ISREG(st.st_mode) || st.st_size >= ATTRIBUTES_MAX_BYTES)
		return true;
	if (!fs_read_optional(&scratch, path, ATTRIBUTES_MAX_BYTES, &content, e))
		return false;
	digest_add(digest, (struct str){path, strlen(path) + 1});
	digest_add(digest, content);
	*name_filters |= content.ptr && strstr(content.ptr, "filter=");
	return true;
}

bool attributes_scan(struct arena *a, const char *git_dir, const char *tree, const strv *tracked,
		     struct attributes *found, struct err *e)
{
	struct digest digest;

	*found = (struct attributes){0};
	digest_start(&digest);
	for (const char *const *name = ARGV("info/attributes", USER_ATTRIBUTES_COPY); *name; name++)
		if (!add_file(&digest, path_join(a, git_dir, *name), &found->name_filters, e))
			return false;
	vec_each (path, tracked)
		if (str_equal(path_base(*path), ATTRIBUTES_FILE) &&
		    !add_file(&digest, path_join(a, tree, *path), &found->name_filters, e))
			return false;
	found->digest = digest_finish(a, &digest);
	return true;
}
