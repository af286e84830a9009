load ../support/common
load ../support/agents
load ../support/events

setup() {
	agents_setup
}

# in_run RUNTIME: what its newest run printed.
in_run() {
	dacli logs "$(dacli runs list --json | jq -r --arg name "$1" 'map(select(.runtime == $name))[0].id')"
}

@test "a grandchild's spending stops every run under the budget" {
	dacli task add Second
	event_agent top <<<'spend m1 1000; dacli spawn --task 2 --runtime middle --grant rw --claim .; sleep 600'
	event_agent middle <<<'spend m1 1000; dacli spawn --task 1 --runtime leaf; sleep 600'
	event_agent leaf <<<'spend m1 2500; sleep 600'

	run -1 spawn_writer --runtime top --budget 4000
	dacli wait >/dev/null || true

	top=$(each_run .id | cut -d' ' -f1)
	assert_equal "$(each_run .output_tokens)" "1000 1000 2500"
	assert_equal "$(record_field outcome.md reason "$top")" "used up its 4000 output tokens"
	assert_equal "$(run_field reason)" "used up the 4000 output tokens that it shares with run $top"
	assert_equal "$(record_field budget.txt spent "$top")" 4500
}

@test "a child cannot be given more than is left" {
	event_agent top <<-'EOF'
		dacli spawn --task 1 --runtime leaf --budget 5000 >/dev/null 2>&1
		dacli spawn --task 1 --runtime leaf --budget 5000; echo "exit $?"
	EOF
	event_agent leaf <<<'spend m1 1500; result 1500'

	run -0 spawn_writer --runtime top --budget 6000

	assert_contains "$(in_run top)" "a budget of 5000 is more than the 4500 output tokens"
	assert_contains "$(in_run top)" "exit 3"
	assert_equal "$(each_run .runtime)" "top leaf"
}

@test "agents nest three deep and no further" {
	script_agent nester <<-'EOF'
		number=$(dacli task add "Below $DACLI_RUN" --force --json | jq .seq)
		dacli spawn --task "$number" --runtime nester --grant rw --claim .
		echo "exit $?"
	EOF

	run -0 spawn_writer

	assert_equal "$(each_run .outcome)" "ok ok ok"
	assert_contains "$(transcript)" "agents may nest 3 deep"
	assert_contains "$(transcript)" "exit 3"
}

@test "of six children spawned at once, exactly max_fan_out start, and the operator is not capped" {
	dacli config max_fan_out 2
	script_agent sleeper <<<'sleep 600'
	script_agent top <<-'EOF'
		for n in 1 2 3 4 5 6; do
			{ dacli spawn --task 1 --runtime sleeper --detach >/dev/null 2>&1; echo $?; } &
		done | sort | tr '\n' ' '
	EOF
	for _ in 1 2 3; do
		dacli spawn --task 1 --runtime sleeper --detach --timeout 30
	done

	run -0 spawn_writer --runtime top
	dacli kill --all

	assert_equal "$(in_run top)" "0 0 3 3 3 3 "
}

@test "what children spent in one turn is gone in the next" {
	event_agent top <<<'dacli spawn --task 1 --runtime leaf; result 100'
	event_agent leaf <<<'spend m1 2500; result 2500'

	run -1 dacli supervise --task 1 --runtime top --grant rw --claim . --budget 4000 --max-turns 4

	assert_contains "$output" "its 4000 output tokens"
	assert_equal "$(each_run .runtime)" "top leaf top leaf"
}

@test "an estimate from one turn does not stop the next" {
	script_agent talker <<<'seq 9000; sleep 0.1'

	run -1 dacli supervise --task 1 --budget 4000 --max-turns 2

	assert_equal "$(each_run '"\(.outcome),\(.tokens_are)"')" "ok,estimated ok,estimated"
}
