#pragma once

/* How many pages it takes to show `lines` lines. */
int page_count(int lines, int lines_per_page);
