load ../support/common
load ../support/engine

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

# start_paused_fix [THEN]: starts a fix whose agent has read its brief and made its edit.
start_paused_fix() {
	share_folder
	script_agent fixer <<<"cat >\"\$SHARED/brief\"; ${1:-echo 42 >answer.txt}; \"\$SHARED/pause\" turn"
	start dacli work "Fix the answer" --verify ./check.sh "${@:2}"
	await_pause turn
}

# assert_waits TEXT: the fix is verified and waiting, says TEXT, and has touched none of the files.
assert_waits() {
	local before

	snapshot() {
		git status --porcelain --ignored
		git diff HEAD
		git ls-files -s
	}
	before=$(snapshot)
	run -3 fix
	assert_contains "$output" "001-fix-the-answer: waiting"
	assert_contains "$output" "$1"
	assert_contains "$output" "branch dacli/001-fix-the-answer"
	assert_equal "$(snapshot)" "$before"
	assert_not_landed
}

@test "files that the operator edits and adds during a run are untouched" {
	new_workspace
	commit_file notes.txt old
	start_paused_fix
	echo edited >notes.txt
	echo staged >staged.txt
	git add staged.txt
	echo new >new.txt
	resume turn

	finish 0

	assert_landed
	assert_equal "$(cat notes.txt staged.txt new.txt answer.txt | xargs)" "edited staged new 42"
	assert_equal "$(git status --porcelain)" $' M notes.txt\nA  staged.txt\n?? new.txt'
	assert_equal "$(git show --name-only --format=)" answer.txt
	assert_equal "$(git stash list)" ""
}

@test "a commit to trunk during a turn is kept, and is part of what is checked" {
	new_workspace
	start_paused_fix
	commit_file other.txt other
	moved=$(git rev-parse main)
	resume turn

	finish 0

	assert_landed
	assert_equal "$(git log -1 --format=%P)" "$moved"
	assert_equal "$(evidence .tree)" "$(git rev-parse 'main^{tree}')"
}

@test "a commit to trunk during a check means another check, which can fail" {
	new_fixable_workspace
	share_folder
	start dacli work "Fix the answer" --verify '"$SHARED/pause" check; test ! -e poison' --max-turns 1
	await_pause check
	commit_file poison x
	resume check

	finish 1

	assert_contains "$output" "main moved during the check"
	assert_not_landed
	git rm -q poison
	git commit -qm Cure
	follow_next 0
	assert_landed
}

@test "a conflict goes back to the agent with trunk merged in, even after its last turn" {
	new_workspace
	start_paused_fix 'cp answer.txt "$SHARED/seen"; echo 42 >answer.txt' --max-turns 1
	commit_file answer.txt 43
	resume turn

	finish 0

	assert_landed
	assert_contains "$(cat "$SHARED/brief")" "conflicts with main in answer.txt"
	assert_equal "$(grep -x '4.' "$SHARED/seen" | xargs)" "43 42"
}

@test "a turn that meets a conflict which landed after it began is not counted, up to ten times" {
	new_workspace
	share_folder
	script_agent fixer <<<'echo 42 >answer.txt; echo >>"$SHARED/n"; "$SHARED/pause" $(wc -l <"$SHARED/n")'
	start dacli work "Fix the answer" --verify ./check.sh --max-turns 1
	for turn in {1..11}; do
		await_pause "$turn"
		commit_file answer.txt "5$turn"
		resume "$turn"
	done
	resume 12

	finish 1

	assert_contains "$output" "after 1 turn, it conflicts with main in answer.txt"
	assert_equal "$(run_count)" 11
}

@test "a conflict that arises during a failing check is named along with the failure" {
	new_workspace
	share_folder
	script_agent fixer <<<'cat >"$SHARED/brief"; if [ -e tried ]; then echo 42; else echo 40; fi >answer.txt; touch tried'
	start dacli work "Fix the answer" --verify '"$SHARED/pause" check; ./check.sh'
	await_pause check
	commit_file answer.txt 43
	resume check

	finish 0

	assert_contains "$(cat "$SHARED/brief")" "the answer is 40"
	assert_contains "$(cat "$SHARED/brief")" "conflicts with main in answer.txt"
}

