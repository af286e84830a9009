load ../support/common
load ../support/engine

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

# Its agent leaves half.txt and pauses; given that file, it finishes.
start_half_done() {
	new_workspace
	share_folder
	script_agent fixer <<<'if [ -e half.txt ]; then echo 42 >answer.txt; else touch half.txt; "$SHARED/pause" turn; fi'
	start dacli work "Fix the answer" --verify ./check.sh
	await_pause turn
}

# fix_killed_after PATTERN: dacli is killed as soon as a git whose arguments match has ended.
fix_killed_after() {
	stand_in git <<-END
		case "\$*" in $1) $(type -P git) "\$@"; kill -KILL \$PPID; exit ;; esac
		exec $(type -P git) "\$@"
	END
	run -137 fix
	[[ ! -e .git/MERGE_HEAD ]]
	rm "$BATS_TEST_TMPDIR/bin/git"
	hash -r
	wait_until test ! -e .git/refs/heads/main.lock -a ! -e .git/HEAD.lock
}

assert_landed_once() {
	assert_landed
	assert_equal "$(git log --format=%s | grep -c 'Fix the answer')" 1
	assert_equal "$(grep -c 'is merged into main' "$(task_file 1)")" 1
	assert_equal "$(git status --porcelain)" ""
}

@test "Ctrl-C in a turn keeps the work, and the next command resumes it" {
	start_half_done

	kill -INT "$PID"
	finish 130

	assert_contains "$output" "branch dacli/001-fix-the-answer"
	assert_equal "$(git diff --name-only main dacli/001-fix-the-answer)" half.txt
	assert_equal "$(task_field 1 status)" open
	follow_next 0
	assert_landed_once
}

@test "Ctrl-C in a check keeps the work, and the same command lands it with no agent" {
	new_fixable_workspace
	share_folder
	command=(dacli work "Fix the answer" --verify '"$SHARED/pause" check; ./check.sh')
	start "${command[@]}"
	await_pause check

	kill -INT "$PID"
	finish 130

	assert_not_landed
	resume check
	run -0 "${command[@]}"
	assert_landed_once
	assert_equal "$(run_count)" 1
}

@test "SIGTERM stops the backlog before its next task" {
	new_workspace
	share_folder
	script_agent slow <<<'"$SHARED/pause" turn'
	dacli task add Apples --verify true
	dacli task add Bread --verify true
	start dacli work
	await_pause turn

	kill -TERM "$PID"
	finish 130

	assert_equal "$(task_field 1 status) $(task_field 2 status) $(run_count)" "open open 1"
}

@test "after kill -9 in a turn, the backlog saves the work and resumes it" {
	start_half_done

	kill -KILL "$PID"
	finish 137
	run -0 dacli work

	assert_contains "$output" "saved the work of the interrupted run"
	assert_landed_once
	assert_equal "$(git ls-files half.txt)" half.txt
}

@test "after kill -9 between updating the files and moving trunk, a rerun lands once" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; touch new.txt'
	fix_killed_after '*"read-tree -m"*'
	assert_not_landed

	run -0 dacli work

	assert_landed_once
	assert_equal "$(run_count)" 1
}

@test "after kill -9 between moving trunk and closing, a rerun closes the task once" {
	new_fixable_workspace
	fix_killed_after '*"dacli: land"*'
	assert_equal "$(git show main:answer.txt) $(task_field 1 status)" "42 active"

	run -0 dacli work

	assert_landed_once
	assert_equal "$(run_count)" 1
}

@test "closing a landing that was cut short keeps a branch that has gained work" {
	new_fixable_workspace
	fix_killed_after '*"dacli: land"*'
	dacli status
	git switch -q dacli/001-fix-the-answer
	commit_file more.txt more
	git switch -q main

	run -0 dacli work

	assert_equal "$(task_field 1 status) $(git show dacli/001-fix-the-answer:more.txt)" "done more"
}

@test "putting the checkout back after a kill spares a later edit, and the locks of other gits" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; echo new | tee new.txt >edited.txt'
	fix_killed_after '*read-tree\ -m*'
	echo mine >edited.txt
	git rev-parse main >.git/refs/heads/main.lock

	wait_until eval 'dacli status && test ! -e .git/index.lock'

	assert_equal "$(git status --porcelain)" "?? edited.txt"
	assert_equal "$(cat edited.txt)" mine
	rm .git/refs/heads/main.lock edited.txt
	touch .git/index.lock
	run -3 fix
	assert_contains "$output" "another git"
	rm .git/index.lock
	fix
	assert_landed_once
}
