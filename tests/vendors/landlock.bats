# The real CLIs where bubblewrap is missing.
load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

lands_a_change() {
	SANDBOX=landlock use_vendor "$1"
	new_repo home/project # where a search upwards meets the user's own settings
	model shell "! touch '$HOME/new' && echo 42 >answer.txt && dacli task done"

	run -0 dacli work "Fix the answer" --verify ./check.sh --accept "It is right" --max-turns 1

	assert_equal "$(git show main:answer.txt)" 42
	assert_contains "$(dacli runs show "$(last_run)")" "sandbox: landlock"
}

@test "Claude Code lands a change under Landlock" {
	lands_a_change claude
}

@test "Gemini CLI finds its key under Landlock" {
	lands_a_change gemini
}

@test "Codex lands a change under Landlock, and is refused with its own sandbox on" {
	lands_a_change codex
	dacli task add "Fix it again" --accept "It is right"
	dacli runtime add nested --preset codex-rw
	sed -i 's/danger-full-access/workspace-write/' .dacli/runtimes/nested.md

	run -3 dacli spawn --task 2 --runtime nested

	[[ $output == *"fails every command under Landlock"*danger-full-access* ]]
	assert_contains "$(dacli runtime doctor --runtime nested)" "fails every command under Landlock"
}
