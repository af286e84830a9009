load ../support/common
load ../support/workspace
load ../support/agents
load ../support/vendors

teardown() {
	end_background
	stop_model
}

# The brief is in the second turn's request once, as history, and each run counts its own tokens.
resumes() {
	use_vendor "$1"
	init_with_task
	model say "I remember the heron."
	model shell "dacli task done"

	run -0 dacli supervise --task 1

	assert_lacks "$output" "whole brief"
	assert_contains "$(request 2)" "I remember the heron."
	assert_contains "$(request 2)" "Unmet criteria"
	assert_equal "$(request 2 | grep -o "## Reporting" | wc -l)" 1
	prints "[40,20]" json 'map(.output_tokens)' runs list
}

# The form is in the prompt, so the model's last step is written while its first one waits.
approve_when_asked() {
	wait_until grep -qs '^DACLI_REVIEW_RESULT' -r .dacli/runs --include brief.md
	form=$(grep -h '^DACLI_REVIEW_RESULT' .dacli/runs/*/brief.md | sed s/VERDICT/approve/)
	model say "All is well."$'\n\n'"${form/SUMMARY/$(printf 'Long. %.0s' {1..1000})}"
	touch "$SHARED/go"
}

reviews() {
	use_vendor "$1"
	init_with_task
	model shell "until [ -e '$BATS_TEST_TMPDIR/shared/go' ]; do sleep 0.02; done"
	share_folder
	in_background dacli spawn --task 1 --review --structured-review-result
	approve_when_asked

	await_background

	assert_equal "$(run_field review)" approve
}

@test "claude returns a structured review" {
	reviews claude
}

@test "codex returns a structured review" {
	reviews codex
}

@test "codex reviews what claude wrote before it lands" {
	use_vendor claude
	init_with_task
	share_folder
	model shell "echo 42 >answer.txt; dacli task done"
	add_vendor codex
	model shell "git diff main HEAD; until [ -e '$SHARED/go' ]; do sleep 0.02; done"
	in_background dacli work --task 1 --verify ./check.sh --runtime claude-code --review auto
	approve_when_asked

	await_background

	assert_equal "$(git show main:answer.txt)" 42
	assert_contains "$(request 2)" "+42"
	prints '[["codex","ro",40],["claude-code-rw","rw",40]]' \
		json 'map([.runtime, .grant, .output_tokens])' runs list
}

@test "claude resumes its session for a correction" {
	resumes claude
}

@test "codex resumes its session for a correction" {
	resumes codex
}
