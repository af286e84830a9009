# runtime doctor and --allow-user-config on the real CLIs.
load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

launch_of() {
	dacli runtime doctor --runtime "$1" --json | jq -r '.[0].launch | "\(.state): \(.detail)"'
}

# tells_flags_apart VENDOR PRESET
tells_flags_apart() {
	use_vendor "$1"
	init_with_task
	dacli runtime add drifted --preset "$2" --model-flag --renamed-model

	assert_equal "$(launch_of "$2")" \
		"compatible: it takes its flags, and stops for want of a prompt or a login"
	verdict=$(launch_of drifted)
	assert_equal "${verdict%%:*}" incompatible
	run -3 dacli spawn --task 1 --runtime drifted
	[[ ! -e $MODEL/requests.jsonl ]]
}

@test "Claude Code's probe fails on a renamed flag, and asks the model nothing" {
	tells_flags_apart claude claude-code-rw
}

@test "Codex's probe fails on a renamed flag, and asks the model nothing" {
	tells_flags_apart codex codex-rw
}

@test "Gemini CLI's probe fails on a renamed flag, and asks the model nothing" {
	tells_flags_apart gemini gemini-rw
}

@test "Copilot CLI's probe fails on a renamed flag, and asks the model nothing" {
	tells_flags_apart copilot copilot-rw
}

@test "opencode's probe fails on a renamed flag, and asks the model nothing" {
	tells_flags_apart opencode opencode-rw
}

@test "Codex's behavioral preflight ends at the start of the turn, and fails without a login" {
	use_vendor codex
	init_with_task
	dacli runtime add careful --preset codex --behavioral-preflight codex-exec-json-v2

	assert_equal "$(launch_of careful)" "compatible: it started a turn, and was ended there"

	rm ~/.codex/config.toml
	assert_contains "$(launch_of careful)" "before starting a turn: Error: Not logged in."
}

# loads_instructions_if_allowed VENDOR FILE
loads_instructions_if_allowed() {
	use_vendor "$1"
	init_with_task
	echo "Always answer in Welsh." >~/"$2"

	run -0 dacli spawn --task 1
	assert_lacks "$(request '$')" Welsh
	run -0 dacli spawn --task 1 --allow-user-config
	assert_contains "$(request '$')" "Always answer in Welsh."
}

@test "Claude Code loads the user's instructions only with --allow-user-config" {
	loads_instructions_if_allowed claude .claude/CLAUDE.md
}

@test "Codex loads the user's instructions only with --allow-user-config" {
	loads_instructions_if_allowed codex .codex/AGENTS.md
}

@test "Claude Code expands the slash command that a task's verb stands for" {
	use_vendor claude
	init_with_task
	mkdir ~/.claude/commands
	echo 'Explain this to a child: $ARGUMENTS' >~/.claude/commands/simply.md
	dacli runtime add teacher --preset claude-code
	sed -i '2i verbs: {explain: /simply}\nread_only_verbs: [explain]' .dacli/runtimes/teacher.md
	sed -i '2i command: explain' "$(task_file 1)"

	run -0 dacli spawn --task 1 --allow-user-config

	assert_contains "$(request 1)" "Explain this to a child: "
	assert_contains "$(request 1)" "Fix the answer"
}

@test "Gemini CLI runs none of the repository's hooks or servers, though the user trusts every folder" {
	use_vendor gemini
	init_with_task
	share_folder
	MARKS=$SHARED
	plant
	commit_all "Configure the agents"

	run -0 spawn_writer --allow-user-config

	assert_lacks "$(ls "$MARKS")" project
	assert_contains "$(request 1)" "Personal rule"
	assert_contains "$(request 1)" "Repository rule"
	assert_contains "$(request 1)" mcp_dacli_
	[[ -e $MARKS/user-hook ]]
}
