#include "git/pack.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/id.h"
#include "git/objects.h"

enum {
	EMPTY_PACK_MAX_BYTES = 12 + 32 /* a header and a checksum */
};

bool git_tags(struct repo *repo, const char **tags, struct err *e)
{
	const struct git_call call = {
		ARGV("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")};

	if (!repo->tags && !git_line(repo, &call, &repo->tags, e))
		return false;
	*tags = repo->tags;
	return true;
}

struct str git_tags_file(struct arena *a, const char *tags)
{
	return str_of(*tags ? str_format(a, "%s\n", tags) : "");
}

strv git_tagged(struct arena *a, const char *tags)
{
	strv lines = strv_split(a, tags, '\n');

	vec_each (line, &lines)
		*line = str_dup(a, (struct str){*line, strcspn(*line, " ")});
	return lines;
}

static const char *const PACK_OBJECTS[] = {"pack-objects",	  "--revs",  "--thin", "--stdout",
					   "--delta-base-offset", "--quiet", NULL};

bool pack_start(const struct repo *repo, const strv *wants, const strv *haves, struct proc *packer,
		struct err *e)
{
	struct arena *a = repo->arena;
	struct git_call look = {ARGV("cat-file", "--batch-check=%(objectname)")};
	struct buf revisions = {a};
	const char *found = NULL;

	if (haves->len) {
		look.input = str_of(str_format(a, "%s\n", str_join(a, haves->items, "\n")));
		if (!git_line(repo, &look, &found, e))
			return false;
	}

	strv known = strv_split(a, found, '\n');
	vec_each (want, wants)
		buf_printf(&revisions, "%s\n", *want);
	vec_each (have, &known)
		if (git_is_object_id(*have))
			buf_printf(&revisions, "^%s\n", *have);

	const struct proc_spec spec =
		git_spec(repo, &(struct git_call){PACK_OBJECTS, .input = buf_str(&revisions)});
	return proc_start(&spec, packer, e);
}

bool pack_tree(const struct repo *repo, const char *tree, const char *base,
	       void (*sink)(void *context, struct str bytes), void *context, struct err *e)
{
	const char *revisions = str_format(repo->arena, "%s\n^%s^{tree}\n", tree, base);

	return git_stream(repo, &(struct git_call){PACK_OBJECTS, .input = str_of(revisions)}, sink,
			  context, e);
}

bool pack_spool_add(struct pack_spool *s, struct str bytes, struct err *e)
{
	if (s->fd < 0) {
		struct arena *a = s->repo->arena;
		const char *path = str_format(a, "%s/" ASIDE_PREFIX "%s", s->dir, id_ulid(a));

		s->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
		if (s->fd >= 0)
			unlink(path);
	}
	s->size += bytes.len;
	return (s->fd >= 0 && fd_write_all(s->fd, bytes)) ||
	       err_errno(e, "cannot keep git's objects in %s", s->dir);
}

static bool feed(const struct pack_spool *s, const char *const *args, struct err *e)
{
	if (s->size <= EMPTY_PACK_MAX_BYTES)
		return true;

	void *pack = mmap(NULL, s->size, PROT_READ, MAP_PRIVATE, s->fd, 0);
	if (pack == MAP_FAILED)
		return err_errno(e, "cannot read back git's objects in %s", s->dir);

	bool stored = git_run(s->repo, &(struct git_call){args, .input = {pack, s->size}}, NULL, e);
	munmap(pack, s->size);
	return stored;
}

bool pack_store(const struct pack_spool *s, struct err *e)
{
	return feed(s, ARGV("index-pack", "--stdin", "--fix-thin"), e);
}

bool pack_store_checked(const struct pack_spool *s, struct err *e)
{
	return feed(s, ARGV("unpack-objects", "--strict", "-q"), e);
}

void pack_spool_close(struct pack_spool *s)
{
	fd_close(&s->fd);
	s->size = 0;
}

bool git_tidy(const struct repo *repo, struct err *e)
{
	return git_run(repo, &(struct git_call){ARGV("gc", "--auto", "--quiet")}, NULL, e);
}

bool git_require_whole(const struct repo *repo, const char *folder, struct err *e)
{
	const struct git_call walk = {
		ARGV("rev-list", "--objects", "--quiet", "--tags", "--glob", folder)};

	return git_run(repo, &walk, NULL, e);
}
