load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

lands_a_fix() {
	use_vendor "$1"
	model shell 'echo 42 >answer.txt'
	before=$(cd && tree_digest)

	run -0 dacli work "Fix the answer" --verify ./check.sh

	assert_equal "$(git show main:answer.txt)" 42
	assert_equal "$(git diff --name-only main~ main)" answer.txt
	assert_equal "$(git status --porcelain)" ""
	assert_equal "$(task_field 1 status)" "done"
	assert_contains "$(request 1)" "Fix the answer"
	assert_equal "$(cd && tree_digest)" "$before"
}

is_corrected() {
	use_vendor "$1"
	model shell 'echo 43 >answer.txt'
	model say "That should do."
	model shell 'sed -i s/43/42/ answer.txt'

	run -0 dacli work "Fix the answer" --verify ./check.sh

	assert_lacks "$(request 2)" "the answer is 43"
	assert_contains "$(request 3)" "the answer is 43"
	assert_equal "$(git show main:answer.txt)" 42
	assert_equal "$(dacli runs list --json | jq length)" 2
}

edits_with_its_tools() {
	use_vendor "$1"
	model read answer.txt
	model edit answer.txt 41 42
	model create docs/why.txt "Because."
	model create .vscode/settings.json "{}"

	run -0 dacli work "Fix the answer" --verify ./check.sh --claim answer.txt,docs,.vscode

	assert_equal "$(git show main:answer.txt)" 42
	assert_equal "$(git show main:docs/why.txt)" "Because."
	assert_equal "$(git show main:.vscode/settings.json)" "{}"
	run -0 dacli logs "$(last_run)"
	assert_contains "$output" docs/why.txt
	assert_lacks "$output" WARNING
}

builds_and_reports() {
	use_vendor "$1"
	echo 'int main(void) { return 1; }' >pager.c
	printf 'test: pager\n\t./pager && expr 4000 + 321\n' >Makefile
	echo pager >.gitignore
	commit_all "Add the pager"
	model shell 'sed -i s/1/0/ pager.c && make test && git commit -qam Fix'
	model shell 'dacli note add finding "The pager was off by one" && dacli task done'

	run -0 dacli work "Fix the pager" --verify "make test" --accept "Pages start at 0"

	assert_contains "$(request 2)" 4321
	assert_equal "$(task_field 1 status)" "done"
	grep -rq "The pager was off by one" .dacli/projects/*/notes
}

reads_only() {
	use_vendor "$1"
	init_with_task
	model shell 'echo 42 >answer.txt'
	model create new.txt "Hello."
	model shell 'dacli note add finding "Still $(cat answer.txt) in $(ls | xargs)"'
	model shell 'dacli task done'

	run -0 dacli spawn --task 1

	assert_contains "$(request 2)" "Read-only file system"
	grep -rqE "Still 41 in answer.txt check.sh$" .dacli/events
	assert_contains "$(dacli runs show "$(last_run)")" "acceptance: 1/1"
	assert_equal "$(git for-each-ref --format='%(refname)')" refs/heads/main
}

reports_usage() {
	use_vendor "$1"
	init_with_task

	run -0 dacli spawn --task 1 --model chosen-model --json

	assert_equal "$(request 1 | jq -r .model)" chosen-model
	assert_equal "$(dacli runs list --json | jq '.[0].output_tokens')" 20
	assert_contains "$(dacli runs show "$(last_run)")" "input_tokens: 50"
}

stops_on_provider_failure() {
	use_vendor "$1"
	model refuse "This account is closed"

	run -1 dacli work "Fix the answer" --verify ./check.sh

	assert_contains "$output" "This account is closed"
	assert_equal "$(dacli runs list --json | jq length)" 1
	assert_equal "$(git show main:answer.txt)" 41
}

lands_without_a_sandbox() {
	use_vendor "$1"
	hide_bwrap
	model shell 'echo 42 >answer.txt && dacli task done'

	run -0 dacli work "Fix the answer" --verify ./check.sh --accept "It is right" --cooperative

	assert_equal "$(git show main:answer.txt)" 42
}

@test "claude: lands a fix with no set-up, and leaves the operator's HOME unchanged" {
	lands_a_fix claude
}

@test "codex: lands a fix with no set-up, and leaves the operator's HOME unchanged" {
	lands_a_fix codex
}

@test "claude: a failed check reaches the model, whose second turn lands" {
	is_corrected claude
}

@test "codex: a failed check reaches the model, whose second turn lands" {
	is_corrected codex
}

@test "claude: its own file tools edit and create files" {
	edits_with_its_tools claude
}

@test "codex: its own file tools edit and create files" {
	edits_with_its_tools codex
}

@test "claude: a writer compiles, tests, commits, files a note and attests" {
	builds_and_reports claude
}

@test "codex: a writer compiles, tests, commits, files a note and attests" {
	builds_and_reports codex
}

@test "claude: a reader files a finding, attests, and cannot write" {
	reads_only claude
}

@test "codex: a reader files a finding, attests, and cannot write" {
	reads_only codex
}

@test "claude: --model reaches the provider and token usage comes back" {
	reports_usage claude
}

@test "codex: --model reaches the provider and token usage comes back" {
	reports_usage codex
}

@test "claude: a failing provider stops work, with the cause" {
	stops_on_provider_failure claude
}

@test "codex: a failing provider stops work, with the cause" {
	stops_on_provider_failure codex
}

@test "claude: --max-tokens ends a run from its live usage" {
	use_vendor claude
	init_with_task
	model shell true
	model shell 'sleep 600'

	run -1 dacli spawn --task 1 --max-tokens 30

	assert_contains "$output" "used up its 30 output tokens"
}

@test "codex: apply_patch is also a command in its shell" {
	use_vendor codex
	printf '*** Begin Patch\n*** Update File: answer.txt\n@@\n-41\n+42\n*** End Patch\n' >fix.patch
	commit_all "Add the patch"
	model shell 'cat fix.patch | apply_patch'

	run -0 dacli work "Fix the answer" --verify ./check.sh --max-turns 1

	assert_equal "$(git show main:answer.txt)" 42
}

@test "claude: lands a fix with --cooperative where there is no sandbox" {
	lands_without_a_sandbox claude
}

@test "codex: lands a fix with --cooperative where there is no sandbox" {
	lands_without_a_sandbox codex
}
