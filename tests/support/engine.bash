# For tests that drive the engine. Load it after common.

engine_teardown() {
	local pid

	for pid in $(jobs -p); do
		[[ " ${STARTED[*]-} " != *" $pid "* ]] || kill -KILL "$pid" 2>/dev/null || true
	done
}

# The usual start: a workspace whose only agent puts the answer right.
new_fixable_workspace() {
	new_workspace "$@"
	script_agent fixer <<<'echo 42 >answer.txt'
}

# stand_in PROGRAM <BODY: puts a shell script of that name first on PATH.
stand_in() {
	local bin=$BATS_TEST_TMPDIR/bin

	mkdir -p "$bin"
	cat <(echo '#!/bin/sh') - >"$bin/$1"
	chmod +x "$bin/$1"
	PATH=$bin:$PATH
}

# fix [FLAG]...: asks for the change that ./check.sh wants.
fix() {
	dacli work "Fix the answer" --verify ./check.sh "$@"
}

# Lets agents and checks write to $SHARED, and run `$SHARED/pause NAME` to wait for `resume NAME`.
share_folder() {
	export SHARED=$BATS_TEST_TMPDIR/shared
	mkdir "$SHARED"
	printf '#!/bin/sh\n: >"$SHARED/$1.paused"\nuntil [ -e "$SHARED/$1.go" ]; do sleep 0.02; done\n' \
		>"$SHARED/pause"
	chmod +x "$SHARED/pause"
	dacli config sandbox_write "$SHARED" >/dev/null
	dacli config sandbox_env SHARED >/dev/null
}

await_pause() {
	wait_until test -e "$SHARED/$1.paused"
}

resume() {
	touch "$SHARED/$1.go"
}

# start COMMAND...: runs a program in the background, as $PID.
start() {
	(exec "$@" >"$BATS_TEST_TMPDIR/output.$BASHPID" 2>&1 3>&-) &
	PID=$!
	STARTED+=("$PID")
}

# finish CODE [PID]: waits for it to exit with CODE, and sets $output.
finish() {
	local pid=${2:-$PID} code=0

	wait "$pid" || code=$?
	output=$(<"$BATS_TEST_TMPDIR/output.$pid")
	[[ $code == "$1" ]] || fail "expected exit $1, got $code" "$output"
}

# The command that $output gives after "next:".
next_command() {
	sed -n 's/^ *next:[[:space:]]*//p' <<<"$output"
}

# follow_next CODE: runs that command, which must exit with CODE.
follow_next() {
	local command

	command=$(next_command)
	[[ -n $command ]] || fail "no next command in: $output" || return
	run "-$1" bash -c "$command"
}

# commit_file PATH LINE...
commit_file() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
	[[ $2 != '#!'* ]] || chmod +x "$1"
	git add -- "$1"
	git commit -qm "Write $1" -- "$1"
}

run_count() {
	dacli runs list --json | jq length
}

task_branches() {
	git for-each-ref --format='%(refname:short)' refs/heads/dacli
}

# evidence FILTER: applies a jq filter to each of task 1's evidence records.
evidence() {
	grep '^{"command"' "$(task_file 1)" | jq -cr "$1"
}

# assert_landed [TRUNK]: task 1 is closed, its fix is on trunk, and its branch is gone.
assert_landed() {
	assert_equal "$(git show "${1:-main}:answer.txt")" 42
	assert_equal "$(task_field 1 status)" "done"
	assert_equal "$(task_branches)" ""
}

assert_not_landed() {
	assert_equal "$(git show main:answer.txt)" 41
	assert_lacks "$(task_file 1)" /done/
}
