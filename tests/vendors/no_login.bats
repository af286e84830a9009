# These CLIs stop before their first event when they have no login.
load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

says_to_log_in() {
	use_vendor "$1"
	rm -r "${HOME:?}/.$1"
	init_with_task

	run -1 env -u COPILOT_OFFLINE dacli spawn --task 1

	assert_contains "$output" "it is not logged in"
	grep -qx "kind: authentication" ".dacli/runs/$(last_run)/provider-outcome.txt"
}

@test "Copilot CLI without a login is an authentication failure" {
	says_to_log_in copilot
}

@test "Gemini CLI without a login is an authentication failure" {
	says_to_log_in gemini
}

@test "so is Gemini CLI without the key that its settings call for" {
	use_vendor gemini
	rm ~/.gemini/.env
	init_with_task

	run -1 env GOOGLE_CLOUD_PROJECT=lab dacli spawn --task 1

	assert_equal "$(sed -n 's/^kind: //p' ".dacli/runs/$(last_run)/provider-outcome.txt")" authentication
	grep -q GOOGLE_CLOUD_PROJECT ".dacli/runs/$(last_run)/invocation.txt"
}
