/* What a tree of processes uses. The ids that this reads are only ever measured. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/str.h"

struct footprint {
	int processes;
	int64_t rss_bytes, cpu_ms;
	int64_t gpu_bytes; /* -1 on a machine that reports none */
};

struct process_sample {
	pid_t pid, parent;
	int64_t rss_bytes, cpu_ms, gpu_bytes;
	int64_t start_s; /* since the machine booted */
};

struct process_table {
	VEC(struct process_sample) samples;
	bool has_gpu;
};

/* Asking for the memory of a GPU starts a program. */
struct process_table process_table_read(struct arena *a, bool with_gpu);
/* Of everything below `root`, with the CPU time of the processes that have ended there. */
struct footprint footprint_below(const struct process_table *table, pid_t root);

/* When this process began, as `ps -o lstart=` prints it. */
const char *process_start_text(struct arena *a);

/* Reads 4096, 512K, 100MB, 1.5G or 2GiB, in powers of 1,024. */
bool size_parse(const char *text, int64_t *bytes);
/* 12.5 MiB. */
const char *size_format(struct arena *a, int64_t bytes);
