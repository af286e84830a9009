#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/str.h"

enum {
	USUAL_COLUMNS = 80,
	USUAL_ROWS = 24,
};

bool terminal_can_redraw(int fd)
{
	return isatty(fd) && !str_equal(getenv("TERM"), "dumb");
}

struct canvas terminal_canvas(int fd)
{
	struct winsize size = {0};

	ioctl(fd, TIOCGWINSZ, &size);
	return (struct canvas){size.ws_col ? size.ws_col : USUAL_COLUMNS,
			       size.ws_row ? size.ws_row : USUAL_ROWS,
			       !str_of(getenv("NO_COLOR")).len};
}
