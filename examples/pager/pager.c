#include "pager.h"

int page_count(int lines, int lines_per_page)
{
	return lines / lines_per_page + 1;
}
