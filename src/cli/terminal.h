/* What the live displays know of a terminal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define ERASE_LINE "\033[2K"
#define ERASE_BELOW "\033[J"
/* Around a drawing, so that a line is cut off if the terminal finds it wider than we do. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

struct canvas {
	size_t columns, rows;
	bool has_color;
};

bool terminal_can_redraw(int fd);
/* Asked for each time that something is drawn, since the window may have been resized. */
struct canvas terminal_canvas(int fd);
