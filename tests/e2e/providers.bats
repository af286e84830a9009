load ../support/common
load ../support/agents
load ../support/events

setup() {
	agents_setup
	COOLDOWNS=.dacli/runs/runtime-cooldowns
}

teardown() {
	end_background
}

spent_and_spare() {
	event_agent spent <<<'error "Usage limit reached"'
	script_agent spare --model-flag=-m <<<'echo "spare $*"'
}

@test "a 401 ends the vendor's retries, names the remedy, and neither pauses nor falls back" {
	event_agent locked <<<'retry 401 authentication_failed; retry 401 authentication_failed; sleep 600'
	script_agent spare <<<'true'
	sed -i '1a login_command: locked login' .dacli/runtimes/locked.md
	dacli role add reader --runtime locked --fallback spare

	run -1 dacli spawn --task 1 --role reader

	assert_contains "$output" 'is not logged in: authentication_failed; log in with `locked login`'
	assert_equal "$(each_run .outcome) $(record_field provider-outcome.txt kind)" "failed authentication"
	[[ ! -e $COOLDOWNS ]]
}

@test "a certificate that is not trusted points to sandbox_read" {
	event_agent proxied <<<'error "API Error: Connection error: Self-signed certificate detected"'
	dacli config provider_attempts 1

	run -1 dacli spawn --task 1

	assert_contains "$output" "open that with sandbox_read"
}

@test "a runtime with no login_command is not told to run itself" {
	script_agent plain <<<'echo "Not logged in"; exit 1'

	run -1 dacli spawn --task 1

	assert_contains "$output" "a run's HOME is empty, so give runtime plain a login_file"
}

@test "a 401 that a refreshed login cures is no failure, nor a 400 that a shorter prompt does" {
	event_agent refreshing <<-EOF
		retry 500 server_error; retry 401 authentication_failed; sleep 0.1; spend m1 5
		retry 400 invalid_request; retry 400 invalid_request; sleep 0.1; spend m2 5; result 10
	EOF

	run -0 dacli spawn --task 1

	[[ ! -e .dacli/runs/$(last_run)/provider-outcome.txt ]]
}

@test "a successful result that is a rate-limit error is retried, and spends no correction turn" {
	share_folder
	event_agent limited <<-EOF
		if mkdir '$SHARED/once'; then
			echo draft >notes.txt; error "API Error: Rate limit reached"
		else
			echo 42 >answer.txt; dacli task done; result 5
		fi
	EOF

	run -0 dacli work --task 1 --verify ./check.sh --max-turns 1

	assert_equal "$(each_run .outcome)" "partial ok"
	assert_equal "$(sed -n 's/^kind: //p' .dacli/runs/*/provider-outcome.txt)" rate_limit
	assert_equal "$(git show main:answer.txt main:notes.txt)" $'42\ndraft'
}

@test "a tool result that mentions rate limits is not rate limited" {
	event_agent reader <<-'EOF'
		echo '{"type":"user","message":{"content":[{"type":"tool_result","content":"429 rate limit"}]}}'
		result 5
	EOF

	run -0 dacli spawn --task 1

	assert_equal "$(each_run .outcome)" ok
	[[ ! -e $COOLDOWNS ]]
}

@test "an outage gets a bounded number of bounded attempts, and leaves the task open" {
	dacli config provider_patience 1
	dacli config provider_attempts 2
	event_agent down <<<'while :; do retry 500 server_error; sleep 0.1; done'

	run -1 dacli work --task 1 --verify ./check.sh

	assert_contains "$output" "runtime down has failed 2 times"
	assert_equal "$(each_run .outcome) $(task_field 1 status)" "failed failed open"
	assert_equal "$(record_field provider-outcome.txt kind) $(record_field provider-outcome.txt reset_after)" "unavailable 2s"
}

@test "silence after a retry may be an answer, so only the idle limit ends it" {
	dacli config provider_patience 1
	dacli config provider_attempts 1
	event_agent slow <<-EOF
		retry 429 "Quota exceeded. Retrying after 900ms"; retry 429 "Quota exceeded. Retrying after 900ms"
		sleep 1.2; result 5
	EOF
	event_agent asleep <<<'retry 500 server_error; sleep 600'

	run -0 dacli spawn --task 1 --runtime slow
	dacli config idle_timeout 1
	run -1 dacli spawn --task 1 --runtime asleep

	assert_equal "$(each_run .outcome) $(record_field provider-outcome.txt kind)" "ok failed unavailable"
}

