load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	linked_workspace
}

@test "an escalation becomes one question and one issue, however often it is tried" {
	dacli task add "Ship it" --accept "It is out"
	call=(escalate $'The licence forbids this\nFixes #9' --about 1 --github)
	DACLI_AGENT=$(new_agent a-reader ro) exits 3 "rw grant" dacli "${call[@]}"
	assert_contains "$(dacli "${call[@]}" --dry-run)" "would file in acme/widgets: [dacli] The licence"
	hub 'repo.visibility = "public"'
	exits 3 "--allow-public" dacli "${call[@]}"
	prints "" writes
	prints 0 json length threads

	hub 'repo.visibility = "private"; fault("POST .*issues", "drop")'
	exits 1 "but not on GitHub" dacli "${call[@]}"
	prints false json .issue.existed "${call[@]}"
	prints true json .issue.existed "${call[@]}"
	prints 1 json length threads
	prints "[dacli] The licence forbids this" hub '[issue] = repo.issues.values(); issue["title"]'
	assert_lacks "$(hub 'issue["body"]')" "Fixes #9"
	dacli escalate Other --github
	dacli undo
	prints 1 json length threads
}

@test "a report goes only where it is sent, and holds a transcript only if asked to" {
	dacli task add "Ship it" --accept "It is out"
	dacli config name Skunkworks
	script_agent talker <<<'echo "secret plans in $PWD"; ! dacli report Mine 2>&1'
	hub 'add_repo("tools/dacli", None, "public"); theirs = repos["tools/dacli"].issues'
	exits 2 "DACLI_REPORT_REPO" dacli report "It broke"
	export DACLI_REPORT_REPO=tools/dacli
	dacli spawn --task 1
	assert_contains "$(dacli logs "$(last_run)")" "not for an agent in a run"
	reader=$(new_agent a-reader ro)
	for flag in --disclose --repo=acme/widgets; do
		exits 3 "rw grant" as_agent "$reader" report "It broke" "$flag"
	done
	dacli report "It broke" --dry-run
	prints "" writes

	for existed in false true; do
		DACLI_AGENT=$reader prints $existed json .existed report "It broke" --run "$(last_run)"
	done
	sent=$(writes)
	assert_contains "$sent" '"[agent-report] It broke"'
	assert_contains "$sent" "were withheld"
	for private in Skunkworks "secret plans" "$(sed -n 's/^id: //p' .dacli/config.yml)"; do
		assert_lacks "$sent" "$private"
	done
	dacli report "It broke" --run "$(last_run)" --disclose
	assert_contains "$(hub 'theirs[2]["body"]')" $'`Skunkworks`'
	assert_contains "$(hub 'theirs[2]["body"]')" $'\n    secret plans in .'

	cd "$HOME"
	prints "filed as https://github.com/tools/dacli/issues/3" dacli report "No workspace"
	[[ ! -e .dacli ]]
}
