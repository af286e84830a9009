#!/bin/sh
# Runs confined in an agent's checkout, once the agent has ended, and brings work that it set aside
# back into the files. $1 is a file to make if commits stay behind. $2, only for a run that was cut
# short, is the commit that it started on.
stranded=$1
start=$2

# The latest that no ref reached when the agent started.
own_commit() {
	sed -n 's/^\([0-9a-f][0-9a-f]*\) .*/^\1/p' .git/given-refs |
		git rev-list --date-order -n 1 --stdin "$@"
}

# An agent that went on to commit or to edit had given the stash up, and it could conflict.
stashed_last() {
	[ "$(git rev-parse -q --verify refs/stash^)" = "$(git rev-parse HEAD)" ] || return
	# shellcheck disable=SC2016
	git diff --name-only -z HEAD |
		xargs -0 sh -c 'for file; do [ "$file" -ot "$0" ] || exit; done' .git/logs/refs/stash
}

pop() {
	[ -n "$start" ] && stashed_last && git stash pop -q
}

switch_back() {
	work=$(own_commit --branches)
	[ -n "${work:-$start}" ] && [ -z "$(own_commit HEAD)$(git status --porcelain)" ] &&
		git checkout -q --detach "${work:-$start}"
}

rm -f .git/index.lock
pop || { switch_back && pop; }
[ -z "$(own_commit --branches ^HEAD)" ] || : >"$stranded"
