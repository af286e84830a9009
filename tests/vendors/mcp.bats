# `mcp serve` under real clients. Spawned agents use it in tests/conformance.
load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

sdk() {
	node "$BATS_TEST_DIRNAME/mcp_sdk.mjs" "$(realpath "$BATS_TEST_DIRNAME/../../build/vendors")" "$1"
}

# Runs the command with which docs/mcp.md sets up that CLI, and scripts two calls.
set_up_as_documented() {
	use_vendor "$1"
	init_with_task
	eval "$(grep "^$1 mcp add " "$BATS_TEST_DIRNAME/../../docs/mcp.md")"
	model mcp add_task '{"title": "Write the manual", "accept": ["It exists"]}'
	model mcp finish_task '{"ref": "2"}'
}

assert_both_calls_worked() {
	assert_equal "$(task_field 2 title)" "Write the manual"
	assert_contains "$(request 2)" write-the-manual
	assert_contains "$(request 3)" "This was refused by policy"
}

@test "the SDK speaks each of its revisions, is told of progress, and cancels a long call" {
	agents_setup
	sdk revisions
	sdk cancellation
}

@test "the SDK works a task with every tool" {
	agents_setup
	script_agent counter <<<'seq 10000'
	dacli shortcut add say --command 'echo {{what}}' --param what --effect read
	dacli queue add release --step Build --step Publish

	sdk everyTool
}

@test "a user's own Claude Code, set up as documented, files a task and is told of a refusal" {
	set_up_as_documented claude

	claude -p "File it" --allowedTools mcp__dacli </dev/null

	assert_both_calls_worked
}

@test "a user's own Codex, set up as documented, files a task and is told of a refusal" {
	set_up_as_documented codex

	codex exec -c features.plugins=false -c mcp_optional_startup_grace_ms=30000 "File it" </dev/null

	assert_both_calls_worked
}
