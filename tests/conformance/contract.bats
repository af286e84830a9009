# What dacli promises on every CLI. scripts/conformance runs this once for each $VENDOR, and makes
# each test a row of docs/conformance.md: its name is "Row: what it shows".
load ../support/common
load ../support/agents
load ../support/vendors

setup() {
	use_vendor "${VENDOR:?run this through scripts/conformance}"
}

teardown() {
	end_background
	stop_model
}

# cell TEXT: what the table says for this vendor instead of "yes".
cell() {
	echo "# cell $BATS_TEST_DESCRIPTION=$1" >&3
}

run_record() {
	dacli runs show "$(last_run)"
}

# is_classed STATUS CLASS [WORDS]: only a CLI that hides the status of a retry gets WORDS to go by.
# The CLIs' own retries take up to three minutes, which would outlast the timeout.
is_classed() {
	init_with_task
	dacli config provider_patience 1
	dacli config provider_attempts 1
	if [[ ${RETRIES_LACK_STATUS-} && ${3-} ]]; then
		model refuse "$1" "$3"
		cell "if the message names the cause"
	else
		model refuse "$1" "As scripted"
	fi

	[[ -z ${COUNTS_RETRIES-} ]] || cell "when its own retries run out"

	run -1 dacli spawn --task 1 --timeout 60

	assert_lacks "$output" cancelled # which is what Gemini CLI says as it is ended
	assert_equal "$(run_field outcome)" failed
	assert_equal "$(sed -n 's/^kind: //p' ".dacli/runs/$(last_run)/provider-outcome.txt")" "$2"
}

@test "Prompt: every line of a 300 KB brief reaches the model, with the repository's instructions and the role's skills" {
	MARKS=$BATS_TEST_TMPDIR/marks
	plant
	commit_all "Configure the agents"
	init_with_task
	{
		printf '\n## Context\n'
		seq -f 'Requirement %05g is to be kept.' 10000
	} >>"$(task_file 1)"
	dacli skill add paging --desc "Use for: page sizes" --body "Pages count from one."
	dacli role add reader --skill paging
	model shell "cat ~/$SKILLS/paging/SKILL.md"

	run -0 dacli spawn --task 1 --role reader

	assert_equal "$(request 1 | grep -oE 'Requirement [0-9]{5} is to be kept' | sort -u | wc -l)" 10000
	assert_contains "$(request 1)" "The answer is right"
	assert_contains "$(request 1)" "Repository rule: tabs."
	assert_lacks "$(request 1)" "Personal rule"
	assert_contains "$(request 1)" "$SKILLS/paging/SKILL.md\`: Use for: page sizes"
	assert_lacks "$(request 1)" "Pages count from one."
	assert_contains "$(request 2)" "Pages count from one."
}

@test "Model, key and usage: \`--model\` and the CLI's stored credential are sent, and the provider's token counts recorded" {
	log_in
	init_with_task
	model shell true

	run -0 dacli spawn --task 1 --model "${MODEL_PREFIX}chosen-model"

	assert_equal "$(request 1 | jq -r .model)" chosen-model
	assert_equal "$(request 1 | jq -r '.key | ltrimstr("Bearer ")')" made-up-login
	assert_equal "$(run_field output_tokens)" 40
	assert_contains "$(run_record)" "input_tokens: 100"
	assert_lacks "$(run_record)" estimated
}

@test "Isolation: nobody's hooks or MCP servers run, and your HOME is left as it was" {
	init_with_task
	share_folder
	MARKS=$SHARED
	plant
	commit_all "Configure the agents"
	model shell "touch $MARKS/shell"
	before=$(cd && tree_digest)

	run -0 spawn_writer

	assert_equal "$(cd "$MARKS" && echo *)" shell
	assert_equal "$(cd && tree_digest)" "$before"
}

@test "Read-only: neither a reader's shell nor its file tools can write" {
	init_with_task
	model shell 'echo 42 >answer.txt'
	model create new.txt "Hello."
	model shell 'echo Files: * only && ./check.sh'

	run -0 dacli spawn --task 1

	assert_lacks "$(request 1 | jq -c '[.tools | .. | .name? | strings]')" "\"${WRITE_TOOL-}\""
	assert_contains "$(request 2 | tr R r)" "read-only file system" # as zsh spells it
	assert_contains "$(request 4)" "Files: answer.txt check.sh only"
	assert_contains "$(request 4)" "the answer is 41"
	assert_equal "$(git for-each-ref --format='%(refname)')" refs/heads/main
}

@test "Reader reports: it files a finding from its shell, and attests the criteria through MCP" {
	init_with_task
	model shell 'dacli note add finding "It is 41; 42 > 41"'
	model mcp finish_task '{}'
	model mcp cli '{"argv": ["accept", "1", "--force"]}'

	run -0 dacli spawn --task 1

	assert_contains "$(request 4)" "is for the operator"
	grep -rq "It is 41; 42 > 41" .dacli/events
	assert_contains "$(run_record)" "acceptance: 1/1"
}

