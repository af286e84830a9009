# For tests of several tasks at once. Load it after engine.

# Its agent runs the shell command that is its task's title. Each run of the project's check, which
# fails while there is a file named bad, leaves a line in $SHARED/checks.
new_parallel_workspace() {
	new_repo
	commit_file check.sh '#!/bin/sh' 'echo >>"$SHARED/checks"' '[ ! -e bad ]'
	echo .dacli/ >>.git/info/exclude
	dacli init --gitignore-workspace=false >/dev/null
	dacli project add Core --verify ./check.sh >/dev/null
	share_folder
	script_agent obedient <<<'cat >~/brief; eval "$(sed -n "s/^## Task: //p" ~/brief)"'
}

# chore COMMAND [TASK ADD FLAG]...
chore() {
	dacli task add "$1" --force "${@:2}" >/dev/null
}

# finished_branches COUNT [BAD]: tasks whose branches each add a file, and need no agent.
finished_branches() {
	local n name

	for ((n = 1; n <= $1; n++)); do
		chore "rm -f bad; touch mended$n"
		name=$(basename "$(task_file "$n")" .md)
		printf '%s\n' "commit refs/heads/dacli/$name" "committer A <a@example.com> 1 +0000" \
			"data 0" "from refs/heads/main^0" \
			"M 644 inline $([[ $n == "${2-}" ]] && echo bad || echo "file$n")" "data 0"
	done | git fast-import --quiet
}

check_count() {
	wc -l <"$SHARED/checks"
}

# Every commit that trunk has pointed at passes the check.
assert_never_red() {
	local commit

	for commit in $(git reflog --format=%H main); do
		! git cat-file -e "$commit:bad" 2>/dev/null || fail "trunk was red at $commit" || return
	done
}

count_in() {
	dacli task list --status "$1" --json | jq length
}
