#include "run/pulse.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/path.h"

#define PULSE_FILE "pulse"

void pulse_open(struct pulse_file *file, struct arena *a, const char *slot, const char *run)
{
	*file = (struct pulse_file){
		open(path_join(a, slot, PULSE_FILE), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)};
	snprintf(file->last.run, sizeof(file->last.run), "%s", run);
}

/* Returns whether that changed it. */
static bool set_text(char *field, size_t size, const char *text)
{
	if (strncmp(field, text, size - 1) == 0)
		return false;
	snprintf(field, size, "%s", text);
	return true;
}

void pulse_write(struct pulse_file *file, const struct activity *now)
{
	struct pulse *pulse = &file->last;
	bool changed = pulse->tokens != now->tokens;

	pulse->tokens = now->tokens;
	changed |= set_text(pulse->phase, sizeof(pulse->phase), str_or(now->phase, ""));
	changed |= set_text(pulse->tool, sizeof(pulse->tool), str_or(now->tool, ""));
	if (changed && pwrite(file->fd, pulse, sizeof(*pulse), 0) != sizeof(*pulse))
		pulse_close(file);
}

void pulse_close(struct pulse_file *file)
{
	fd_close(&file->fd);
}

struct pulse pulse_read(struct arena *a, const struct lease *lease)
{
	auto_close int fd = open(path_join(a, lease->slot, PULSE_FILE), O_RDONLY | O_CLOEXEC);
	struct pulse pulse;

	if (!fd_read_exact(fd, &pulse, sizeof(pulse)) ||
	    strncmp(pulse.run, lease->run, sizeof(pulse.run)) != 0)
		return (struct pulse){0};
	pulse.phase[sizeof(pulse.phase) - 1] = pulse.tool[sizeof(pulse.tool) - 1] = '\0';
	return pulse;
}
