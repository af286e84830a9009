#!/bin/sh
# Runs confined in an agent's checkout, once the agent has ended, and brings work that it set aside
# back into the files. What stays behind is printed as patches, and $1 is a file to make if that has
# commits. $2 is the commit that the run started on, and $3 is given if it was cut short.
stranded=$1
start=$2
cut_short=$3

# Each branch, and each detached HEAD that was left, if the agent made its commit: it may only have
# looked at one of the operator's, or fetched one.
own_tips() {
	{
		git rev-parse --branches
		sed -n 's/.*checkout: moving from \([0-9a-f]\{40,\}\) to .*/\1/p' .git/logs/HEAD
	} | grep -Fx "$(grep -Eahr '	(commit|cherry-pick|revert|rebase|am)|: Merge made' .git/logs | cut -d ' ' -f 2)"
}

# Has git look only at the commits that no ref reached when the agent started.
own() {
	sed -n 's/^\([0-9a-f][0-9a-f]*\) .*/^\1/p' .git/given-refs | git "$@" --stdin
}

latest() {
	own rev-list --date-order -n 1 "$@"
}

# An agent that went on to commit or to edit had given the stash up, and it could conflict.
stashed_last() {
	[ "$(git rev-parse -q --verify refs/stash^)" = "$(git rev-parse HEAD)" ] || return
	# shellcheck disable=SC2016
	git diff --name-only -z HEAD |
		xargs -0 sh -c 'for file; do [ "$file" -ot "$0" ] || exit; done' .git/logs/refs/stash
}

pop() {
	[ -n "$cut_short" ] && stashed_last && git stash pop -q
}

# A branch that such an agent left is a backup of what it gave up.
reset_last() {
	grep -v '^\([0-9a-f]*\) \1 ' .git/logs/HEAD | tail -n 1 | grep -q '	reset: '
}

switch_back() {
	work=$(reset_last || latest "$@")
	# The files of a trial on an older commit would undo all since.
	git merge-base --is-ancestor "$start" "$work" || work=
	[ -n "$work$cut_short" ] && [ -z "$(latest HEAD)$(git status --porcelain)" ] &&
		git checkout -q --detach "${work:-$start}"
}

rm -f .git/index.lock
# shellcheck disable=SC2046
set -- $(own_tips)
pop || { switch_back "$@" && pop; }
if [ -n "$(latest "$@" ^HEAD)" ]; then
	: >"$stranded"
	# `git apply` cannot rename a file that it has yet to write, and parses an unindented message.
	own log --format=medium --patch --binary --no-renames --reverse --topo-order "$@" ^HEAD
fi
[ ! -e .git/logs/refs/stash ] ||
	git stash list --format=%H | xargs -r -n 1 git stash show --patch --binary --include-untracked