@test "conflict markers never land, even when the check passes" {
	new_workspace
	commit_file .gitattributes 'short.txt conflict-marker-size=3'
	script_agent lazy <<<'grep -q "<<<" answer.txt || echo 42 | tee short.txt >answer.txt'
	run -0 dacli work "Fix the answer" --verify true --no-land
	commit_file answer.txt 43
	commit_file short.txt 43

	follow_next 1

	assert_contains "$output" "after 3 turns, it leaves conflict markers in answer.txt, short.txt"
	assert_equal "$(git show main:answer.txt)" 43
}

@test "an edited or staged file in the way keeps the task waiting, until it is gone" {
	new_fixable_workspace
	echo mine >answer.txt
	assert_waits answer.txt
	git add answer.txt
	assert_waits answer.txt

	git reset -q --hard
	run -0 dacli work

	assert_landed
	assert_equal "$(run_count)" 1
}

@test "an edit that git was told to overlook is in the way too" {
	new_fixable_workspace
	git update-index --assume-unchanged answer.txt
	echo mine >answer.txt

	assert_waits answer.txt

	assert_equal "$(cat answer.txt)" mine
}

@test "an untracked or ignored file in the way is never overwritten" {
	new_workspace
	commit_file .gitignore .dacli/ local
	script_agent fixer <<<'echo 42 >answer.txt; echo .dacli/ >.gitignore; mkdir -p local/etc; echo theirs | tee new >local/etc/conf'

	echo mine >new
	assert_waits "(new)"
	mv new local
	assert_waits "(local)"
	mkdir -p ../elsewhere/etc
	mv local ../elsewhere/mine
	ln -s ../elsewhere local
	assert_waits "(local)"

	assert_equal "$(cat local/mine)" mine
	rm local
	follow_next 0
	assert_landed
}

@test "a merge or a rebase in progress keeps the task waiting" {
	new_fixable_workspace
	git switch -qc side
	commit_file notes.txt side
	git switch -q main
	commit_file notes.txt main

	run -1 git merge side
	assert_waits "a merge is in progress on main"
	git merge --abort
	run -1 git rebase side
	assert_waits "a rebase is in progress on main"
	git rebase --abort

	follow_next 0
	assert_landed
}

@test "trunk need not be checked out" {
	for trunk in main develop; do
		new_fixable_workspace "$trunk" "$trunk"
		git switch -qc feature
		echo mine >answer.txt

		run -0 fix

		assert_landed "$trunk"
		assert_equal "$(git show feature:answer.txt) $(cat answer.txt)" "41 mine"
	done
}

@test "a task's own branch is never taken for trunk" {
	new_fixable_workspace repo release
	run -0 fix --no-land
	git switch -q dacli/001-fix-the-answer

	follow_next 4

	assert_contains "$output" "check out the branch to land on"
	assert_equal "$(run_count)" 1
}

@test "an agent's change never reaches your checkout by way of its task's branch" {
	new_workspace
	share_folder
	script_agent fixer <<<'echo 42 >answer.txt; "$SHARED/pause" turn'
	dacli task add "Fix the answer" --verify ./check.sh
	start dacli work --task 1
	await_pause turn
	git switch -qc dacli/001-fix-the-answer
	resume turn

	finish 1

	assert_equal "$(cat answer.txt) $(git show "refs/dacli/runs/$(last_run):answer.txt")" "41 42"
	for flag in --dry-run --attempts=1 --attempts=2; do
		run -3 dacli work --task 1 "$flag"
		assert_contains "$output" "is checked out in $REPO, where no unchecked change may go"
	done
	assert_equal "$(run_count) $(cat answer.txt)" "1 41"
	git switch -q main
	dacli work --task 1
	assert_landed
}

@test "trunk's files follow in a worktree made by hand, from which work can be run" {
	new_fixable_workspace
	git switch -qc feature
	git worktree add -q "../by hand" main
	cd "../by hand"

	run -0 fix

	assert_landed
	assert_equal "$(cat answer.txt) $(cat "$REPO/answer.txt")" "42 41"
	assert_equal "$(git status --porcelain --ignored)" ""
}

@test "a fix committed by hand in a worktree of the task's branch lands, and the worktree stays" {
	new_workspace
	script_agent wrong <<<'echo 40 >answer.txt'
	run -1 fix --max-turns 1
	git worktree add -q ../review dacli/001-fix-the-answer
	(cd ../review && commit_file answer.txt 42 && echo mine >scratch)

	follow_next 0

	assert_equal "$(git show main:answer.txt) $(run_count)" "42 1"
	assert_equal "$(git -C ../review status --porcelain)" "?? scratch"
}

