/* Filling a private HOME: see toolchains_furnish. */
#include <errno.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/env.h"
#include "base/fs.h"
#include "base/path.h"
#include "run/toolchains.h"
#include "sandbox/programs.h"
#include "store/config.h"

enum {
	MAX_LINKS = 20000, /* what does not fit is downloaded again */
	LOCK_FILE_MAX_BYTES = 64 * 1024 * 1024,
	SHA512_BYTES = 64,
};

struct furnishing {
	struct arena *arena;
	const struct launch_plan *plan;
	struct toolchain_table table;
	const char *home;
	strv opened; /* links to what the operator opened: nothing may be put below them */
	size_t links;
};

static bool is_shown(const struct furnishing *f, const char *path)
{
	const char *real = fs_realpath(f->arena, path);

	return real && plan_shows(f->plan, real);
}

static bool is_opened(const struct furnishing *f, const char *relative)
{
	vec_each (opened, &f->opened)
		if (path_within(relative, *opened))
			return true;
	return false;
}

static bool put_link(struct furnishing *f, const char *relative, const char *target, struct err *e)
{
	const char *link = path_join(f->arena, f->home, relative);

	if (is_opened(f, relative) || f->links++ >= MAX_LINKS || symlink(target, link) == 0 ||
	    errno == EEXIST)
		return true;
	return fs_mkdirs(path_dir(f->arena, link), e) &&
	       (symlink(target, link) == 0 || err_errno(e, "cannot link %s", link));
}

static bool put_file(const struct furnishing *f, const char *relative, const char *text,
		     struct err *e)
{
	const char *path = path_join(f->arena, f->home, relative);

	return is_opened(f, relative) || fs_exists(path) || fs_write(path, str_of(text), 0666, e);
}

/* A tool looks for ~/.thing in the run's HOME, so showing the operator's is not enough. */
static bool link_opened(struct furnishing *f, const struct workspace *ws, struct err *e)
{
	struct arena *a = f->arena;
	const char *own = str_format(a, "%s/", path_clean(a, env_home()));
	strv paths = config_list(ws, CONFIG_SANDBOX_READ);
	strv written = toolchain_items(&f->table, "writes");

	strv_extend(a, &paths, config_list(ws, CONFIG_SANDBOX_WRITE).items);
	strv_extend(a, &written, toolchain_items(&f->table, "base_folders").items);
	strv_sort(&paths);
	vec_each (path, &paths) {
		const char *relative = str_after(path_clean(a, *path), own);
		const char *real = fs_realpath(a, *path);

		if (!relative || !is_shown(f, *path) ||
		    fs_exists(path_join(a, f->home, relative)) ||
		    (plan_access(f->plan, real) == ACCESS_READ && strv_has(&written, relative)))
			continue;
		if (!put_link(f, relative, real, e))
			return false;
		strv_push(a, &f->opened, relative);
	}
	return true;
}

static bool link_all(struct furnishing *f, const strv *paths, struct err *e)
{
	vec_each (path, paths)
		if (!put_link(f, *path, toolchain_locate(&f->table, *path), e))
			return false;
	return true;
}

static bool link_if_shown(struct furnishing *f, const struct doc *tool, const char *key,
			  struct err *e)
{
	strv paths = toolchain_present(&f->table, tool, key);

	vec_each (path, &paths) {
		const char *target = toolchain_locate(&f->table, *path);

		if (is_shown(f, target) && !put_link(f, *path, target, e))
			return false;
	}
	return true;
}

/* NULL unless it is the base64 of a SHA-512 digest. */
static const char *digest_in_hex(struct arena *a, const char *base64)
{
	struct str digest = base64_decode(a, base64);
	struct buf hex = {a};

	if (digest.len != SHA512_BYTES)
		return NULL;
	for (size_t i = 0; i < digest.len; i++)
		buf_printf(&hex, "%02x", (unsigned char)digest.ptr[i]);
	return buf_text(&hex);
}

/* Only what the lock file names, so that the cost follows the project and not the cache. */
static bool link_by_digest(struct furnishing *f, const char *cache, const char *lock_file,
			   struct err *e)
{
	struct arena *a = f->arena;
	struct err unreadable;
	struct str text;

