load ../support/common
load ../support/agents

setup() {
	agents_setup
}

teardown() {
	end_background
}

# new_role NAME FIELD...
new_role() {
	mkdir -p .dacli/roles
	printf '%s\n' --- "name: $1" "${@:2}" --- "# $1" "Be a careful $1." >".dacli/roles/$1.md"
}

# hold_a_run SPAWN FLAG...: starts a writer on task 1 that lasts until release_the_run.
hold_a_run() {
	share_folder
	mkfifo "$SHARED/release"
	script_agent holder <<<"touch '$SHARED/up'; cat '$SHARED/release'"
	script_agent quick <<<'true'
	dacli task add "Another task"
	in_background dacli spawn --task 1 --grant rw --runtime holder "$@"
	wait_until test -e "$SHARED/up"
}

release_the_run() {
	echo >"$SHARED/release"
	await_background
}

@test "a writer's work goes to the task's branch, and the task keeps its status and owner" {
	script_agent fixer <<<'echo 42 >answer.txt'
	owner=$(task_field 1 owner)

	run -0 spawn_writer

	assert_equal "$(run_field outcome)" ok
	assert_equal "$(git show dacli/001-fix-the-answer:answer.txt)" 42
	assert_equal "$(git show main:answer.txt)" 41
	assert_equal "$(task_field 1 status) $(task_field 1 owner)" "open $owner"
	grep -q "claimed by $(run_field child)" "$(task_file 1)"
}

@test "an agent that fails is partial if it left something, and failed if not" {
	script_agent reporter <<<'dacli note add finding "Half done"; exit 7'
	script_agent editor <<<'echo 42 >answer.txt; exit 7'
	script_agent crasher <<<'echo "out of luck" >&2; kill -KILL $$'

	for runtime in reporter editor; do
		run -0 spawn_writer --runtime "$runtime"
		assert_equal "$(run_field outcome)" partial
	done
	run -0 dacli spawn --task 1 --runtime reporter
	assert_equal "$(run_field outcome)" partial

	run -1 spawn_writer --runtime crasher
	assert_equal "$(run_field outcome)" failed
	assert_contains "$output" "status 137 (Killed): out of luck"
}

@test "an error that the stream reports is a failure, whatever the exit code" {
	script_agent refused --usage-format stream-json <<-'EOF'
		echo '{"subtype":"success","is_error":true,"result":"Not logged in","type":"result"}'
	EOF

	run -1 dacli spawn --task 1

	assert_contains "$output" "the agent is not logged in: Not logged in"
}

@test "a missing task, runtime, role or program launches nothing" {
	script_agent gone <<<'true'
	rm "$BATS_TEST_TMPDIR/agents/gone.sh"
	before=$(tree_digest)

	run -2 dacli spawn
	run -4 dacli spawn --task 9
	run -4 dacli spawn --task 1 --runtime nosuch
	run -4 dacli spawn --task 1 --role nosuch
	run -1 dacli spawn --task 1

	assert_contains "$output" "missing or not executable"
	assert_equal "$(tree_digest)" "$before"
}

@test "a writer needs a claim inside the repository, and a runtime that can write" {
	script_agent fixer <<<'true'

	run -3 dacli spawn --task 1 --grant rw
	run -3 dacli spawn --task 1 --grant rw --claim ../elsewhere
	dacli runtime add reader --preset claude-code --binary "$BATS_TEST_TMPDIR/agents/fixer.sh"
	run -3 spawn_writer --runtime reader

	assert_equal "$(dacli runs list --json | jq length)" 0
}

@test "a change outside the claim fails the run, and is saved off the task's branch" {
	script_agent strayer <<<'mkdir dir dir-old; echo in >dir/x; echo out >dir-old/x'

	run -1 dacli spawn --task 1 --grant rw --claim 'dir/**'

	assert_contains "$output" "dir-old/x (outside the claim)"
	assert_equal "$(git show "$(run_field saved):dir-old/x")" out
	assert_equal "$(git branch --list 'dacli/*')" ""
}

