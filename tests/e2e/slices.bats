load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli task add "Page the list" --accept "It pages" --priority must
}

slice() {
	dacli slice add --task 1 --accept "It works" --title "$@"
}

@test "a slice is filed once, by root, and can be removed again" {
	prints "core/001/g1 is 002-parse" slice Parse
	prints "core/001/g1 is 002-parse, which was there already" slice Parse
	exits 0 "keeps its own terms" slice Parse --optional
	prints "core/001/g2 is 003-colour" slice Colour --optional
	prints must task_field 2 priority
	exits 2 "--accept is missing" dacli slice add --task 1 --title Bare
	exits 3 "itself a slice" dacli slice add --task 2 --title Deeper --accept "It works"
	DACLI_AGENT=$(new_agent a-writer rw) exits 3 "only the workspace's owner" slice Other

	dacli task rm 2
	dacli task check 1 --all
	dacli task 'done' 1
	exits 3 "is done" slice Late
	dacli task reopen 1 --reason Again
	prints "core/001/g3 is 004-colour" slice Colour
}

@test "a required slice holds its parent until it has landed" {
	slice Answer --verify ./check.sh
	script_agent fixer <<<'echo 42 >answer.txt; dacli task check --all'
	dacli task check 1 --all
	assert_lacks "$(dacli next --parallel 5)" 001-page
	for call in "task done 1" "accept 1 --verify true" "work --task 1 --runtime fixer"; do
		exits 3 "waits for slice g1: 002-answer is open" eval "dacli $call"
	done
	as_agent "$(new_agent a-reader ro)" task 'done' 1
	dacli sync
	prints open task_field 1 status

	dacli work --task 2 --runtime fixer --no-land
	dacli accept 2 --allow-unlanded
	exits 3 "trunk lacks dacli/002-answer" dacli task 'done' 1
	dacli merge --task 2
	dacli task 'done' 1
}
