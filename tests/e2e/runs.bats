load ../support/common
load ../support/agents

setup() {
	agents_setup
}

@test "runs list shows the newest first, and runs show every part of one" {
	assert_equal "$(dacli runs list --json)" "[]"
	script_agent first <<<'echo "from the first"'
	script_agent second <<<'false'
	run -0 dacli spawn --task 1 --runtime first
	id=$(last_run) agent=$(run_field child)
	run -1 dacli spawn --task 1 --runtime second

	assert_equal "$(dacli runs list --json | jq -r '.[] | .runtime, .outcome' | xargs)" \
		"second failed first ok"
	for ref in "$id" "${id,,}" "${id:0:20}" "$agent"; do
		run -0 dacli runs show "$ref"
		for part in "runtime: first" "outcome: ok" "The answer is right" "from the first"; do
			assert_contains "$output" "$part"
		done
	done
	run -1 dacli logs 0
	assert_contains "$output" "several runs"
}

@test "an unknown run is not found" {
	run -4 dacli runs show nosuch
	run -4 dacli logs ../tasks
}

@test "what an agent prints is shown inert, and is valid in JSON" {
	script_agent noisy <<<'printf "a\033]0;title\007b\rc\302\233d\377e\000f\n"; exit 1'

	run -1 dacli spawn --task 1
	shown=$output$(dacli runs list)$(dacli runs show "$(last_run)")$(transcript)

	for control in $'\e' $'\a' $'\r' $'\xc2\x9b'; do
		assert_lacks "$shown" "$control"
	done
	assert_contains "$(transcript)" 'a\x1b]0;title'
	dacli logs "$(last_run)" --json | jq -e '.transcript | endswith("f\n")'
}

@test "logs --tail counts lines, an unfinished last one too" {
	script_agent counter <<<'seq 4; printf 5'
	run -0 dacli spawn --task 1

	assert_equal "$(dacli logs "$(last_run)" --tail 2)" $'4\n5'
	assert_equal "$(dacli logs "$(last_run)" --tail 99)" "$(seq 5)"
	run -2 dacli logs "$(last_run)" --tail many
}

@test "runs show gives only the end of a long transcript, and of a long check's output" {
	script_agent quiet <<<true
	run -0 dacli spawn --task 1
	record=.dacli/runs/$(last_run)
	{ echo first; yes '{"type":"tool_progress"}' | head -70000; echo last; } >"$record/transcript.log"
	{ seq 200000; echo '{"type":"result"}'; } >"$record/check.log"

	run -0 dacli runs show 1

	assert_equal "$(jq -c '[.transcript, .check_output[:6], .check_output[-18:]]' <(dacli runs show 1 --json))" \
		'["last\n","41909\n","{\"type\":\"result\"}\n"]'
	assert_contains "$output" "only the transcript's end"
	assert_contains "$output" "$record/check.log"
}

@test "no record holds the run's token or a variable's value" {
	share_folder
	script_agent keeper --env PASSED <<<"echo \$DACLI_AGENT >'$SHARED/token'"

	PASSED=a-passed-value run -0 spawn_writer

	run -1 grep -rF -e a-passed-value -f "$SHARED/token" .dacli
}

@test "the records of an earlier dacli are listed and shown, beside a damaged one" {
	cp -r "$BATS_TEST_DIRNAME/../fixtures/format0/workspace/runs" .dacli/
	mkdir .dacli/runs/01MBBKKF000000000000000000
	printf '\377\0' >.dacli/runs/01MBBKKF000000000000000000/outcome.md

	assert_equal "$(dacli runs list --json | jq -c 'map([.outcome, .elapsed, .output_tokens])')" \
		'[["done (detached)","1s",420],["ok","55ms",null],["unknown",null,null]]'
	run -0 dacli logs 01MBBKKFGT
	assert_equal "$output" $'Reading the loan rules.\n[tool: Edit]\n[result] Due dates skip closed days.'
	run -0 dacli runs show 01MBBKKFGT
	assert_contains "$output" "cost_usd: 0.012500"

	echo "outcome: running (detached)" >.dacli/runs/01MBBKKF000000000000000000/outcome.md
	assert_equal "$(dacli runs list --json | jq -r '.[2].outcome')" unknown
}

@test "a check of several lines fails at the first that does" {
	script_agent fixer <<<'echo 42 >answer.txt'
	sed -i '2i verify: |\n  false\n  true' "$(task_file 1)"

	run -1 dacli work --task 1 --max-turns 1

	assert_contains "$output" "exit 1"
	assert_equal "$(git show main:answer.txt)" 41
}
