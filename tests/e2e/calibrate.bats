load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	put_task 099-next "estimate: {optimistic: 4, probable: 4, pessimistic: 4}" <<<"# Next"
}

# put_run N TASK OUTCOME [USAGE LINE]...: a run of the year 2016, by builder/small/stub.
put_run() {
	local run
	run=.dacli/runs/01ARZ3NDEK$(printf %016d "$1")

	mkdir -p "$run"
	printf '%s\n' "task: t-$2" "role: builder" "model: small" "runtime: stub" "grant: rw" \
		"max_tokens: 1000" >"$run/invocation.txt"
	printf '%s\n' "outcome: $3" "elapsed: $1.5s" >"$run/outcome.md"
	printf '%s\n' "${@:4}" >"$run/usage.txt"
}

# put_samples N...: task N has 2 points, and took N hours and N hundred tokens.
put_samples() {
	local n name

	for n; do
		name=$(printf %03d "$n")-old
		put "projects/core/tasks/done/$name.md" "id: t-$name" \
			"estimate: {optimistic: 2, probable: 2, pessimistic: 2}" <<-EOF
				# Old
				## Log
				- 2027-01-01T00:00:00Z claimed by a-one
				- 2027-01-01T$(printf %02d "$n"):00:00Z completed by a-one
			EOF
		put_run "$n" "$name" ok "output_tokens: ${n}00"
	done
}

squeezed() {
	dacli "$@" | tr -s ' '
}

@test "calibrate says what a sample is when there are none" {
	prints "no samples yet: one is a task that was estimated, claimed and done" dacli calibrate
}

@test "nine samples are provisional, and estimates and briefs stay silent" {
	put_samples {1..9}
	prints '{"samples":9,"median":250,"calibrated":false}' json '.agents[0].tokens_per_point' calibrate
	assert_contains "$(squeezed calibrate)" "builder/small/stub n=9 median 250 tokens/point provisional, n<10"
	prints null json .empirical estimate 99
	assert_lacks "$(dacli context 99)" calibrated
}

@test "the tenth sample gives a range to calibrate, estimate and the brief" {
	put_samples {1..10}
	assert_contains "$(squeezed calibrate)" "small (Te ≤ 3) n=10 median 2.75 h/point p10–p90 0.95–4.55 AUTHORITATIVE"
	assert_contains "$(squeezed estimate 99)" "n=10 median 1100 output tokens p10–p90 380–1820 AUTHORITATIVE"
	assert_contains "$(dacli context 99)" "calibrated: about 11h0m (p10–p90 3h48m–18h12m, n=10)"
}

@test "spawn --advise suggests a budget from the tenth sample on, and launches nothing" {
	local advise=(dacli spawn --task 99 --role builder --model small --runtime stub --advise)

	script_agent stub --model-flag=--model <<<true
	dacli role add builder --summary Builds
	put_samples {1..9}
	assert_contains "$("${advise[@]}")" "PROVISIONAL: builder/small/stub has 9 of the 10 samples"
	put_samples 10
	before=$(tree_digest)

	run -0 "${advise[@]}" --max-tokens 500 --claim src
	assert_contains "$output" "suggested budget: 1100 output tokens (measured-token-cost"
	assert_contains "$output" "may not fit in 500"
	assert_contains "$output" UNSUPPORTED
	assert_equal "$(dacli supervise "${advise[@]:2}")" "$("${advise[@]}")"
	assert_equal "$(tree_digest)" "$before"

	rm .dacli/runs/*/usage.txt
	assert_contains "$("${advise[@]}")" "by the clock, expect about 11h0m"
}

@test "estimated and partial figures calibrate nothing, and changed records show at once" {
	put_samples {1..10}
	prints 10 json .overall.tokens_per_point.samples calibrate
	put_run 1 001-old ok "output_tokens: 100" "estimated: true"
	put_run 2 002-old ok "output_tokens: 200" "partial: true"
	rm -r .dacli/runs/*0003
	prints '[10,7]' json '.overall | [.hours_per_point.samples, .tokens_per_point.samples]' calibrate
}

@test "metrics counts outcomes, retries, time, tokens and help" {
	put_samples 1 2
	put_run 3 002-old stalled "output_tokens: 50" "estimated: true"
	put_run 4 099-next "running (detached)"
	echo "- 2027-01-01T03:00:00Z approved by a-root at abc" >>"$(task_file 2)"
	prints "window: current
runs: 4, of which 3 ended
completion: 67% (n=3)
retries: 33% (n=3)
failures: 1
 stalled: 1
wall time: median 2.5s, total 7.5s (n=3)
output tokens: 300 (n=2)
estimated tokens: 50 (n=1)
budgets: 4000 (n=4)
needed a person: 50% (n=2)" squeezed metrics
}

@test "metrics keeps to a project and a window" {
	put_samples 1
	dacli project add Other
	prints 1 json .runs metrics --project core
	prints 0 json .runs metrics --project other
	prints '["today",0,null]' json '[.window.name, .runs, .completion.value]' metrics --since 24h --name today
	prints 1 json .runs metrics --since 500000h
}
