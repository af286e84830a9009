load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_workspace
}

two_criteria() {
	dacli task add "Fix the answer" --accept "The cause is known" --accept "It is written up" "$@" >/dev/null
}

# prompt_of N: the prompt of the Nth run, from 1.
prompt_of() {
	cat ".dacli/runs/$(json ".[-$1].id" runs list)/brief.md"
}

@test "a reader's attestations close its task, and nothing lands" {
	two_criteria
	script_agent reader <<-'EOF'
		if grep -q "Unmet criteria"; then dacli task check --n 2; exit; fi
		dacli note add finding "It is one short" && dacli task check --n 1
	EOF
	trunk=$(git rev-parse main)

	prints '["accepted",false,2]' json '.tasks[0] | [.outcome, .landed, (.runs | length)]' supervise --task 1

	prints '["done",[true,true]]' json '[.status, [.acceptance[].done]]' task show 1
	assert_equal "$(git rev-parse main)" "$trunk"
	assert_equal "$(task_branches)" ""
	prints '["ro",1]' json '[.[0].grant, (map(.child) | unique | length)]' runs list
	assert_lacks "$(prompt_of 1)" "Unmet criteria"
	assert_equal "$(prompt_of 2 | sed -n '/^Unmet criteria/,$p')" $'Unmet criteria:\n\n> 2 (It is written up)'
	assert_equal "$(ls .dacli/projects/core/notes/findings)" it-is-one-short.md
	assert_contains "$(<"$(task_file 1)")" "criterion 2 attested by $(json '.[0].child' runs list)"
}

@test "turns run out as stalled, with a note at the third" {
	two_criteria
	script_agent idler <<<true

	exits 2 "--task is missing" dacli supervise
	run -1 dacli supervise 1

	assert_contains "$output" "turn 3/3: this task should be decomposed"
	assert_contains "$output" "stalled after 3 turns, nobody has attested criterion 1 (The cause is known)"
	assert_equal "$(next_command)" "dacli supervise --task core/001"
	assert_equal "$(run_count) $(task_field 1 status)" "3 blocked"
	assert_contains "$(<".dacli/runs/$(last_run)/invocation.txt")" "supervise_turn: 3/3"
	assert_contains "$(<".dacli/runs/$(last_run)/outcome.md")" $'\nturn 3: 2 unmet, elapsed '
	run -1 dacli supervise 1 --max-turns 1
	prints '[true]' json '[.needs[] | select(.kind == "question").text | contains("stalled after 1 turn,")]' watch
}

@test "an agent that exits 3 was refused, so it gets no further turn" {
	two_criteria --verify ./check.sh
	script_agent refused <<<'dacli approve 1'

	exits 3 "exited with status 3, a refusal" dacli supervise --task 1 --grant rw

	assert_equal "$(run_count) $(task_field 1 status)" "1 blocked"
	assert_contains "$(<".dacli/runs/$(last_run)/provider-outcome.txt")" "kind: policy_refusal"
}

@test "a writer lands only once the check passes and the criteria are attested" {
	two_criteria --verify ./check.sh
	script_agent writer <<-'EOF'
		case $(cat answer.txt) in
		41) echo 43 >answer.txt && dacli task claim 1 && dacli task check --n 1 ;;
		43) echo 42 >answer.txt ;;
		42) dacli task done ;;
		esac
	EOF

	prints '["landed",3]' json '.tasks[0] | [.outcome, (.runs | length)]' supervise --task 1 --grant rw

	assert_landed
	assert_contains "$(prompt_of 2)" $'the answer is 43\n\n\nUnmet criteria:\n\n> 2 (It is written up)'
	prints '["a-root",[true,true]]' json '[.owner, [.acceptance[].done]]' task show 1
}

@test "a writer's word does not close a task with an empty or failing change, even through sync" {
	two_criteria
	dacli task check 1 --all
	sed -i '1a verify: ./check.sh' .dacli/projects/core/project.md
	script_agent idler <<<'dacli task done'
	script_agent botcher <<<'echo 43 >answer.txt && dacli task done'

	run -1 dacli supervise --task 1 --grant rw --runtime idler --max-turns 2
	assert_contains "$output" "stalled after 2 turns, nothing changed"
	run -1 dacli supervise --task 1 --grant rw --runtime botcher --max-turns 1
	assert_not_landed
}

@test "with no check a writer is corrected, then stops at its branch" {
	two_criteria
	script_agent writer <<<'if grep -q "Unmet criteria"; then dacli task done; else echo 42 >answer.txt; fi'

	run -3 dacli supervise --task 1 --grant rw

	assert_equal "$(run_count)" 2
	assert_not_landed
	assert_equal "$(next_command)" "dacli work --task core/001 --verify '<test command>'"
	exits 3 "has work that a reader cannot land" dacli supervise --task 1
}

@test "a reader's task that has a check closes only if trunk passes it" {
	two_criteria --verify ./check.sh
	script_agent reader <<<'dacli task done'

	run -1 dacli supervise --task 1
	assert_contains "$output" "only --grant rw could change that"
	commit_file answer.txt 42
	run -0 dacli supervise --task 1
	assert_equal "$(evidence '.command')" ./check.sh
}

@test "a task that nothing could end, or that was closed with open boxes, is no success" {
	put_task 001-vague <<<"# Vague"
	put projects/core/tasks/done/002-hasty.md "id: t-2" <<<$'# Hasty\n## Acceptance\n- [ ] It holds'
	script_agent reader <<<'dacli task done'

	exits 3 "has no acceptance criteria" dacli supervise --task 1
	exits 1 "done with 0 of its 1 criteria ticked" dacli supervise --task 2
	exits 2 "--detach" dacli supervise --task 1 --detach
	assert_equal "$(run_count)" 0
}

@test "a budget covers all the turns" {
	two_criteria
	script_agent spender --usage-format stream-json <<-'EOF'
		echo '{"type":"result","result":"ok","usage":{"input_tokens":1,"output_tokens":300}}'
	EOF

	run -1 dacli supervise --task 1 --max-turns 9 --budget 500

	assert_contains "$output" "stalled after its budget of 500 output tokens"
	assert_equal "$(run_count)" 2
}

@test "--pr asks for a description, and stops at the verified branch" {
	dacli task add "Fix the answer" --verify ./check.sh
	script_agent writer <<<'echo 42 >answer.txt; grep -q "note add ref" && dacli note add ref "Pull request: Fix it"'

	run -3 dacli supervise --task 1 --grant rw --pr

	assert_not_landed
	assert_equal "$(next_command)" "dacli push --task core/001"
	assert_equal "$(ls .dacli/projects/core/notes/refs)" pull-request-fix-it.md
}
