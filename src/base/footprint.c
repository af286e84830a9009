#include "base/footprint.h"

#include <ctype.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/fs.h"
#include "base/proc.h"

enum {
	MIB = 1024 * 1024,
	GPU_TIMEOUT_MS = 5000,
};

/* As proc(5) numbers them. */
enum stat_field {
	STAT_STATE = 3,
	STAT_PPID = 4,
	STAT_UTIME = 14,
	STAT_CSTIME = 17,
	STAT_STARTTIME = 22,
	STAT_RSS = 24,
};

static bool read_sample(struct arena *a, pid_t pid, struct process_sample *sample)
{
	char stat[1024] = "";
	auto_close int fd = open(str_format(a, "/proc/%d/stat", pid), O_RDONLY | O_CLOEXEC);
	bool is_read = fd >= 0 && read(fd, stat, sizeof(stat) - 1) > 0;
	const char *name_end = is_read ? strrchr(stat, ')') : NULL; /* a name may hold anything */
	struct str rest = str_trim(str_of(name_end ? name_end + 1 : NULL));
	int field = STAT_STATE;
	int64_t ticks = 0;

	*sample = (struct process_sample){pid};
	for (struct str word; field <= STAT_RSS && str_next(&rest, ' ', &word); field++) {
		int64_t value = strtoll(word.ptr, NULL, 10);

		if (field == STAT_PPID)
			sample->parent = (pid_t)value;
		else if (field >= STAT_UTIME && field <= STAT_CSTIME)
			ticks += value;
		else if (field == STAT_STARTTIME)
			sample->start_s = value / sysconf(_SC_CLK_TCK);
		else if (field == STAT_RSS)
			sample->rss_bytes = value * sysconf(_SC_PAGESIZE);
	}
	sample->cpu_ms = ticks * 1000 / sysconf(_SC_CLK_TCK);
	return field > STAT_RSS;
}

const char *process_start_text(struct arena *a)
{
	struct process_sample self;
	struct timespec uptime;
	char text[32];

	if (!read_sample(a, getpid(), &self) || clock_gettime(CLOCK_BOOTTIME, &uptime) < 0)
		return "-";

	int64_t boot_ms = clock_wall_ms() - uptime.tv_sec * 1000LL - uptime.tv_nsec / 1000000;
	const time_t start = boot_ms / 1000 + self.start_s;
	return str_dup(a, str_trim(str_of(ctime_r(&start, text))));
}

static void add_gpu_memory(struct arena *a, struct process_table *table)
{
	const char *program = proc_find(a, "nvidia-smi");
	const struct proc_spec spec = {ARGV(program, "--query-compute-apps=pid,used_memory",
					    "--format=csv,noheader,nounits"),
				       .timeout_ms = GPU_TIMEOUT_MS};
	struct proc_result r;
	struct err absent;

	table->has_gpu = program && proc_run(a, &spec, &r, &absent) && r.code == 0;
	for (struct str line; table->has_gpu && str_next(&r.out, '\n', &line);) {
		struct str first;
		int pid;
		int mib;

		if (!str_next(&line, ',', &first) || !str_to_int(first, &pid) ||
		    !str_to_int(str_trim(line), &mib))
			continue;
		vec_each (sample, &table->samples)
			if (sample->pid == pid)
				sample->gpu_bytes += (int64_t)mib * MIB;
	}
}

struct process_table process_table_read(struct arena *a, bool with_gpu)
{
	struct process_table table = {0};
	struct err unreadable;
	strv names = {0};

	fs_list(a, "/proc", "", &names, &unreadable);
	vec_each (name, &names) {
		struct process_sample sample;
		int pid;

		if (str_to_int(str_of(*name), &pid) && read_sample(a, pid, &sample))
			vec_push(a, &table.samples, sample);
	}
	if (with_gpu)
		add_gpu_memory(a, &table);
	return table;
}

struct footprint footprint_below(const struct process_table *table, pid_t root)
{
	struct footprint total = {.gpu_bytes = table->has_gpu ? 0 : -1};
	auto_arena struct arena scratch = {0};
	VEC(pid_t) tree = {0};

	if (root > 0)
		vec_push(&scratch, &tree, root);
	/* Bounded, since ids reused while the table was read could form a ring. */
	for (size_t i = 0; i < tree.len && i <= table->samples.len; i++) {
		vec_each (sample, &table->samples) {
			if (sample->parent != tree.items[i])
				continue;
			vec_push(&scratch, &tree, sample->pid);
			total.processes++;
			total.rss_bytes += sample->rss_bytes;
			total.cpu_ms += sample->cpu_ms;
			total.gpu_bytes += sample->gpu_bytes;
		}
	}
	return total;
}

bool size_parse(const char *text, int64_t *bytes)
{
	char *unit;
	double size = strtod(text, &unit);
	static const char PREFIXES[] = "KMGT";
	const char *prefix = *unit ? strchr(PREFIXES, toupper((unsigned char)*unit)) : NULL;
	struct str rest = str_of(prefix ? unit + 1 : unit);

	if (prefix)
		size *= (double)(1LL << 10 * (prefix - PREFIXES + 1));
	if (!isdigit((unsigned char)*text) || size < 1 || size >= (double)INT64_MAX)
		return false;
	*bytes = (int64_t)size;
	return !rest.len || str_is_nocase(rest, "B") || (prefix && str_is_nocase(rest, "iB"));
}

const char *size_format(struct arena *a, int64_t bytes)
{
	double mib = (double)bytes / MIB;

	return mib < 1024 ? str_format(a, "%.1f MiB", mib) : str_format(a, "%.1f GiB", mib / 1024);
}
