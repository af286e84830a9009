load ../support/common

setup() {
	common_setup
}

@test "work lands an agent's uncommitted edit and closes the task" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt'

	run -0 dacli work "Fix the answer" --verify ./check.sh

	assert_equal "$(git show main:answer.txt)" 42
	assert_equal "$(git status --porcelain)" ""
	assert_equal "$(task_field 1 status)" "done"
}
