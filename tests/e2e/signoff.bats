load ../support/common
load ../support/workspace
load ../support/engine
load ../support/parallel

setup() {
	common_setup
	new_parallel_workspace
	dacli config default_runtime obedient >/dev/null
}

teardown() {
	engine_teardown
}

# critic NAME [RUNTIME FLAG]... <BODY: a reviewer whose script ends with `approve` or `object TITLE`.
critic() {
	{
		cat <<-'EOF'
			cat >~/brief
			say() { grep ^DACLI_REVIEW_RESULT ~/brief | sed "s/SUMMARY/Read it/; $1"; }
			approve() { say s/VERDICT/approve/; }
			object() { say "s/VERDICT/request-changes/; s/\[\]/[{\"severity\":\"major\",\"title\":\"$1\"}]/"; }
		EOF
		cat
	} | script_agent "$@"
}

@test "a request for changes is a correction, and the evidence names who approved which tree" {
	critic picky <<-'EOF'
		grep -q "git diff $(git rev-parse HEAD^) HEAD" ~/brief || exit
		[ -e tests ] || { dacli task check --n 1; object "No tests"; exit; }
		dacli task check --n 2
		approve
	EOF
	chore 'touch code; ! grep -q "^> major: No test[s]" ~/brief || touch tests' \
		--accept "It is tidy" --accept "It is tested"

	run -1 dacli work --task 1 --review picky --max-turns 2

	assert_contains "$output" "the reviewer (picky) requests changes"
	assert_contains "$output" "nobody has attested criterion 1 (It is tidy)"

	dacli task check 1 --n 1 --verify true
	run -0 dacli work --task 1

	prints 4 run_count
	approval=$(json '.[0] | "\(.child) \(.id)"' runs list)
	assert_equal "$(evidence 'select(.reviewer) | "\(.reviewer) \(.review_run) \(.tree)"')" \
		"$approval $(git rev-parse 'main^{tree}')"
	grep -q "criterion 2 attested by ${approval% *}" "$(task_file 1)"
}

@test "a loop's stop file holds a reviewer back, and an approved change is still reviewed" {
	critic content <<<approve
	chore '$SHARED/pause one; echo true >>check.sh'
	chore '$SHARED/pause two; touch code' --claim code
	start dacli loop --review content
	await_pause one && await_pause two
	touch .dacli/STOP
	resume one && resume two
	finish 0
	assert_equal "$(run_count) $(count_in "done")" "2 0"

	run -3 dacli work --task 1
	follow_next 0

	assert_equal "$(evidence 'select(.reviewer) | .tree')" "$(git rev-parse 'main^{tree}')"
}

@test "a reviewer with no verdict approves nothing and costs no turn, until the owner waives it" {
	critic vague <<<'say s/VERDICT/inconclusive/'
	critic crashing <<<'approve; exit 1'
	chore 'touch code'

	run -3 dacli work --review vague
	assert_contains "$output" "has no review: the reviewer (vague) was inconclusive"
	run -3 dacli work --task 1 --review crashing --no-land
	follow_next 3
	run -3 dacli work --review none
	prints '["crashing","crashing","vague","obedient"]' json 'map(.runtime)' runs list
	run -3 dacli merge --task 1 --allow-unverified
	assert_contains "$output" "no review"
	assert_lacks "$output" "will not help"
	exits 3 "no review" dacli ship --tasks 1
	[ ! -e code ]

	run -0 dacli work --task 1 --review none
	grep -q "review waived by a-root" "$(task_file 1)"
}

@test "an approval is of one tree, and a batch is reviewed a branch at a time" {
	critic content <<<approve
	finished_branches 3
	dacli work --task 1 --review content --no-land
	dacli work --task 2 --review content --no-land
	dacli work --task 1
	prints 2 run_count

	prints '[1,1]' json '[.tasks[].runs | length]' work --task 2 --task 3 --review content --width 2

	for tree in $(git log -3 --format=%T); do
		grep -rq "\"tree\":\"$tree\",\"reviewer\"" .dacli/projects
	done
}

@test "an interrupted review is held again, and so is one during which trunk moved" {
	critic slow <<<'until [ -e "$SHARED/go" ]; do sleep 0.02; done; approve'
	chore 'touch code'
	start dacli work --review slow
	wait_until prints 2 run_count
	kill "$PID"
	finish 130
	start dacli work
	wait_until prints 3 run_count

	commit_file other "A person's work"
	touch "$SHARED/go"
	finish 0

	prints '["slow","slow","slow","obedient"]' json 'map(.runtime)' runs list
	assert_equal "$(evidence 'select(.reviewer) | .tree' | tail -1)" "$(git rev-parse 'main^{tree}')"
}

@test "another vendor is preferred, the author's own is announced, and a bad name is refused" {
	critic akin --harness obedient.sh <<<approve
	critic stranger <<<approve
	dacli role add judge --runtime akin --fallback stranger >/dev/null
	chore 'touch one' && chore 'touch two' && chore 'touch three'

	run -4 dacli work "touch four" --review nobody
	assert_contains "$output" "reviewer nobody"
	prints 3 count_in open

	run -0 dacli work --task 1 --review auto
	assert_contains "$output" "review: stranger started"
	run -0 dacli work --task 2 --review judge
	assert_contains "$output" "review: stranger started as a-judge-"
	assert_lacks "$output" "blind spots"
	run -0 dacli work --task 3 --review akin
	assert_contains "$output" "blind spots"
}
