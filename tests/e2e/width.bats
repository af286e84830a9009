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

is_done() {
	[[ $(task_field "$1" status) == "done" ]]
}

@test "a free seat takes the next task at once, and a dependant starts from its dependency" {
	chore '$SHARED/pause slow; touch slow'
	chore 'touch second'
	chore 'cp second third' --depends-on 2
	chore '$SHARED/pause fourth; touch fourth' --depends-on 3
	chore 'touch fifth' --depends-on 3

	start dacli work --width 2
	await_pause slow
	await_pause fourth

	is_done 3
	assert_equal "$(task_field 5 status)" open
	resume fourth
	wait_until is_done 5
	resume slow
	finish 0
	assert_equal "$(git ls-files third slow fifth | xargs)" "fifth slow third"
	assert_contains "$output" "[002-touch-second] turn 1/3: obedient started"
}

@test "tasks whose claims overlap take turns, while others pass them" {
	chore '$SHARED/pause first; echo one >>answer.txt' --claim answer.txt
	chore 'echo two >>answer.txt' --claim ./answer.txt
	chore 'touch other' --claim other

	start dacli work --width 3
	wait_until is_done 3
	assert_equal "$(task_field 2 status)" open
	resume first

	finish 0
	assert_equal "$(xargs <answer.txt)" "41 one two"
	assert_equal "$(run_count)" 3
}

@test "a role's limit narrows the width, and named tasks wait for their dependencies" {
	dacli role add solo --grant rw --wip 1
	for n in 1 2; do
		chore "mkdir \$SHARED/busy && touch file$n && rmdir \$SHARED/busy"
	done
	chore 'cp file1 file3' --depends-on 1

	run -0 dacli work --width 3 --role solo --task 3,2,1,1

	assert_equal "$(echo file*)" "file1 file2 file3"
	assert_equal "$(run_count)" 3
	run -2 dacli work --width 257
}

@test "Ctrl-C and kill -9 leave no process and lose no work, and a rerun lands each task once" {
	for n in 1 2 3; do
		chore "echo turn >>file$n; [ -e \$SHARED/calm ] || \$SHARED/pause $n\$(wc -l <file$n)"
	done

	start dacli work --width 3
	for n in 1 2 3; do await_pause "${n}1"; done
	kill -TERM "$PID"
	finish 130
	assert_equal "$(grep -c ': interrupted$' <<<"$output")" 3

	start dacli work --width 3
	for n in 1 2 3; do await_pause "${n}2"; done
	kill -KILL "$PID"
	finish 137
	wait_until eval '! pgrep -f "$SHARED/pause" >/dev/null'

	touch "$SHARED/calm"
	run -0 dacli work --width 3
	assert_equal "$(cat file1 file2 file3 | wc -l)" 9
	assert_equal "$(git log --format=%s | grep -c '^echo turn')" 3
}

@test "an interruption during a batch's check keeps every branch, for a rerun to land" {
	commit_file check.sh '#!/bin/sh' '$SHARED/pause check'
	finished_branches 3

	start dacli work --width 3
	await_pause check
	kill -TERM "$PID"
	finish 130

	assert_equal "$(count_in open) $(task_branches | wc -l)" "3 3"
	resume check
	run -0 dacli work
	assert_equal "$(count_in "done") $(run_count)" "3 0"
}

@test "when the lane that serves the merge queue is killed, the rest of its batch still lands" {
	commit_file check.sh '#!/bin/sh' '$SHARED/pause check'
	finished_branches 3
	start dacli work --width 3
	await_pause check

	for lane in $(pgrep -P "$PID"); do
		! pgrep -P "$lane" -x 'bwrap|dacli' >/dev/null || server=$lane
	done
	kill -KILL "$server" # only now, since the next lane takes its place at once
	resume check

	finish 1
	assert_contains "$output" "its supervisor died"
	assert_equal "$(count_in "done")" 2
}

@test "a task's turns outlast the command, a cut one is not counted, and a person resets them" {
	chore 'touch bad; echo >>$SHARED/n; [ $(wc -l <$SHARED/n) != 3 ] || $SHARED/pause third'
	start dacli work
	await_pause third
	kill -TERM "$PID"
	finish 130

	run -1 dacli work

	assert_contains "$output" "turn 3/3"
	assert_contains "$output" "failed: after 3 turns"
	assert_equal "$(run_count) $(task_field 1 status)" "4 blocked"
	dacli task unblock 1
	run -1 dacli work --max-turns 1
	assert_equal "$(run_count)" 5
}

@test "a loop says when the claim of another run is all that holds its tasks back" {
	chore '$SHARED/pause outside'
	chore 'touch mine' --claim mine
	start dacli spawn --task 1 --grant rw --claim .
	await_pause outside

	run -0 dacli loop

	assert_contains "$output" "halted: the ready tasks wait for other runs"
	resume outside
	finish 0
}
