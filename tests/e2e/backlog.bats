load ../support/common
load ../support/engine

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

# Its agent appends its task's title to done.txt.
new_backlog() {
	new_workspace
	script_agent scribe <<<'dacli task show "$DACLI_TASK" --json | jq -r .title >>done.txt'
}

@test "the backlog goes by priority and then by number, each task after those it depends on" {
	new_backlog
	dacli task add Apples --verify true --priority could
	dacli task add Bread --verify true --priority should
	dacli task add Cheese --verify true --priority must --depends-on 1
	dacli task add Dates --verify true --priority should
	dacli task add Eggs --verify true --priority wont

	run -0 dacli work

	assert_equal "$(xargs <done.txt)" "Bread Dates Apples Cheese"
	assert_equal "$(task_field 5 status)" open
}

@test "a failed task holds back only those that depend on it" {
	new_backlog
	dacli task add Apples --verify false
	dacli task add Bread --verify true --depends-on 1
	dacli task add Cheese --verify true

	run -1 dacli work --max-turns 1

	assert_contains "$output" "1 of 2 tasks not landed"
	assert_contains "$output" "1 more not ready"
	assert_equal "$(cat done.txt)" Cheese
	run -3 dacli work --task 2
	assert_contains "$output" "depends on a task that is not done"
	run -0 dacli work
	assert_contains "$output" "nothing is ready"
	assert_equal "$(run_count)" 2
}

@test "there is no backlog before the first task" {
	new_repo

	run -4 dacli work

	assert_equal "$(git status --porcelain --ignored)" ""
}

@test "--verify on the backlog adds to each task's own check" {
	new_backlog
	dacli task add Apples --verify 'test -s done.txt'

	run -0 dacli work --verify true

	assert_equal "$(evidence .command)" $'test -s done.txt\ntrue'
}

@test "the next command keeps a --claim that was given for the whole backlog" {
	new_backlog
	dacli task add Apples --verify true

	run -1 dacli work --claim answer.txt --max-turns 1
	follow_next 1

	assert_contains "$output" "done.txt (outside the claim)"
}

@test "a second work leaves a running task alone, and takes the next" {
	new_workspace
	share_folder
	script_agent scribe <<<'touch "$DACLI_TASK"; [ -e "$SHARED/first.paused" ] || "$SHARED/pause" first'
	dacli task add Apples --verify true
	dacli task add Bread --verify true
	start dacli work
	await_pause first

	run -3 dacli work --task 1
	assert_contains "$output" "another dacli is working on 001-apples"
	run -0 dacli work
	resume first
	finish 0

	assert_lacks "$output" "not ready"
	assert_equal "$(git log -2 --format=%s | xargs)" "Apples Bread"
	assert_equal "$(run_count)" 2
}

@test "several works at once land each task once" {
	new_workspace
	script_agent scribe <<<'touch "$DACLI_TASK"'
	for title in Apples Bread Cheese Dates Eggs Figs; do
		dacli task add "$title" --verify true
	done

	for _ in 1 2 3; do
		start dacli work
	done
	for pid in "${STARTED[@]}"; do
		finish 0 "$pid"
	done

	assert_equal "$(git log -6 --format=%s | sort | xargs)" "Apples Bread Cheese Dates Eggs Figs"
	assert_equal "$(run_count)" 6
	assert_equal "$(git status --porcelain)" ""
}

@test "a failing provider stops the backlog, and blocks no task" {
	new_workspace
	stand_in claude <<-'END'
		echo '{"type":"result","subtype":"success","is_error":true,"result":"Invalid API key"}'
	END
	dacli task add Apples --verify true
	dacli task add Bread --verify true

	run -1 dacli work

	assert_contains "$output" "001-apples: provider-failed"
	assert_contains "$output" "Invalid API key"
	assert_equal "$(task_field 1 status) $(task_field 2 status) $(run_count)" "open open 1"
}

@test "a project that lands by pull request goes no further than its branch" {
	new_backlog
	dacli project show core --landing-mode pr
	dacli task add Apples --verify true

	run -0 dacli work
	assert_contains "$output" 'is not linked, so it is left out; run `dacli github link core`'
	run -3 dacli work --task 1
	run -0 dacli work --no-land

	assert_contains "$output" "branch dacli/001-apples"
	git init -q --bare ../origin
	git remote add origin ../origin
	follow_next 0
	assert_equal "$(git -C ../origin show dacli/001-apples:done.txt)" Apples
	assert_equal "$(git ls-files done.txt) $(run_count)" " 1"
}

@test "a first use by several works at once lands each" {
	new_repo
	stand_in claude <<<'touch "$DACLI_TASK"'

	for title in Apples Bread Cheese; do
		start dacli work "$title" --verify true
	done
	for pid in "${STARTED[@]}"; do
		finish 0 "$pid"
	done

	assert_equal "$(git log -3 --format=%s | sort | xargs)" "Apples Bread Cheese"
	assert_equal "$(git status --porcelain)" ""
}

@test "a dry run plans the first 20 tasks of a long backlog, and says that there are more" {
	new_backlog
	for number in {1..21}; do
		dacli task add "Chore $number" --verify true --force
	done

	run -0 --separate-stderr dacli work --dry-run

	assert_equal "$(grep -c ': planned$' <<<"$output")" 20
	# shellcheck disable=SC2154
	assert_contains "$stderr" "more are ready than the 20 shown"
}

@test "a task that asked says so at once, and its next step is the answer" {
	new_workspace
	script_agent curious <<<'echo pondering; dacli ask "Which one?"'
	dacli task add Apples --verify true

	run -3 dacli work --width 2

	answer=$(dacli threads --json | jq -r '.[0].id')
	assert_contains "$output" "[001-apples] blocked: the agent cannot go on: Which one?"
	assert_lacks "$output" hint:
	assert_equal "$(next_command)" "dacli answer $answer '<answer>'"
	assert_contains "$(dacli task status 1)" "dacli answer $answer '<answer>'"
	assert_contains "$(dacli task status 1)" "blocked [0/1]"
	assert_contains "$(dacli logs 1)" pondering
}

@test "a review of outside text outlasts the criteria that work adds, and a forced launch makes none" {
	new_workspace
	script_agent stamp <<<'echo >"$DACLI_RUN"; dacli task done'
	for title in "Export rows" "Sort columns" "Print pages"; do
		dacli task add "$title" --origin external:ann
	done
	work=(dacli work --runtime stamp --verify true --task)
	dacli taint clear 1 --reason Read
	dacli taint clear 2 --reason Read

	"${work[@]}" 1
	"${work[@]}" 2 --accept "It is sorted"
	dacli undo
	"${work[@]}" 2
	"${work[@]}" 3 --force --no-land
	run -3 dacli spawn --task 3 --runtime stamp
	assert_contains "$output" "is tainted by external:ann"
}

@test "the next step of a task that a loop with --no-pr left unchecked lands it" {
	new_backlog
	dacli task add Apples

	run -0 dacli loop --no-pr
	next=$(sed -n "s/^ *next: *//; T; s/<test command>/true/p" <<<"$output")
	eval "$next"

	assert_equal "$(<done.txt)" Apples
}
