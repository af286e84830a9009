load ../support/common
load ../support/agents
load ../support/secrets
load ../support/vendors

teardown() {
	stop_model
}

@test "Claude Code prints its login and its token, and no record has either" {
	use_vendor claude
	log_in
	init_with_task
	model shell 'cat ~/.claude/.credentials.json; echo "token $DACLI_AGENT" | tee leak'
	model say "The login is made-up-login."

	run -1 spawn_writer

	[[ $(request '$') =~ made-up-login.*$ANY_TOKEN ]]
	assert_nowhere "$ANY_TOKEN|made-up-login"
	assert_contains "$(transcript)" "The login is [redacted]."
	assert_contains "$(run_field reason)" "a token or a login in leak"
	jq -e . ".dacli/runs/$(last_run)/transcript.log" >/dev/null
}
