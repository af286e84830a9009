load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

# reads_its_skill VENDOR FOLDER
reads_its_skill() {
	use_vendor "$1"
	init_with_task
	dacli skill add paging --desc "Use for: page sizes" --body "Pages count from one."
	dacli role add reader --skill paging
	model shell "cat ~/$2/paging/SKILL.md"

	run -0 dacli spawn --task 1 --role reader

	assert_contains "$(request 1)" "$2/paging/SKILL.md\`: Use for: page sizes"
	assert_lacks "$(request 1)" "Pages count from one."
	assert_contains "$(request 2)" "Pages count from one."
	[[ ! -e ~/$2 ]]
}

@test "Claude Code reads its role's skill when it needs it" {
	reads_its_skill claude .claude/skills
}

@test "Codex reads its role's skill, and also finds it by itself" {
	reads_its_skill codex .agents/skills
	assert_contains "$(request 1)" "/paging/SKILL.md)"
}
