load ../support/common
load ../support/agents
load ../support/vendors

setup() {
	use_vendor claude
}

teardown() {
	stop_model
}

@test "Claude Code reads AGENTS.md where there is no CLAUDE.md, and cannot leave a command for later" {
	echo "Repository rule: tabs. See @style.md" >AGENTS.md
	echo "Imported rule: short lines." >style.md
	commit_all "Add the rules"
	init_with_task

	run -0 dacli spawn --task 1

	assert_contains "$(request 1)" "Repository rule: tabs."
	assert_contains "$(request 1)" "Imported rule: short lines."
	grep -qx "repository_instructions: AGENTS.md" ".dacli/runs/$(last_run)/invocation.txt"
	assert_equal "$(request 1 | jq -c '.tools[] | select(.name == "Bash").input_schema.properties |
		[has("timeout"), has("run_in_background")]')" "[true,false]"
}

@test "Claude Code keeps the user's name for a model, and the effort that /effort saved" {
	edit_json ~/.claude/settings.json '.model = "claude-opus-4-8" |
		.modelOverrides[.model] = "my-deployment" | .modelSettings[.model].effortLevel = "low"'
	init_with_task

	run -0 dacli spawn --task 1

	assert_equal "$(request 1 | jq -r '"\(.model) \(.output_config.effort)"')" "my-deployment low"
}
