load ../support/common
load ../support/agents
load ../support/vendors
load ../support/remote

teardown() {
	stop_model
}

# The CLI, its settings and its login are on the node, and not here.
works_on_a_node() {
	local home path=$PATH

	common_setup
	home=$HOME
	HOME=$BATS_TEST_TMPDIR/node/home
	mkdir -p "$HOME"
	add_vendor "$1"
	HOME=$home PATH=$path
	new_repo
	init_with_task
	add_box
	model shell "echo 42 >answer.txt; dacli note add finding 'Seen afar'"
	model say Done

	run -0 spawn_writer --runtime "$1"

	assert_equal "$(git show dacli/001-fix-the-answer:answer.txt)" 42
	assert_contains "$(cat .dacli/projects/core/notes/*/*)" "Seen afar"
	# Each response is 20 tokens.
	assert_equal "$(run_field node) $(run_field output_tokens)" "n1 40"
}

@test "claude works on a node" {
	works_on_a_node claude
}

@test "codex works on a node, and is stopped by its session file there" {
	works_on_a_node codex
	model shell "echo one"
	model shell "sleep 600"

	run -1 spawn_writer --runtime codex --max-tokens 30

	assert_equal "$(run_field outcome) $(run_field output_tokens)" "stalled 40"
}

@test "gemini works on a node" {
	works_on_a_node gemini
}