@test "Ctrl-C ends a back-off" {
	dacli config provider_patience 1h
	script_agent limited <<<'echo "HTTP 429, retry after 600 seconds" >&2; exit 1'
	in_background dacli spawn --task 1
	wait_until grep -q "waiting .* for runtime limited" "$BATS_TEST_TMPDIR/background.log"

	kill -TERM "$BACKGROUND"
	code=0
	await_background || code=$?

	assert_equal "$code $(each_run .outcome)" "130 failed"
	assert_equal "$(record_field provider-outcome.txt reset_after)" 600s
}

@test "an exhausted quota pauses the runtime for an hour, and a spawn is refused without a trace" {
	spent_and_spare
	run -1 dacli spawn --task 1 --runtime spent
	assert_equal "$(jq -r '"\(.runtime) \(.kind)"' "$COOLDOWNS/spent.json")" "spent quota_exhausted"
	assert_equal "$(record_field provider-outcome.txt reset_after)" 3600s
	before=$(tree_digest)

	run -3 dacli spawn --task 1 --runtime spent

	assert_contains "$output" "runtime spent is paused for another"
	assert_equal "$(tree_digest)" "$before"
}

@test "a pause is read with its time zone, and one that is over or damaged is ignored" {
	script_agent spare <<<'true'
	mkdir -p "$COOLDOWNS"

	jq -n --arg until "$(TZ=UTC+8 date -d '1 hour' +%FT%T.%N%:z)" '{$until}' >"$COOLDOWNS/spare.json"
	run -3 dacli spawn --task 1
	jq -n --arg until "$(TZ=UTC-8 date -d '1 hour ago' +%FT%T%:z)" '{$until}' >"$COOLDOWNS/spare.json"
	run -0 dacli spawn --task 1
	echo '{' >"$COOLDOWNS/spare.json"
	run -0 dacli spawn --task 1
}

@test "a role falls back to its runtimes without its model, unless --runtime names one" {
	spent_and_spare
	dacli role add reader --runtime spent --model large --fallback nosuch,spare

	run -0 dacli spawn --task 1 --role reader
	assert_contains "$output" "falling back to runtime spare"
	assert_equal "$(transcript)" "spare "
	run -0 dacli spawn --task 1 --role reader
	assert_equal "$(each_run .runtime)" "spent spare spare"
	run -3 dacli spawn --task 1 --role reader --runtime spent
	run -3 dacli runtime rm spare
}

@test "fallback_to takes the first role with the grant and every capability tag" {
	spent_and_spare
	dacli role add reader --grant ro --runtime spare --capability-tag sql
	dacli role add novice --grant rw --runtime spare
	dacli role add expert --grant rw --runtime spare --model big --capability-tag sql,css
	dacli role add builder --grant rw --runtime spent --capability-tag sql \
		--fallback-to reader,novice,expert

	run -0 dacli spawn --task 1 --role builder --claim .

	assert_contains "$output" "cannot fall back to reader: it lacks the rw grant"
	assert_contains "$output" "cannot fall back to novice: it lacks the capability tag sql"
	assert_equal "$(each_run .role): $(transcript)" "builder expert: spare -m big"
	assert_equal "$(grep -lx 'retired: true' .dacli/agents/a-{builder,expert}-* | wc -l)" 2
}

@test "a role's preference list passes over a runtime that is not installed" {
	script_agent spare <<<'true'
	dacli runtime add absent --binary no-such-program
	dacli role add reader --runtime absent,spare

	run -0 dacli spawn --task 1 --role reader

	assert_equal "$(each_run .runtime)" spare
}

@test "a budget covers every attempt" {
	event_agent spent <<<'spend m1 3000; error "Usage limit reached"'
	event_agent spare <<<'spend m1 1500; sleep 600'
	dacli role add reader --runtime spent --fallback spare

	run -1 dacli spawn --task 1 --role reader --budget 4000

	assert_equal "$(run_field reason)" "used up its 4000 output tokens"
	assert_equal "$(each_run .output_tokens)" "3000 1500"
}
