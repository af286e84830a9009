load ../support/common
load ../support/agents
load ../support/vendors

setup() {
	use_vendor codex
}

teardown() {
	stop_model
}

@test "apply_patch is also a command in Codex's shell" {
	printf '*** Begin Patch\n*** Update File: answer.txt\n@@\n-41\n+42\n*** End Patch\n' >fix.patch
	commit_all "Add the patch"
	model shell 'cat fix.patch | apply_patch'

	run -0 dacli work "Fix the answer" --verify ./check.sh --max-turns 1

	assert_equal "$(git show main:answer.txt)" 42
}

@test "Codex gets the variable that its provider's env_key names, and no other provider's" {
	printf '%s\n' 'env_key = "LAB_PASS"' 'env_http_headers = {X-Team = "TEAM"}' \
		'[model_providers.other]' 'name = "other"' 'env_key = "OTHER_KEY"' >>~/.codex/config.toml
	init_with_task
	model shell 'echo "Other: ${OTHER_KEY-none}" $LAB_PASS $TEAM'

	run -1 dacli spawn --task 1
	assert_contains "$output" "comes from LAB_PASS, so export that"
	run -0 env TEAM=pagers-9012 LAB_PASS=made-up-key-1234 OTHER_KEY=made-up-key-5678 dacli spawn --task 1

	assert_equal "$(request 1 | jq -r .key)" "Bearer made-up-key-1234"
	assert_contains "$(request 2)" "Other: none made-up-key-1234 pagers-9012"
	run -1 grep -r -e made-up-key-1234 -e pagers-9012 .dacli/runs
}

@test "Codex goes on over HTTPS where WebSockets are forbidden" {
	printf '%s\n' 'supports_websockets = true' >>~/.codex/config.toml
	sed -i 's/^stream_max_retries.*/stream_max_retries = 3/' ~/.codex/config.toml
	init_with_task

	run -0 dacli spawn --task 1

	assert_contains "$(transcript)" "3/3 (unexpected status 403"
}

@test "Codex keeps the user's limit on AGENTS.md, and certificate authority" {
	seq -f 'Rule %05g.' 5000 >AGENTS.md
	commit_all "Add the rules"
	sed -i '1i project_doc_max_bytes = 100000' ~/.codex/config.toml
	openssl req -x509 -newkey ed25519 -nodes -subj /CN=lab -keyout /dev/null -out ~/lab.pem
	init_with_task
	model shell 'cat "$CODEX_CA_CERTIFICATE"'

	run -0 env CODEX_CA_CERTIFICATE="$HOME/lab.pem" dacli spawn --task 1

	assert_contains "$(request 1)" "Rule 05000."
	assert_contains "$(request 2)" "BEGIN CERTIFICATE"
}
