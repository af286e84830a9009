#include "run/vault.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"

enum {
	VAULT_MAX_BYTES = 16 * 1024 * 1024
};

struct vault *vault_new(struct arena *a, const char *slot_dir)
{
	struct vault *v = arena_new(a, struct vault);

	*v = (struct vault){{a}, path_join(a, slot_dir, "secrets")};
	return v;
}

bool vault_save(struct vault *v, struct err *e)
{
	auto_arena struct arena scratch = {0};
	const strv *values = &v->secrets.values;
	struct buf lines = {&scratch};

	for (size_t i = v->saved; i < values->len; i++)
		if (!str_after(values->items[i], TOKEN_PREFIX))
			buf_printf(&lines, "%s\n", values->items[i]);
	if (lines.len) {
		auto_close int fd = open(v->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

		if (fd < 0 || !fd_write_all(fd, buf_str(&lines)))
			return err_errno(e, "cannot write %s", v->path);
	}
	v->saved = values->len;
	return true;
}

bool vault_load(struct vault *v, struct err *e)
{
	auto_arena struct arena scratch = {0};
	struct str lines;

	if (!fs_read_optional(&scratch, v->path, VAULT_MAX_BYTES, &lines, e))
		return false;
	secrets_add(&v->secrets, lines);
	return true;
}

bool vault_close(struct vault *v, struct err *e)
{
	v->saved = 0;
	return unlink(v->path) == 0 || errno == ENOENT || err_errno(e, "cannot remove %s", v->path);
}
