# Subscription logins in the real CLIs, against a provider that revokes a login whose refresh token
# is used twice.
load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	end_background
	stop_model
}

log_in_to_claude() {
	LOGIN=~/.claude/.credentials.json
	jq '{claudeAiOauth: {accessToken: .access_token, refreshToken: .refresh_token, expiresAt: 1000,
		scopes: [.scope], subscriptionType: "max"}}' "$MODEL/first.json" >"$LOGIN"
	jq -n --arg url "$MODEL_URL" '{env: {ANTHROPIC_BASE_URL: $url, HTTPS_PROXY: $url,
		NO_PROXY: "127.0.0.1", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"}}' >~/.claude/settings.json
	export NODE_EXTRA_CA_CERTS=$MODEL/certificate.pem
	dacli config sandbox_read "$NODE_EXTRA_CA_CERTS"
	dacli config sandbox_env NODE_EXTRA_CA_CERTS
	OWN_CALL=(claude -p hello)
}

log_in_to_codex() {
	LOGIN=~/.codex/auth.json
	jq '{auth_mode: "chatgpt", last_refresh: "2020-01-01T00:00:00Z",
		tokens: {id_token, access_token, refresh_token, account_id: "account"}}' \
		"$MODEL/first.json" >"$LOGIN"
	sed -i "1i chatgpt_base_url = \"$MODEL_URL/backend\"" ~/.codex/config.toml
	echo 'requires_openai_auth = true' >>~/.codex/config.toml
	export CODEX_REFRESH_TOKEN_URL_OVERRIDE=$MODEL_URL/oauth/token
	dacli config sandbox_env CODEX_REFRESH_TOKEN_URL_OVERRIDE
	OWN_CALL=(codex exec -c features.plugins=false hello)
}

# subscribe VENDOR: leaves the user with an expired login at $LOGIN.
subscribe() {
	MODEL_SERVER=$BATS_TEST_DIRNAME/token_server.py use_vendor "$1"
	init_with_task
	"log_in_to_$1"
}

# trades_were N: the provider rotated the login N times, and the user holds the last one.
trades_were() {
	assert_equal "$(<"$MODEL/logins.log")" "$(seq -f 'traded refresh-%g' 0 $(($1 - 1)))"
	assert_equal "$(grep -o 'refresh-[0-9]*' "$LOGIN")" "refresh-$1"
}

parallel_runs_refresh_once() {
	subscribe "$1"
	before=$(find ~ | sort)

	seq 3 | xargs -P 3 -I{} dacli spawn --task 1

	trades_were 1
	assert_equal "$(dacli runs list --json | jq -c 'map(.outcome)')" '["ok","ok","ok"]'
	assert_equal "$(find ~ | sort)" "$before"
	assert_lacks "$(<"$MODEL/log")" /mcp # the services connected to the account
	run -0 "${OWN_CALL[@]}" </dev/null
	trades_were 1
}

# The run is held in a tool call while the user's CLI rotates the login that both have.
follows_the_users_refresh() {
	subscribe "$1"
	share_folder
	mkfifo "$SHARED/go"
	model shell "touch $SHARED/waiting; cat $SHARED/go"
	in_background spawn_writer
	wait_until test -e "$SHARED/waiting"
	trades_were 1

	jq --slurpfile first "$MODEL/first.json" "$2" "$LOGIN" >~/expired
	mv ~/expired "$LOGIN"
	run -0 "${OWN_CALL[@]}" </dev/null
	trades_were 2
	echo >"$SHARED/go"

	await_background || fail "$(transcript)"
	assert_equal "$(run_field outcome)" ok
	trades_were 2
}

@test "Claude Code: runs that start together on an expired login refresh it once" {
	parallel_runs_refresh_once claude
}

@test "Claude Code: a Console sign-in is pointed out, and works with the keys in the docs" {
	subscribe claude
	rm "$LOGIN"
	export XDG_CONFIG_HOME=~/settings
	LOGIN=~/settings/anthropic/credentials/default.json
	edit_json ~/settings/anthropic/configs/default.json '{version: "1.0", organization_id: "o",
		workspace_id: "wrkspc_1", authentication: {type: "user_oauth", client_id: "c"}}'
	edit_json "$LOGIN" '$first[0] | {version: "1.0", type: "oauth_token", access_token,
		refresh_token, scope, expires_at: 1000}' --slurpfile first "$MODEL/first.json"
	chmod 600 "$LOGIN"
	run -1 dacli spawn --task 1
	assert_contains "$output" "A Claude Console sign-in"

	dacli runtime add console --preset claude-code-rw
	sed -n '/^### A Claude Console/,/^```$/p' "$BATS_TEST_DIRNAME/../../docs/runtimes.md" |
		sed '1,/^```yaml/d;$d' | sed -i '1r /dev/stdin' .dacli/runtimes/console.md
	dacli spawn --task 1 --runtime console

	trades_were 1
	run -0 "${OWN_CALL[@]}" </dev/null
	trades_were 1
}

@test "Codex: runs that start together on an expired login refresh it once" {
	parallel_runs_refresh_once codex
}

@test "Claude Code: a run goes on with the login that the user's own CLI refreshed" {
	follows_the_users_refresh claude '.claudeAiOauth.expiresAt = 1000'
}

@test "Codex: a run goes on with the login that the user's own CLI refreshed" {
	follows_the_users_refresh codex '.tokens.access_token = $first[0].access_token'
}

@test "Codex: a behavioral preflight on an expired login leaves the refresh to the run" {
	subscribe codex
	dacli runtime add careful --preset codex --behavioral-preflight codex-exec-json-v2

	run -0 dacli spawn --task 1

	trades_were 1
}
