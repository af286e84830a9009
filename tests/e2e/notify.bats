load ../support/common
load ../support/engine
load ../support/parallel

setup() {
	common_setup
	new_parallel_workspace
}

teardown() {
	engine_teardown
}

@test "notify hears of a landing, a failure and a held change, and a title stays text" {
	commit_file tell.sh '#!/bin/sh' 'cat >"$SHARED/$DACLI_EVENT"' \
		'echo "$DACLI_TITLE" >"$SHARED/$DACLI_EVENT.title"'
	dacli project show core --notify ./tell.sh
	chore 'touch good # $(touch pwned)'
	chore 'touch bad'
	chore 'echo true >>tell.sh'

	run -1 dacli work --width 3 --max-turns 1

	assert_equal "$(<"$SHARED/landed.title")" 'touch good # $(touch pwned)'
	[[ ! -e pwned ]]
	assert_equal "$(jq -r .commit "$SHARED/landed")" "$(git rev-parse main)"
	assert_equal "$(jq -r .task "$SHARED/failed")" 002-touch-bad
	assert_equal "$(jq -r .next "$SHARED/needs-you")" "dacli approve core/003"
	rm "$SHARED/failed"
	run -1 dacli merge --task 2
	assert_equal "$(jq -r .outcome "$SHARED/failed")" failed
	dacli approve 3
	assert_equal "$(<"$SHARED/landed.title")" 'echo true >>tell.sh'
}

@test "the notify command's script is protected, however it is spelt" {
	commit_file bin/tell '#!/bin/sh' 'exit'
	ln -s "$REPO" ~/link
	chore 'echo true >>bin/tell'

	for command in "$REPO/bin/tell" 'sh ~/link/bin/tell' 'cd bin && ./tell' '"$PWD"/bin/tell'; do
		dacli project show core --notify "$command"
		run -3 dacli work --task 1
		assert_contains "$output" "it changes the protected bin/tell"
	done
}

@test "a notify command that waits, fails or hangs holds up no landing" {
	dacli project show core --notify '$SHARED/pause told; echo broken >&2; exit 7'
	chore 'touch first'
	chore 'touch second' --depends-on 1

	start dacli work
	wait_until test -e second
	resume told
	finish 0
	assert_contains "$output" "notify command failed for 001-touch-first: it exited with status 7: broken"

	dacli config notify_timeout 1
	dacli project show core --notify 'sleep 600'
	run -0 dacli work 'touch third'
	assert_contains "$output" "notify command failed for 003-touch-third"
}

@test "an agent can only propose a notify command" {
	chore 'dacli project show core --notify true; touch done'

	dacli work

	run -1 grep notify .dacli/projects/core/project.md
	grep -rq -e --notify .dacli/events
}
