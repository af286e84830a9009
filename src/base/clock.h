/* Times and durations. */
#pragma once

#include <stdint.h>

#include "base/str.h"

int64_t clock_wall_ms(void);
/* For measuring: never steps backwards. */
int64_t clock_steady_ms(void);
/* The time now, as 2027-01-02T16:26:52Z. */
const char *clock_stamp(struct arena *a);
const char *clock_stamp_at(struct arena *a, int64_t epoch_s);
/* With milliseconds, as 2027-01-02T16:26:52.250Z. */
const char *clock_stamp_ms(struct arena *a, int64_t epoch_ms);
/* Reads an RFC 3339 time. Leaves *epoch_ms alone if it is none. */
bool clock_parse_ms(const char *stamp, int64_t *epoch_ms);

/* Reads 90, 90s, 30m or 1h30m. */
bool duration_parse(const char *text, int *seconds);
/* 55ms, 4.2s, 1m3s or 2h5m. */
const char *duration_format(struct arena *a, int64_t ms);
/* Reads what duration_format writes. */
bool duration_parse_ms(const char *text, int64_t *ms);