	if (!fs_read(a, lock_file, LOCK_FILE_MAX_BYTES, &text, &unreadable))
		return true;
	for (const char *at = text.ptr; (at = str_after(strstr(at, "sha512-"), "sha512-"));) {
		const char *hex = digest_in_hex(a, at);
		const char *entry =
			hex ? str_format(a, "%s/%.2s/%.2s/%s", cache, hex, hex + 2, hex + 4) : NULL;
		const char *target = entry ? toolchain_locate(&f->table, entry) : NULL;

		if (target && fs_is_file(target) && !put_link(f, entry, target, e))
			return false;
	}
	return true;
}

/* The files that show the project to use this tool, down to packages/<name>/. */
static strv markers_of(const struct furnishing *f, const struct doc *tool)
{
	strv names = doc_list(tool, "markers");
	strv found = {0};

	for (const char *const *depth = ARGV("", "*/", "*/*/"); *depth && !found.len; depth++)
		vec_each (name, &names)
			strv_extend(f->arena, &found,
				    toolchain_matches(f->arena, f->plan->cwd,
						      str_format(f->arena, "%s%s", *depth, *name))
					    .items);
	return found;
}

static bool has_shown(const struct furnishing *f, const struct doc *tool, const char *key)
{
	strv patterns = doc_list(tool, key);

	vec_each (pattern, &patterns)
		if (is_shown(f,
			     toolchain_locate(&f->table, toolchain_fixed_part(f->arena, *pattern))))
			return true;
	return false;
}

/* Each entry gets its own link, so that the tool can still add what the operator's cache lacks. */
static bool link_caches(struct furnishing *f, const struct doc *tool, struct err *e)
{
	bool by_digest = has_shown(f, tool, "digest_cache");
	strv markers = by_digest || has_shown(f, tool, "caches") ? markers_of(f, tool) : (strv){0};
	strv entries = markers.len ? toolchain_present(&f->table, tool, "caches") : (strv){0};

	vec_each (marker, &markers)
		if (by_digest && !link_by_digest(f, doc_get(tool, "digest_cache"),
						 path_join(f->arena, f->plan->cwd, *marker), e))
			return false;
	return link_if_shown(f, tool, "anonymous_caches", e) && link_all(f, &entries, e);
}

static bool write_settings(const struct furnishing *f, const struct doc *tool, struct err *e)
{
	strv files = doc_list(tool, "settings");
	strv beside = doc_map(tool, "with_settings");

	vec_each (file, &files) {
		const char *text = toolchain_settings(&f->table, tool, *file).text;

		if (*text && !put_file(f, *file, text, e))
			return false;
		for (size_t i = 0; *text && i + 1 < beside.len; i += 2)
			if (!put_file(f, beside.items[i], beside.items[i + 1], e))
				return false;
	}
	return true;
}

/* The run's own site comes first, so `pip install --user` works and can shadow the operator's. */
static bool chain_python_sites(const struct furnishing *f, const struct doc *tool, struct err *e)
{
	struct arena *a = f->arena;
	strv sites = toolchain_present(&f->table, tool, "python_sites");

	vec_each (site, &sites) {
		struct datum *quoted = datum_array(a);

		put_text(quoted, NULL, toolchain_locate(&f->table, *site));
		if (!put_file(f, path_join(a, *site, "operator.pth"),
			      str_format(a, "import site; site.addsitedir(*%s)\n",
					 datum_json(a, quoted)),
			      e))
			return false;
	}
	return true;
}

bool toolchains_furnish(const struct workspace *ws, const struct launch_plan *plan, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct furnishing f = {&scratch, plan, toolchain_table_load(&scratch),
			       env_get(&plan->env, "HOME")};

	if (!link_opened(&f, ws, e))
		return false;
	vec_each (tool, &f.table.tools)
		if (!write_settings(&f, tool, e) || !chain_python_sites(&f, tool, e) ||
		    !link_if_shown(&f, tool, "installed", e))
			return false;
	/* With no sandbox, a tool would write through the links. */
	vec_each (tool, &f.table.tools)
		if (!plan->unconfined && !link_caches(&f, tool, e))
			return false;
	return true;
}
