#include "base/asset.h"

/* Empty unless the asset is a Markdown file in `folder`. */
static struct str name_in(const struct asset *asset, const char *folder)
{
	const char *file = str_after(str_after(asset->path, folder), "/");

	if (!file || !str_ends(file, ".md"))
		return str_of("");
	return (struct str){file, strlen(file) - strlen(".md")};
}

const char *asset_at(const char *path)
{
	const struct asset *asset = asset_table;

	while (asset->path && !str_equal(asset->path, path))
		asset++;
	return asset->text;
}

const char *asset_get(const char *folder, const char *name)
{
	for (const struct asset *asset = asset_table; *name && asset->path; asset++)
		if (str_is(name_in(asset, folder), name))
			return asset->text;
	return NULL;
}

strv asset_names(struct arena *a, const char *folder)
{
	strv names = {0};

	for (const struct asset *asset = asset_table; asset->path; asset++)
		if (name_in(asset, folder).len)
			strv_push(a, &names, str_dup(a, name_in(asset, folder)));
	strv_sort(&names);
	return names;
}
