load ../support/common
load ../support/workspace
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

# Each response is 20 tokens, and the last one starts a command that never ends.
is_stopped_after_two_responses() {
	model shell "sleep 600"

	run -1 dacli spawn --task 1 --grant rw --claim . --max-tokens 30 --timeout 60

	assert_contains "$output" "30 output tokens"
	prints "stalled 40 partial" json '.[0] | "\(.outcome) \(.output_tokens) \(.tokens_are)"' runs list
}

stops_at_the_limit() {
	use_vendor "$1"
	init_with_task
	model shell "echo one"
	is_stopped_after_two_responses
}

@test "claude is stopped by its partial messages" {
	stops_at_the_limit claude
}

@test "claude is stopped by what its subagent spends" {
	use_vendor claude
	init_with_task
	dacli runtime add delegating --preset claude-code-rw
	sed -i 's/ools=Bash/ools=Agent,Bash/g' .dacli/runtimes/delegating.md
	model delegate "Look around."
	is_stopped_after_two_responses
	assert_lacks "$(request 2)" "## Reporting"
}

@test "codex is stopped by its session file" {
	stops_at_the_limit codex
}

@test "gemini is stopped by its session file and its subagent's" {
	use_vendor gemini
	init_with_task
	model delegate "Look around." generalist
	is_stopped_after_two_responses
	assert_lacks "$(request 2)" "## Reporting"
}

@test "copilot is stopped by its session file" {
	stops_at_the_limit copilot
}

# It reports a step only once the step's command has ended.
@test "opencode is stopped by its steps, and reads CLAUDE.md where there is no AGENTS.md" {
	use_vendor opencode
	echo "Repository rule: tabs." >CLAUDE.md
	commit_all "Add a rule"
	init_with_task
	model shell "echo one"
	model shell "echo two"
	is_stopped_after_two_responses
	assert_contains "$(request 1)" "Repository rule: tabs."
	assert_lacks "$(request 1)" subagent_type
}
