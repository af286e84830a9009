#include "git/attributes.h"

#include <fts.h>
#include <sys/stat.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/proc.h"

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

bool attributes_scan(struct arena *a, const char *tree, struct attributes *found, struct err *e)
{
	FTS *walk =
		fts_open((char *const *)ARGV(tree), FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	struct digest digest;
	strv paths = {0};

	*found = (struct attributes){0};
	if (!walk)
		return err_errno(e, "cannot read %s", tree);
	for (FTSENT *entry; (entry = fts_read(walk));)
		if (str_equal(entry->fts_name, ".gitattributes"))
			strv_push(a, &paths, str_dup(a, str_of(entry->fts_path)));
	fts_close(walk);

	strv_sort(&paths);
	digest_start(&digest);
	vec_each (path, &paths)
		if (!add_file(&digest, *path, &found->name_filters, e))
			return false;
	found->digest = digest_finish(a, &digest);
	return true;
}
