#!/bin/sh
# Runs confined in an agent's checkout, once the agent has ended, and brings work that it set aside
# back into the files. What stays behind is printed as patches, and $1 is a file to make if that has
# commits, $2 if it has ignored files. $3 is the commit that the run started on, and $4 is given if
# it was cut short.
stranded=$1
forced=$2
start=$3
cut_short=$4

# Passes on the commits that the agent made: it may only have looked at one of the operator's, or
# fetched one.
only_made() {
	grep -Fx "$(grep -Eahr '	(commit|cherry-pick|revert|rebase|am)|: Merge made| \(pick\): ' \
		.git/logs .git/worktrees/*/logs | cut -d ' ' -f 2)"
}

# Each branch, each worktree's HEAD, and each detached HEAD that was left.
tips() {
	git rev-parse --branches
	git worktree list --porcelain | sed -n 's/^HEAD //p'
	sed -n 's/.*checkout: moving from \([0-9a-f]\{40,\}\) to .*/\1/p' .git/logs/HEAD
}

# One inside the checkout would land as a copy of the whole repository.
remove_worktrees() {
	git worktree list --porcelain | while IFS= read -r line; do
		dir=${line#"worktree $(pwd -P)/"}
		[ "$dir" = "$line" ] || { git -C "$dir" stash -qu && git worktree remove "./$dir"; }
	done
}

# The files lack the commits left to replay, unless the agent left the rebase without ending it.
is_mid_rebase() {
	grep -Eqs '^(p|pick|r|reword|e|edit|s|squash|f|fixup) ' .git/rebase-merge/git-rebase-todo &&
		[ -z "$(git branch --show-current)" ] &&
		! git merge-base --is-ancestor "$(cat .git/rebase-merge/orig-head)" HEAD
}

# Quitting moves what --autostash holds to the stash.
end_operation() {
	if is_mid_rebase; then
		git add -u && git stash -q && git rebase --abort
	elif [ -e .git/rebase-merge/autostash ]; then
		git rebase --quit
	elif [ -e .git/MERGE_AUTOSTASH ]; then
		git merge --quit
	fi >&2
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

moves() {
	grep -av '^\([0-9a-f]*\) \1 ' .git/logs/HEAD
}

# A branch that such an agent left is a backup of what it gave up.
reset_last() {
	moves | tail -n 1 | grep -q '	reset: '
}

# The files of a trial on an older commit would undo all since.
latest_on_start() {
	# shellcheck disable=SC2046
	latest $(for tip; do git merge-base --is-ancestor "$start" "$tip" && echo "$tip"; done)
}

# Unless the agent rewrote history, a commit of its own lacks older ones only as a trial.
is_rewritten() {
	moves | grep -Eaq '	reset: |\((amend|start)\): ' && [ -n "$(echo "$1" | only_made)" ]
}

# Whether it is still on a visit to a commit that lacks $1, as in a bisection. A reset is meant.
strayed_from() {
	visited=$(moves | grep -a '	checkout: ' | tail -n 1 | cut -d ' ' -f 2)
	[ -n "$visited" ] && ! is_rewritten "$visited" &&
		! git merge-base --is-ancestor "$1" "$visited" && ! git merge-base --is-ancestor "$1" HEAD
}

# It may start afresh from trunk, and so drop its earlier turns, but not drop trunk's own commits.
has_strayed() {
	strayed_from "$trunk" ||
		{ [ -n "$cut_short" ] && [ -z "$(latest HEAD)$(git status --porcelain -uno)" ] &&
			strayed_from "$start"; }
}

go_to_work() {
	git checkout -q --detach "${work:-$start}"
}

switch_back() {
	[ -n "$work$cut_short" ] && [ -z "$(latest HEAD)$(git status --porcelain)" ] && go_to_work
}

# `git add` alone passes over an ignored file that trunk has added since $1.
stage_files() {
	git diff --name-only -z --no-renames --diff-filter=A "$1" "$trunk" |
		git update-index --add --remove --ignore-skip-worktree-entries -z --stdin
	git add -A
}

# A later turn may start on a merge of trunk, which `git reset --hard HEAD~` drops in place of the
# agent's last commit. After a soft reset the files still have trunk's changes.
dropped_merge() {
	[ "$(git rev-parse -q --verify "$start^2")" = "$trunk" ] &&
		fork=$(git merge-base HEAD "$trunk") && [ "$fork" != "$trunk" ] && stage_files "$fork" &&
		git diff --name-only --no-renames "$fork" "$trunk" |
		grep -qvFx "$(git diff --name-only --no-renames "$fork")"
}

merge_again() {
	git commit -qn --allow-empty -m Work && git merge --no-commit "$trunk" >&2
}

# As by `git add -f`, or `git mv` into an ignored folder.
added_though_ignored() {
	git diff --name-only -z --no-renames --diff-filter=A "$start" |
		git check-ignore --no-index -z --stdin
}

rm -f .git/index.lock
[ ! -e .git/info/sparse-checkout ] || git sparse-checkout disable >&2
# shellcheck disable=SC2046
trunk=$(git merge-base --octopus "$start" $(sed -n 's| refs/heads/.*||p' .git/given-refs))
# shellcheck disable=SC2046
set -- $(tips | only_made)
work=$(reset_last || latest_on_start "$@")
end_operation
[ ! -d .git/worktrees ] || remove_worktrees
if has_strayed; then
	go_to_work || { git stash -qu && go_to_work; }
fi
pop || { switch_back && pop; }
! dropped_merge || merge_again
if [ -n "$(latest "$@" ^HEAD)" ]; then
	: >"$stranded"
	# `git apply` cannot rename a file that it has yet to write, and parses an unindented message.
	own log --format=medium --patch --binary --no-renames --reverse --topo-order "$@" ^HEAD
fi
if added_though_ignored >/dev/null; then
	: >"$forced"
	added_though_ignored | xargs -0 git --literal-pathspecs diff --binary "$start" --
fi
[ ! -e .git/logs/refs/stash ] ||
	git stash list --format=%H | xargs -r -n 1 git stash show --patch --binary --include-untracked
