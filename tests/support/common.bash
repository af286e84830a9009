# Loaded by every end-to-end test. Each test gets its own HOME and repository.
bats_require_minimum_version 1.5.0

common_setup() {
	: "${DACLI:?run the tests through scripts/test or scripts/isolated}"
	export HOME=$BATS_TEST_TMPDIR/home GIT_CONFIG_NOSYSTEM=1
	# A sanitizer's report must never pass for one of dacli's own exit codes.
	export ASAN_OPTIONS=exitcode=99${ASAN_OPTIONS:+:$ASAN_OPTIONS}
	export UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
	mkdir -p "$HOME"
	PATH=${GIT_BIN:+$GIT_BIN:}$PATH
	git config --global user.name Operator
	git config --global user.email operator@example.com
	[[ ${SANDBOX:=bubblewrap} == bubblewrap ]] || hide_bwrap
	cd "$BATS_TEST_TMPDIR" || return
}

# Leaves every tool but bwrap on PATH, so that Landlock confines. SANDBOX=landlock does so for all tests.
hide_bwrap() {
	local bwrap without=$BATS_TEST_TMPDIR/without-bwrap

	bwrap=$(type -P bwrap) || return 0
	cp -a "${bwrap%/*}" "$without"
	rm "$without/bwrap"
	PATH=${PATH//"${bwrap%/*}"/$without}
}

# new_repo [FOLDER [TRUNK]]: enters a repository in which ./check.sh wants answer.txt to hold 42.
new_repo() {
	REPO=$BATS_TEST_TMPDIR/${1:-repo}
	git init -q -b "${2:-main}" "$REPO"
	cd "$REPO" || return
	echo 41 >answer.txt
	printf '#!/bin/sh\necho "the answer is $(cat answer.txt)"\ngrep -qx 42 answer.txt\n' >check.sh
	chmod +x check.sh
	commit_all Start
}

commit_all() {
	git add -A
	git commit -qm "$1"
}

# new_workspace [FOLDER [TRUNK]]: new_repo, with a workspace and the project "core".
new_workspace() {
	new_repo "$@"
	echo .dacli/ >>.git/info/exclude
	dacli init >/dev/null
	commit_all "Ignore the workspace"
	dacli project add Core >/dev/null
}

# script_agent NAME [RUNTIME ADD FLAG]... <BODY: defines a runtime that runs a shell script.
script_agent() {
	local script=$BATS_TEST_TMPDIR/agents/$1.sh

	mkdir -p "${script%/*}"
	{
		echo '#!/bin/sh'
		cat
	} >"$script"
	chmod +x "$script"
	dacli runtime add "$1" --preset generic-exec --binary "$script" "${@:2}" >/dev/null
}

task_field() {
	dacli task show "$1" --json | jq -r ".$2"
}

task_file() {
	find .dacli/projects -name "$(printf %03d "$1")-*.md" -path '*/tasks/*'
}

last_run() {
	dacli runs list --json | jq -r '.[0].id'
}

# Every name and byte in the current folder, .git and .dacli included, but for the index.
tree_digest() {
	{
		find . -path '*/.dacli/build' -prune -o -print | sort
		find . -path '*/.dacli/build' -prune -o -type f -print0 | sort -z | xargs -0 sha256sum
	} | sha256sum
}

# wait_until COMMAND...: fails after 100 seconds, which is short of the limit on a test.
wait_until() {
	local deadline=$((SECONDS + 100))

	until "$@"; do
		((SECONDS < deadline)) || fail "gave up waiting for: $*" || return
		sleep 0.02
	done
}

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

assert_equal() {
	[[ $1 == "$2" ]] || fail "expected: $2" "     got: $1"
}

assert_contains() {
	[[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "expected not to find: $2" "in: $1"
}
