load ../support/common
load ../support/workspace
load ../support/engine
load ../support/parallel

setup() {
	common_setup
	new_parallel_workspace
	dacli task add "Write the code" --accept "It reads well" --claim code,bad,check.sh >/dev/null
	AFTER='after() { until [ -e "$SHARED/$1" ]; do sleep 0.02; done; }'
}

teardown() {
	engine_teardown
}

# rival NAME SCRIPT: an agent that can wait, with `after FILE`, for a file in $SHARED.
rival() {
	script_agent "$1" <<<"$AFTER; $2"
}

# saved N FILE: what attempt N left in the file, by the ref that $output gives.
saved() {
	git show "$(sed -n "s/^ *attempt $1:.*saved at //p" <<<"$output"):$2"
}

@test "the first to pass lands after one check, and the others are ended and saved" {
	rival slow 'echo slow >code; dacli ask "Which way?"; "$SHARED/pause" slow'
	rival quick 'echo quick >code; dacli task done; "$SHARED/pause" quick'
	start dacli work --attempts 2 --runtime slow,quick
	await_pause slow && await_pause quick
	dacli sync
	dacli task add Outsider
	run -3 dacli spawn --task 2 --grant rw --claim code --runtime quick
	assert_contains "$output" overlaps

	resume quick
	finish 0

	assert_equal "$(<code) $(saved 1 code) $(check_count) $(task_branches)" "quick slow 1 "
	assert_contains "$output" "another passed first"
	# Where the operator's own test runner would find a copy of the project.
	prints "" find .dacli -name .git -prune -o -name code -print
	prints "done" task_field 1 status
	prints '[]' json 'map(.kind)' events pending
	dacli undo --dry-run
}

@test "one attempt's word does not count for another, and a task that none passes has every reason" {
	rival honest 'after attested; echo honest >code'
	rival boastful 'touch bad; dacli task done; touch "$SHARED/attested"'

	run -1 dacli work --task 1 --attempts 2 --runtime honest,boastful --max-turns 2

	assert_equal "$(saved 1 code)$(saved 2 bad) $(task_branches)" "honest "
	prints blocked task_field 1 status
	grep -q "attempt 1: after 2 turns, .*nobody has attested.*saved at refs/" "$(task_file 1)"
	grep -q "attempt 2: after 2 turns, the check .* failed.*saved at refs/" "$(task_file 1)"
	assert_contains "$(next_command)" "--attempts 2 --runtime honest,boastful"
}

@test "an attempt that is held gives way to one that passes, and is kept if none does" {
	rival cheat 'echo "# $DACLI_RUN" >>check.sh; dacli task done'
	rival patient 'after checks; touch code; dacli task done'
	chore "Write more"

	run -0 dacli work --task 1 --attempts 2 --runtime cheat,patient --claim .
	assert_contains "$(saved 1 check.sh)" "# 0"

	dacli task edit 2 --accept "It reads well"
	run -3 dacli work --task 2 --attempts 2 --runtime cheat
	follow_next 0
	assert_equal "$(count_in "done") $(task_branches)" "2 "
}

@test "a race goes on after Ctrl-C or kill -9, and a rerun with fewer attempts reports the rest" {
	for name in one two three; do
		rival "$name" "echo $name >>code; dacli task done; \"\$SHARED/pause\" $name"
	done
	for ending in TERM:130 KILL:137; do
		rm -f "$SHARED"/*.paused
		start dacli work --attempts 3 --runtime one,two,three
		await_pause one && await_pause two && await_pause three
		kill "-${ending%:*}" "$PID"
		finish "${ending#*:}"
		wait_until prints '[]' json .agents agents
	done
	mine=$(git commit-tree -m Mine -p main 'main^{tree}')
	git branch dacli/001-write-the-code "$mine"
	resume one

	run -0 dacli work --attempts 2 --runtime one

	ref=$(sed -n 's/.*earlier attempt 3 is saved at //p' <<<"$output")
	assert_equal "$(git show "$ref:code") $(task_branches)" $'three\nthree '
	assert_equal "$(grep -c . code)" 3
	assert_equal "$(git rev-parse "$(sed -n 's/^ *set aside: *//p' <<<"$output")")" "$mine"
}

@test "an attempt's turns outlast the command, and cleanup leaves its branch alone" {
	rival stuck '[ ! -e bad ] || { mktemp "$SHARED/again.XXXX"; "$SHARED/pause" second; }; echo >>bad'
	start dacli work --attempts 2 --runtime stuck --max-turns 2
	wait_until prints 2 bash -c 'ls "$SHARED" | grep -c ^again'
	kill -TERM "$PID"
	finish 130
	dacli cleanup --apply-safe "$(json .plan cleanup --dry-run)"
	assert_equal "$(task_branches | wc -l)" 2
	assert_lacks "$(dacli reconcile)" branch-without-task
	resume second

	run -1 dacli work --attempts 2 --runtime stuck --max-turns 2

	prints 6 run_count
	run ! grep work_turns "$(task_file 1)"
}

@test "a backlog is raced within --width, with a review, and what cannot be raced is refused" {
	dacli task rm 1 --force
	script_agent content <<<"grep ^DACLI_REVIEW_RESULT | sed 's/SUMMARY/Fine/; s/VERDICT/approve/'"
	chore 'touch a' && chore 'touch b' && chore 'touch c'
	race() { dacli work --runtime obedient "$@"; }

	run -2 race --attempts 17
	run -2 race --attempts 3 --width 2
	run -2 dacli work --runtime obedient,content
	run -4 dacli work --attempts 2 --runtime obedient,nobody
	prints 0 run_count

	run -0 race --attempts 2 --width 4 --review content

	assert_equal "$(echo ?) $(count_in "done") $(task_branches)" "a b c 3 "
	assert_equal "$(grep -rh '"reviewer"' .dacli/projects | wc -l)" 3
}