@test "a claim that overlaps a live run's is refused until that run ends" {
	hold_a_run --claim src/pager
	second=(dacli spawn --task 2 --grant rw --runtime quick --claim)
	assert_equal "$(run_field outcome)" running

	for claim in src ./src/pager src/pager/a.c 'src/**' .; do
		run -3 "${second[@]}" "$claim"
		assert_contains "$output" overlaps
	done
	run -0 "${second[@]}" src/pager-old
	run -3 dacli spawn --task 1 --grant rw --runtime quick --claim docs
	run -0 dacli spawn --task 1 --runtime quick

	release_the_run
	run -0 "${second[@]}" src
}

@test "a role gives its grant, runtime, model and prompt" {
	script_agent other <<<'false'
	script_agent chosen --model-flag=-m <<<'echo "$*"; grep -c "Be a careful mender"; touch new'
	new_role mender "grant: rw" "runtime: chosen" "model: small"

	run -0 dacli spawn --task 1 --role mender --claim .

	assert_equal "$(transcript)" $'-m small\n1'
	assert_equal "$(run_field role) $(run_field grant)" "mender rw"

	new_role plain "runtime: chosen" "model: default"
	dacli spawn --task 1 --role plain --grant rw --claim .
	assert_equal "$(transcript)" $'\n0'
}

@test "a role's brief lists its own shortcuts first, and none that is kept to others" {
	script_agent lister <<<'grep -o "dacli run [a-z]*"'
	new_role mender "shortcuts: [own]"
	dacli shortcut add any --command true --effect read
	dacli shortcut add others --command true --effect read --role builder
	dacli shortcut add own --command true --effect read --role mender

	dacli spawn --task 1 --role mender

	assert_equal "$(transcript)" $'dacli run own\ndacli run any'
}

@test "a role's grant, size limit and phase each refuse a launch, leaving nothing" {
	script_agent quick <<<'true'
	new_role reader "grant: ro"
	new_role junior "max_points: 2"
	new_role builder "role_kind: implementer"
	dacli task add "A large task" --estimate 5,8,13
	sed -i '1a phase_allows: [researcher]' .dacli/projects/core/project.md
	before=$(tree_digest)

	run -3 spawn_writer --role reader
	assert_contains "$output" read-only
	run -3 dacli spawn --task 1 --role junior
	assert_contains "$output" "no estimate"
	run -3 dacli spawn --task 2 --role junior
	assert_contains "$output" "at most 2 points"
	run -3 dacli spawn --task 1 --role builder
	assert_contains "$output" "allows only researcher"

	assert_equal "$(tree_digest)" "$before"
}

@test "a role at its limit of live runs is refused" {
	new_role solo "grant: rw" "wip: 1"
	hold_a_run --claim src --role solo

	run -3 dacli spawn --task 2 --role solo --runtime quick --claim docs
	assert_contains "$output" "limit of 1"

	release_the_run
	run -0 dacli spawn --task 2 --role solo --runtime quick --claim docs
}

@test "--max-tokens and --budget end a run from its live usage" {
	script_agent spender --usage-format stream-json <<-'EOF'
		echo '{"type":"assistant","message":{"id":"m1","usage":{"output_tokens":5000}}}'
		sleep 120
	EOF

	for flag in --max-tokens --budget; do
		run -1 dacli spawn --task 1 "$flag" 4000
		assert_contains "$output" "used up its 4000 output tokens"
		assert_equal "$(run_field outcome) $(run_field output_tokens)" "stalled 5000"
	done
}

@test "--max-tokens is refused where it cannot hold, unless it is accepted as advice" {
	script_agent quick <<<'true'

	run -3 dacli spawn --task 1 --max-tokens 100
	run -0 dacli spawn --task 1 --max-tokens 100 --allow-advisory-tokens

	assert_contains "$output" "ADVISORY ONLY"
}

@test "idle_timeout ends a silent agent, and its work is saved" {
	dacli config idle_timeout 2
	script_agent silent <<<'echo 42 >answer.txt; echo thinking; sleep 120'

	run -1 spawn_writer

	assert_contains "$output" "printed nothing for 2"
	assert_equal "$(run_field outcome)" stalled
	assert_equal "$(git show "$(run_field saved):answer.txt")" 42
}

@test "--dry-run shows the command and changes nothing" {
	script_agent fixer --arg=--fast <<<'echo 42 >answer.txt'
	before=$(tree_digest)

	run -0 spawn_writer --dry-run

	assert_contains "$output" "fixer.sh --fast"
	assert_equal "$(tree_digest)" "$before"
}
