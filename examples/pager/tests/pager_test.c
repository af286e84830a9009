#include <stdio.h>

#include "../pager.h"

static int expect_pages(int lines, int expected)
{
	int pages = page_count(lines, 10);

	if (pages != expected)
		printf("%d lines: expected %d pages, got %d\n", lines, expected, pages);
	return pages != expected;
}

int main(void)
{
	return expect_pages(0, 0) + expect_pages(9, 1) + expect_pages(10, 1) + expect_pages(11, 2);
}
