/* A file before and after a transaction, as the journal keeps it. */
#pragma once

#include <sys/stat.h>

#include "store/workspace.h"

enum {
	IMAGE_MAX_BYTES = 256 * 1024 * 1024
};

struct image {
	struct str content; /* a NULL ptr where there is no file; a link's target */
	mode_t mode;	    /* with its type if it was read from a file; else as for open() */
};

struct change {
	const char *path; /* from .dacli, or with a leading slash from the folder that holds it */
	struct image before, after;
};

typedef VEC(struct change) change_list;

/* Permissions do not count. */
bool same_image(struct image x, struct image y);

const char *change_file(const struct workspace *ws, const char *path);
/* As a person would name it. */
const char *change_label(struct arena *a, const char *path);
bool image_read(const struct workspace *ws, const char *path, struct image *image, struct err *e);
/* Whether each file is as its change leaves it. */
bool changes_took_effect(const struct workspace *ws, const change_list *changes);
/*
 * Whether a path from a journal, which can arrive with a clone, is safe to write: no link leads it
 * out of its folder, and it is none of git's own files.
 */
bool change_stays_inside(const struct workspace *ws, const char *path);

/* A part is "-\n", or its length, perhaps a mode, "\n" and its bytes. */
void part_write(struct buf *out, struct image part);
bool part_read(struct str *in, struct image *part);
/* An empty buffer that they fit, with a header. One that grew would keep every earlier size. */
struct buf changes_buffer(struct arena *a, const change_list *changes);
/* Each is three parts: path, before, after. Reading takes all that is left. */
void changes_write(struct buf *out, const change_list *changes);
bool changes_read(struct arena *a, struct str in, change_list *changes);
