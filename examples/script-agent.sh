#!/bin/sh
# A script, not a model: it knows one fix, for examples/pager. It shows what any agent is given:
# the brief on stdin, a private checkout as its working directory, and dacli on PATH.
set -eu

echo "script agent (no model) was asked for: $(sed -n 's/^## Task: //p')"
make test || echo "the test fails, as the task says"

sed -i 's|lines / lines_per_page + 1|(lines + lines_per_page - 1) / lines_per_page|' pager.c
make test

dacli note add finding "page_count added a page when the last one was full"
dacli task "done"
