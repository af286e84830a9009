test: pager_test
	./pager_test

pager_test: pager.c pager.h tests/pager_test.c
	$(CC) -o $@ pager.c tests/pager_test.c

.PHONY: test
