load ../support/common
load ../support/agents
load ../support/events

setup() {
	agents_setup
}

teardown() {
	end_background
}

@test "an agent that lingers after its result is ended, keeps its usage and is judged normally" {
	dacli config result_grace 1
	event_agent lingerer <<<'echo 42 >answer.txt; dacli task done; result 70; sleep 600'

	run -0 dacli work --task 1 --verify ./check.sh --no-land --max-turns 1

	assert_contains "$output" "lingered after its result"
	assert_equal "$(run_field outcome) $(run_field output_tokens)" "ok 70"
}

@test "a deadline that falls in the grace does not undo the result" {
	event_agent lingerer <<<'result 70; sleep 600'
	dacli config result_grace 10m

	run -0 dacli spawn --task 1 --timeout 1

	assert_equal "$(run_field outcome)" ok
}

@test "an error with which an agent answers its deadline does not hide the timeout" {
	event_agent polite <<<'trap "error Cancelled; exit 1" TERM; sleep 600 & wait'

	run -1 dacli spawn --task 1 --timeout 1

	assert_contains "$(transcript)" Cancelled
	assert_contains "$output" "timed out after 1s"
}

@test "an agent that writes a file, prints one event and goes silent is stalled, and recoverable" {
	dacli config idle_timeout 1
	event_agent silent <<<'echo 42 >answer.txt; spend m1 5; sleep 600'

	run -1 spawn_writer

	assert_equal "$(run_field outcome): $(run_field reason)" "stalled: printed nothing for 1s"
	assert_equal "$(git show "$(run_field saved):answer.txt")" 42
}

@test "an idle supervisor is never woken" {
	event_agent sleeper <<<'spend m1 5; sleep 600'
	in_background dacli spawn --task 1 --budget 4000
	wait_until grep -rqsx "spent: 5" .dacli/runs
	wait_until grep -q '^State:.S' "/proc/$BACKGROUND/status"

	before=$(grep ctxt_switches "/proc/$BACKGROUND/status")
	sleep 1

	assert_equal "$(grep ctxt_switches "/proc/$BACKGROUND/status")" "$before"
}

@test "token_limit_flag hands --max-tokens to the runtime, before the prompt's flag" {
	script_agent capped --token-limit-flag=--cap --mode arg --flag=-p <<<'echo "$1 $2 $3"'

	run -0 dacli spawn --task 1 --max-tokens 900

	assert_contains "$output" ENFORCED
	assert_equal "$(transcript)" "--cap 900 -p"
	assert_equal "$(record_field invocation.txt max_tokens_mode)" runtime-enforced
}

@test "--force does not make --max-tokens advisory" {
	script_agent plain <<<'true'

	run -3 dacli spawn --task 1 --max-tokens 900 --force
	assert_equal "$(dacli runs list --json)" "[]"
	run -0 dacli spawn --task 1 --max-tokens 900 --allow-advisory-tokens
	assert_equal "$(record_field invocation.txt max_tokens_mode)" advisory-only
}

@test "a runtime's lacks are announced only when they are asked for" {
	script_agent plain <<<'true'

	run -0 dacli spawn --task 1
	assert_lacks "$output" "runtime plain"
	run -0 dacli spawn --task 1 --budget 4000 --model large
	assert_contains "$output" "ADVISORY ONLY: runtime plain does not count tokens"
	assert_contains "$output" "runtime plain has no model flag"
	run -1 dacli work --task 1 --verify ./check.sh
	assert_lacks "$output" "cannot resume"
	event_agent paid <<<'result 10'
	run -1 dacli work --task 1 --runtime paid
	assert_equal "$(grep -c "cannot resume a session" <<<"$output")" 1
}

@test "a role's budget and max_turns apply unless a flag is given" {
	event_agent spender <<<'echo "$DACLI_RUN" >>log.txt; spend m1 5000; result 5000'
	event_agent endless <<<'spend m1 5000; sleep 600'
	event_agent frugal <<<'echo "$DACLI_RUN" >>log.txt; result 10'
	dacli role add thrifty --grant rw --runtime spender --budget 4000 --max-turns 2

	run -1 dacli spawn --task 1 --role thrifty --runtime endless --claim .
	assert_equal "$(run_field reason)" "used up its 4000 output tokens"
	run -0 dacli spawn --task 1 --role thrifty --claim . --budget 6000
	run -1 dacli work --task 1 --role thrifty --verify ./check.sh
	assert_contains "$output" "after its budget of 4000 output tokens"
	run -1 dacli work --task 1 --role thrifty --runtime frugal
	assert_contains "$output" "after 2 turns"
}
