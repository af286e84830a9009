load ../support/common
load ../support/agents
load ../support/lifecycle

setup() {
	lifecycle_setup
	script_agent stray <<<'mkdir dir-old; echo x >dir-old/x; dacli task done; echo 42 >answer.txt'
	run -1 dacli spawn --task 1 --grant rw --claim 'dir/**,answer.txt'
	RUN=$(last_run)
	assert_contains "$output" "dacli handoff show $RUN"
}

teardown() {
	lifecycle_teardown
}

@test "handoff shows refused work, and consume takes only what was saved" {
	ref=refs/dacli/runs/$RUN
	commit=$(git rev-parse "$ref")
	assert_equal "$(dacli handoff show "$RUN" --json | jq -c '[.files, .commit, .consumed]')" \
		"[[\"answer.txt\",\"dir-old/x\"],\"$commit\",null]"

	git update-ref "$ref" main
	run -3 dacli handoff consume "$RUN"
	git update-ref "$ref" "$commit"
	run -3 env DACLI_AGENT="$(dacli agent spawn --grant rw --json | jq -r .token)" dacli handoff consume "$RUN"
	assert_contains "$output" "only the workspace's owner"
	run -0 dacli handoff consume "$RUN"

	assert_equal "$(dacli handoff show "$RUN" --json | jq 'has("consumed")')" true
	assert_equal "$(git branch --format='%(refname:short)')" main
}

@test "claim expand lets the next run do what was refused" {
	run -3 dacli claim expand --task 2 --run "$RUN" --add dir-old --reason Needed
	run -3 dacli claim expand --task 1 --run "$RUN" --add ../up --reason Needed
	run -3 dacli claim expand --task 1 --run "$RUN" --add ./dir --reason Needed

	run -0 dacli claim expand --task 1 --run "$RUN" --add dir-old --reason Needed

	assert_equal "$output" "001-fix-the-answer now claims dir, answer.txt, dir-old"
	assert_equal "$(jq -c '[.old_claims, .reason]' ".dacli/runs/$RUN"/claim-expansion-*.json)" \
		'[["dir","answer.txt"],"Needed"]'
	run -0 dacli spawn --task 1 --grant rw
	run -4 dacli handoff show "$(last_run)"
}

@test "runs prune spares live runs and the newest, and keeps saved work" {
	script_agent sleeper <<<'sleep 600'
	live=$(detach sleeper)
	dacli spawn --task 2 --runtime stray || true
	newest=$(last_run)

	run -0 dacli runs prune --keep 1

	assert_equal "$output" "pruned $RUN; its work stays at refs/dacli/runs/$RUN"
	assert_equal "$(dacli runs list --json | jq -r '.[].id' | xargs)" "$newest $live"
	assert_equal "$(git show "refs/dacli/runs/$RUN:answer.txt")" 42
}

@test "replay gives each run's brief, then its agent's events" {
	dacli wait "$(detach stray --grant rw --claim .)"
	steps() { dacli replay --json "$@" | jq -r '.[].kind' | xargs; }

	assert_equal "$(steps "$RUN")" "brief propose-status"
	assert_equal "$(steps --task 1)" "brief propose-status brief propose-status exit"
	assert_equal "$(dacli replay "$RUN" --full --json | jq -j '.[0].text')" "$(<".dacli/runs/$RUN/brief.md")"
	run -4 dacli replay --task 2
	run -2 dacli replay
}
