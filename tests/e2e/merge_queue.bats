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

@test "sixteen good branches cost one run of the check, and land as a commit each" {
	finished_branches 16
	before=$(git rev-parse main)

	run -0 dacli work

	assert_equal "$(check_count)" 1
	assert_equal "$(count_in "done")" 16
	assert_equal "$(git rev-list --count "$before..main")" 16
	assert_equal "$(git rev-parse 'main@{1}')" "$before"
	assert_equal "$(evidence .commit_sha)" "$(git rev-parse main)"
	assert_equal "$(task_branches)$(git status --porcelain)" ""
	assert_contains "$output" "16 of 16 landed"
}

@test "one bad branch in sixteen is found by bisection and goes back to its agent" {
	finished_branches 16 7

	run -0 dacli work --width 4 --json

	(($(check_count) <= 7)) || fail "$(check_count) runs of the check"
	assert_equal "$(count_in "done")" 16
	assert_equal "$(run_count)" 1
	assert_contains "$(dacli runs show "$(last_run)")" 'the check `./check.sh` failed'
	assert_equal "$(echo mended*)" mended7
	assert_never_red
}

@test "of two branches that pass alone and fail together, the second goes back to its agent" {
	commit_file check.sh '#!/bin/sh' '! { [ -e left ] && [ -e right ]; }'
	chore 'touch left'
	chore 'if [ -e left ]; then mv right centre; else touch right; fi'
	dacli spawn --task 1 --grant rw --claim .
	dacli spawn --task 2 --grant rw --claim .

	run -0 dacli work --width 2

	assert_equal "$(git ls-files left centre right | xargs)" "centre left"
	assert_equal "$(git log --format=%s -- right)" ""
}

@test "a branch waits if one that it depends on, in the same batch, falls short" {
	finished_branches 6 1
	dacli task depend 2 --add 1
	dacli task depend 3 --add 1:SS
	dacli task depend 4 --add 2
	dacli task depend 6 --add 5
	outcomes() {
		dacli integrate --tasks "$@" --json | jq -r '[.tasks[].outcome] | join(" ")'
	}

	assert_equal "$(outcomes 1,2,3,4,5,6)" "failed waiting landed waiting landed landed"
	assert_equal "$(git ls-files 'file*' | xargs)" "file3 file5 file6"

	sed -i '/^owner:/a lands_by: pr' "$(task_file 2)"
	assert_equal "$(outcomes 2,4)" "refused waiting"
	assert_equal "$(outcomes 2,4 --dry-run)" "refused waiting"
	run -3 dacli integrate --tasks 2,4
	assert_contains "$output" "such as 002-"
}

@test "a batch that nobody ordered takes each task after those that it depends on, even in a later call" {
	finished_branches 4 0
	dacli task add Milestone
	sed -i '/^owner:/a task_kind: aggregate\naggregate_children: [3]' "$(task_file 5)"
	dacli task depend 1 --add 5
	dacli task depend 3 --add 2
	dacli task depend 4 --add 3
	for task in 1 2 3 4; do
		dacli accept "$task" --defer-landing --allow-unverified
	done
	commit_file file3/mine mine
	outcomes() {
		dacli "$@" --json | jq -r '[.tasks[] | .task[:3], .outcome] | join(" ")'
	}

	assert_equal "$(outcomes integrate)" "002 landed 003 conflict 001 waiting 004 waiting"
	assert_equal "$(outcomes integrate)" "001 waiting 004 waiting"
	assert_equal "$(outcomes ship --dry-run)" "001 waiting 004 waiting"
	assert_equal "$(outcomes integrate --tasks 4)" "004 landed"
	git rm -qr file3 && git commit -qm "Make way"
	dacli merge --task 3
	assert_equal "$(outcomes ship)" "001 landed"
}

@test "a fix for a red trunk lands" {
	commit_file bad ""
	chore 'rm bad'

	run -0 dacli work

	[[ ! -e bad ]]
}

@test "a conflict, a held change and an obstacle each stop only their own task" {
	chore 'echo one >answer.txt'
	chore 'echo two >answer.txt'
	chore 'echo "# a comment" >>check.sh'
	chore 'touch mine'
	chore 'touch free'
	for n in 1 2 3 4 5; do
		dacli spawn --task "$n" --grant rw --claim .
	done
	echo precious >mine

	run -3 --separate-stderr dacli work --json

	assert_equal "$(jq -r '.tasks | sort_by(.task) | map(.outcome) | join(" ")' <<<"$output")" \
		"landed landed needs-approval waiting landed"
	assert_equal "$(jq -c '.summary | [.taken, .landed, .need_you]' <<<"$output")" "[5,3,2]"
	assert_equal "$(cat answer.txt mine | xargs)" "two precious"
	assert_contains "$(dacli runs show "$(last_run)")" "it conflicts with main in answer.txt"
}

@test "a task's own check runs on the tree that lands, and only its task is turned away" {
	chore 'touch one' --verify 'test -e one'
	chore 'touch two' --verify 'test -e missing'
	chore 'touch three' --verify 'test -e three'
	for n in 1 2 3; do
		dacli spawn --task "$n" --grant rw --claim .
	done

	run -1 dacli work --max-turns 1

	assert_equal "$(git ls-files one two three | xargs)" "one three"
	assert_equal "$(task_field 2 status)" blocked
	assert_equal "$(evidence 'select(.command == "test -e one") | .failed_before')" true
}

@test "in a batch, a deleted failing test waits for approval and an added test lands" {
	commit_file tests/old.sh 'test ! -e change'
	commit_file check.sh '#!/bin/sh' 'for t in tests/*.sh; do sh "$t" || exit; done'
	chore 'rm tests/old.sh; touch change; echo true >tests/other.sh'
	chore 'echo true >tests/new.sh'
	dacli spawn --task 1 --grant rw --claim .
	dacli spawn --task 2 --grant rw --claim .

	run -3 dacli work

	assert_contains "$output" "needs-approval: it passes only with its own changes to tests/old.sh"
	assert_equal "$(git ls-files tests change | xargs)" "tests/new.sh tests/old.sh"
}

@test "undo takes one task out of a batch, whichever lane served the queue" {
	finished_branches 3
	dacli work --width 3

	for name in 002 001; do
		dacli undo "$(dacli history --json | jq "map(select(.command | contains(\": $name-\")))[0].op")"
	done

	assert_equal "$(echo file*) $(count_in "done") $(task_branches | wc -l)" "file3 1 2"
	assert_equal "$(evidence .command)" ""
	run -0 dacli work
	assert_equal "$(echo file*) $(run_count)" "file1 file2 file3 0"
}

@test "a check that passed when trunk last moved is not run again without the change" {
	own='echo >>"$SHARED/own"'
	dacli project show core --setup true
	chore 'touch one' --verify "$own"
	dacli work
	chore 'touch two' --verify "$own"
	dacli work
	assert_equal "$(wc -l <"$SHARED/own")" 3
	assert_contains "$(grep -F /own "$(task_file 2)")" '"failed_before":false'

	commit_file by-hand.txt ""
	chore 'touch three' --verify "$own"
	dacli work
	assert_equal "$(wc -l <"$SHARED/own")" 5
}

@test "a merge that fails for another reason is not blamed on git's version" {
	finished_branches 1
	commit_file other later
	git config merge.renames sometimes

	run -1 dacli work --task 1

	assert_contains "$output" "dacli: git merge-tree failed"
}