@test "a branch that the operator merged by hand costs no more turns" {
	new_fixable_workspace
	run -0 fix --no-land
	git merge -q dacli/001-fix-the-answer

	follow_next 0

	assert_contains "$output" "trunk already had its work"
	assert_equal "$(run_count)" 1
	assert_landed
}

@test "a commit by hand outside the claim does not land" {
	new_fixable_workspace
	run -0 fix --no-land --claim answer.txt
	git switch -q dacli/001-fix-the-answer
	commit_file stray.txt x
	git switch -q main

	run -1 dacli work --task 1 --max-turns 1

	assert_contains "$output" "stray.txt (outside the claim)"
	assert_not_landed
}

@test "the repository's hooks and monitor never run" {
	new_fixable_workspace
	for hook in pre-commit commit-msg post-commit post-checkout post-merge post-index-change \
		reference-transaction monitor; do
		printf '#!/bin/sh\ntouch "%s/ran"\nexit 1\n' "$BATS_TEST_TMPDIR" >".git/hooks/$hook"
		chmod +x ".git/hooks/$hook"
	done
	git config core.fsmonitor "$REPO/.git/hooks/monitor"

	run -0 fix

	[[ ! -e $BATS_TEST_TMPDIR/ran ]]
	assert_landed
}

@test "in a shallow clone, trunk is origin's default branch, and nothing is pushed" {
	new_repo origin release
	commit_file notes.txt x
	git clone -q --depth 1 "file://$REPO" ../clone
	cd ../clone
	git switch -qc main
	stand_in claude <<<'git log >/dev/null && echo 42 >answer.txt'

	run -0 fix

	assert_landed release
	assert_equal "$(git show main:answer.txt) $(git -C "$REPO" show release:answer.txt)" "41 41"
}

@test "a SHA-256 repository works" {
	GIT_DEFAULT_HASH=sha256 new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; git commit -qam Fix || rm answer.txt'

	run -0 fix

	assert_landed
	assert_equal "$(git rev-parse --show-object-format)" sha256
}

@test "a conflict between an edit and a deletion is the agent's to settle" {
	new_workspace
	commit_file notes.txt old
	start_paused_fix 'echo 42 >answer.txt; echo new >notes.txt'
	git rm -q notes.txt
	git commit -qm "Drop the notes"
	resume turn

	finish 0

	assert_contains "$(cat "$SHARED/brief")" "conflicts with main in notes.txt"
	assert_equal "$(git show main:notes.txt) $(run_count)" "new 2"
}

@test "a task that is closed by hand during its run stays closed" {
	new_workspace
	start_paused_fix
	dacli task check 1 --all --verify true
	dacli task "done" 1
	resume turn

	finish 0

	assert_landed
}

@test "a commit that the operator drops from trunk during a turn does not come back" {
	new_workspace
	commit_file secret.txt secret
	start_paused_fix
	git reset -q --hard HEAD~
	resume turn

	finish 0

	assert_landed
	assert_equal "$(git show --name-only --format=)" answer.txt
}

@test "an amended trunk stays as amended, through a conflict and its correction" {
	new_workspace
	commit_file secret.txt secret
	start_paused_fix
	echo 43 | tee answer.txt >secret.txt
	git commit -qa --amend --no-edit
	resume turn

	finish 0

	assert_landed
	assert_contains "$(cat "$SHARED/brief")" "conflicts with main in answer.txt"
	assert_equal "$(git show main:secret.txt)" 43
	assert_equal "$(run_count)" 2
}

@test "a branch that was merged by hand and taken back still lands whole" {
	new_fixable_workspace
	run -0 fix --no-land
	git merge -q --ff-only "$(task_branches)"
	git reset -q --hard HEAD~
	git switch -q "$(task_branches)"
	commit_file more.txt more
	git switch -q main

	run -0 dacli work --task 1

	assert_equal "$(git show --name-only --format= | xargs)" "answer.txt more.txt"
}

@test "work lands on a trunk that moved and has no reflog" {
	new_fixable_workspace
	run -0 fix --no-land
	commit_file other.txt other
	git reflog expire --expire=all --all

	run -0 dacli work --task 1

	assert_landed
	assert_equal "$(git show --name-only --format=)" answer.txt
}
