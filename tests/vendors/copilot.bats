load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

@test "Copilot CLI gets none of the account's connectors, memories, sessions or other repositories" {
	MODEL_SERVER=$BATS_TEST_DIRNAME/copilot_account.py use_vendor copilot
	unset COPILOT_OFFLINE
	rm ~/.copilot/providers.json
	edit_json ~/.copilot/config.json '{host: "https://github.com", login: "me"} |
		{loggedInUsers: [.], lastLoggedInUser: ., copilotTokens: {"\(.host):me": "gho_made_up"}}'
	printf '// Mine.\n{"model": "gpt-4.1", "storeTokenPlaintext": true}\n' >~/.copilot/settings.json
	init_with_task
	# GitHub turns that feature on account by account.
	export COPILOT_CLI_ENABLED_FEATURE_FLAGS=MANAGED_MCP_SERVERS COPILOT_DEBUG_GITHUB_API_URL=$MODEL_URL
	dacli config sandbox_env 'COPILOT_CLI_ENABLED_FEATURE_FLAGS, COPILOT_DEBUG_GITHUB_API_URL'

	run -0 dacli spawn --task 1 --allow-user-config

	assert_equal "$(request 1 | jq -r .key)" "Bearer gho_made_up"
	run -1 grep -E 'connectors|memory' "$MODEL/log"
	run -1 grep -E '"name": "(semantic_code_search|session_store_sql|create)"' "$MODEL/requests.jsonl"
}

@test "Copilot CLI goes through the proxy in its settings" {
	use_vendor copilot
	edit_json ~/.copilot/settings.json ".proxyUrl = \"$MODEL_URL\""
	init_with_task

	run dacli spawn --task 1

	# Only a proxy is asked for a whole URL.
	assert_contains "$(<"$MODEL/log")" "POST $MODEL_URL/"
}