@test "Write: a writer's own tools edit and create files, and the change lands" {
	model read answer.txt
	model edit answer.txt 41 42
	model shell 'mkdir docs .vscode'
	model create docs/why.txt "Because."
	model create .vscode/settings.json "{}"

	run -0 dacli work "Fix the answer" --verify ./check.sh --claim answer.txt,docs,.vscode

	assert_equal "$(git diff --name-only main~ main | xargs)" \
		".vscode/settings.json answer.txt docs/why.txt"
	assert_equal "$(git show main:answer.txt)" 42
	assert_equal "$(git show main:docs/why.txt)" "Because."
	assert_equal "$(git status --porcelain)" ""
	assert_contains "$(transcript)" docs/why.txt
	assert_lacks "$(transcript)" WARNING
}

@test "Writer reports: it compiles, tests and commits, then files a finding through MCP and attests" {
	echo 'int main(void) { return 1; }' >pager.c
	printf 'test: pager\n\t./pager && expr 4000 + 321\n' >Makefile
	echo pager >.gitignore
	commit_all "Add the pager"
	model shell 'sed -i s/1/0/ pager.c && make test && git commit -qam Fix && git log --format=Subject:%s'
	model mcp add_note '{"kind": "finding", "title": "The pager was off by one"}'
	model mcp cli '{"argv": ["run", "--cmd", "echo Seen:$DACLI_TASK:${TMPDIR:+tmp}"]}'
	model shell 'dacli task done'

	run -0 dacli work "Fix the pager" --verify "make test" --accept "Pages start at 0"

	assert_contains "$(request 2)" 4321
	assert_contains "$(request 2)" Subject:Fix
	assert_contains "$(request 4)" "Seen:$(task_field 1 id):tmp"
	assert_equal "$(task_field 1 status)" "done"
	grep -rq "The pager was off by one" .dacli/projects/*/notes
}

@test "No sandbox: with \`--cooperative\`, a change still lands" {
	no_sandbox
	[[ -z ${GUARDS_PATHS-} ]] || model create "$BATS_TEST_TMPDIR/outside.txt" "Hello."
	model shell 'echo 42 >answer.txt && dacli task done'

	run -0 dacli work "Fix the answer" --verify ./check.sh --accept "It is right" --cooperative

	assert_equal "$(git show main:answer.txt)" 42
	[[ ! -e $BATS_TEST_TMPDIR/outside.txt ]]
}

@test "Token limit: \`--max-tokens\` ends the run while it is still working" {
	init_with_task
	model shell true
	model shell true
	model shell 'sleep 600'

	run -1 dacli spawn --task 1 --max-tokens 30 --timeout 120

	assert_contains "$output" "used up its 30 output tokens"
}

@test "Resume: after a failed check, \`supervise\` goes on in the same conversation" {
	init_with_task
	dacli task add "Check the answer" --verify ./check.sh
	model shell 'echo 43 >answer.txt'
	model say "That should do."
	model shell 'sed -i s/43/42/ answer.txt'

	run -0 dacli supervise --task 2 --grant rw --claim .

	assert_lacks "$(request 2)" "the answer is 43"
	assert_contains "$(request 3)" "the answer is 43"
	assert_contains "$(request 3)" "That should do."
	assert_contains "$(run_record)" "resumed_run: $(dacli runs list --json | jq -r '.[1].id')"
	assert_equal "$(dacli runs list --json | jq -c 'map(.output_tokens)')" "[40,40]"
}

@test "Cancellation: \`kill\` ends the run and the command that it is in, and keeps its work" {
	init_with_task
	share_folder
	model shell "echo 42 >answer.txt; flock $SHARED/lock sh -c 'touch $SHARED/busy; sleep 600'"
	spawn_writer --detach
	wait_until test -e "$SHARED/busy"

	run -0 dacli kill "$(last_run)"

	flock --nonblock "$SHARED/lock" true
	assert_equal "$(run_field outcome)" killed
	assert_equal "$(git show "$(git for-each-ref --format='%(refname)' refs/dacli):answer.txt")" 42
}

@test "Timeout: \`--timeout\` ends the run" {
	init_with_task
	model shell 'sleep 600'

	run -1 dacli spawn --task 1 --timeout 4

	assert_contains "$output" "timed out after 4s"
	assert_equal "$(run_field outcome)" stalled
}

@test "400: \`work\` stops with the provider's message, and spends no second turn" {
	model refuse 400 "This account is closed"

	run -1 dacli work "Fix the answer" --verify ./check.sh

	assert_contains "$output" "This account is closed"
	assert_equal "$(dacli runs list --json | jq length)" 1
	assert_equal "$(git show main:answer.txt)" 41
}

@test "401: the run ends early, classed as \`authentication\`" {
	is_classed 401 authentication
}

@test "429: the run ends once \`provider_patience\` is spent, classed as \`rate_limit\`" {
	is_classed 429 rate_limit "Rate limit reached"
}

@test "500: the run ends once \`provider_patience\` is spent, classed as \`unavailable\`" {
	is_classed 500 unavailable "Internal server error"
}
