# What the MCP server adds to a run of each pinned CLI, whose model ends the run at once:
#   scripts/isolated build bats bench/mcp-start.bats
load ../tests/support/common
load ../tests/support/agents
load ../tests/support/vendors

teardown() {
	stop_model
}

# compare CLI PRESET
compare() {
	local round runtime TIMEFORMAT='%R s, of CPU %U + %S s'

	BATS_TEST_DIRNAME=$BATS_TEST_DIRNAME/../tests/vendors use_vendor "$1"
	init_with_task
	dacli runtime add with --preset "$2"
	dacli runtime add without --preset "$2"
	sed -i '/^mcp_/d; /^  .*"serve"/d' .dacli/runtimes/without.md
	for ((round = 0; round < ${ROUNDS:-5}; round++)); do
		for runtime in without with; do
			took=$({ time dacli spawn --task 1 --runtime "$runtime" &>/dev/null; } 2>&1)
			echo "# $1 $runtime: $took; a request of $(request '$' | jq -c . | wc -c) bytes" >&3
		done
	done
}

@test "claude" {
	compare claude claude-code
}

@test "codex" {
	compare codex codex
}

@test "copilot" {
	compare copilot copilot
}

@test "gemini" {
	compare gemini gemini
}

@test "opencode" {
	compare opencode opencode
}
