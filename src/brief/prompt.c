#include "brief/prompt.h"

#include "base/asset.h"
#include "base/fs.h"
#include "base/text.h"
#include "store/value.h"

enum {
	FIELD_NAME_MAX = 40
};

/* The value of the {{.Name}} at the start of `text`, and its length there; or NULL. */
static const char *field_at(struct arena *a, const char *text, const strv *fields, size_t *len)
{
	const char *end = memmem(text, strnlen(text, FIELD_NAME_MAX), "}}", 2);

	if (!end)
		return NULL;

	struct str name = str_trim((struct str){text + 2, (size_t)(end - text) - 2});
	*len = (size_t)(end - text) + 2;
	return str_starts(name, ".") ? value_map_get(fields, str_dup(a, name) + 1) : NULL;
}

bool prompt_load(const struct workspace *ws, const char *name, struct prompt *prompt, struct err *e)
{
	strv known = asset_names(ws->arena, "prompts");
	struct str override;

	if (!strv_has(&known, name)) {
		err_unknown(e, "prompt", name, &known, "see `dacli prompt list`");
		return false;
	}
	if (!fs_read_optional(ws->arena, workspace_path(ws, "prompts/%s.md", name), DOC_MAX_BYTES,
			      &override, e))
		return false;
	if (override.ptr && memchr(override.ptr, '\0', override.len))
		return err_set(e, ERR_FAILED, "%s is UTF-16 or binary; save it as UTF-8",
			       workspace_path(ws, "prompts/%s.md", name));
	prompt->overridden = override.ptr != NULL;
	prompt->text = override.ptr
			       ? text_inert(ws->arena, str_without_bom(override), TEXT_MANY_LINES)
			       : asset_get("prompts", name);
	return true;
}

bool prompt_add(const struct workspace *ws, const char *name, const strv *fields, struct buf *out,
		struct err *e)
{
	struct prompt prompt;

	if (!prompt_load(ws, name, &prompt, e))
		return false;

	/* One pass, so that a value which looks like a field stays text. */
	const char *text = prompt.text;
	for (size_t len; *text; text += len) {
		const char *value =
			str_after(text, "{{") ? field_at(ws->arena, text, fields, &len) : NULL;

		len = value ? len : 1;
		buf_add(out, value ? str_of(value) : (struct str){text, 1});
	}
	buf_puts(out, out->len && !str_ends(buf_text(out), "\n") ? "\n" : "");
	return true;
}
