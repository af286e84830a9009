load ../support/common
load ../support/agents
load ../support/lifecycle

setup() {
	lifecycle_setup
	script_agent sleeper <<<'echo ready; sleep 600'
}

teardown() {
	lifecycle_teardown
}

@test "a detached run ends on time by itself after its launcher's whole group is killed" {
	run -137 setsid -w bash -c 'dacli spawn --task 1 --grant rw --claim . --detach --timeout 1 && kill -9 0'
	id=$(basename .dacli/runs/0*)

	wait_until grep -rq "run $id ended: timed out after" .dacli/events

	assert_equal "$(dacli wait "$id" --json | jq -r '.[0] | "\(.outcome), \(.result): \(.reason)"')" \
		"stalled, timed out: timed out after 1s"
	[[ -s .dacli/runs/$id/timed_out.txt ]]
	assert_equal "$(dacli agents)" "no agent is running"
	assert_equal "$(grep -c '^retired: true' ".dacli/agents/$(of_run "$id" child).md")" 1
	run -0 detach sleeper --grant rw --claim .
}

@test "a supervisor holds none of its launcher's descriptors" {
	id=$(detach sleeper 7>launcher.txt <answer.txt)

	run -0 readlink "/proc/$(supervisor_of "$id")/fd/"{0,1,2}
	assert_equal "$(xargs <<<"$output")" "/dev/null /dev/null /dev/null"
	assert_lacks "$(ls -l "/proc/$(supervisor_of "$id")/fd")" launcher.txt
}

@test "wait reports an exit status and a signal as such, and refuses an unknown run" {
	script_agent seven <<<'echo No room; echo "hint: make some"; exit 7'
	script_agent shot <<<'kill -9 $$'
	first=$(detach seven)
	second=$(detach shot)

	run -0 dacli wait "$second" "$first" --json

	assert_equal "$(jq -r '.[] | "\(.outcome): \(.reason)"' <<<"$output")" \
		$'failed: exited with status 7: No room\nfailed: exited with status 137 (Killed)'
	run -4 dacli wait nosuch
	run -4 dacli kill "$first"
}

@test "wait says what came of a run, and its record has every key of format 0" {
	script_agent idle <<<true
	script_agent noter <<<'dacli note add finding Seen'
	script_agent stuck <<<'{ echo "No key"; seq 20000; } >~/blocked.txt'
	id=$(detach idle)
	detach noter
	detach stuck

	assert_equal "$(dacli wait --json | jq -c 'map(.result)')" '["no visible result","done","blocked"]'
	cd ".dacli/runs/$id"
	for key in max_tokens external_context_{override,sources} prompt_{schema,version} contract_hash; do
		grep "^$key: ." invocation.txt
	done
	grep -E '^pgid: [0-9]+$' proc.txt
	date -d "$(sed -n 's/^pid_start: //p' proc.txt)"
	grep "^elapsed_since_start: " outcome.md
	assert_equal "$(head -1 outcome.md)" "outcome: no visible result (detached)"

	cd "$REPO"
	sed -i '/^ending:/d; s/^outcome:.*/outcome: ok/' ".dacli/runs/$id/outcome.md" # as 0.1 wrote it
	assert_equal "$(of_run "$id" outcome)" ok
	assert_contains "$(dacli wait "$id")" "(no visible result)"
}

@test "wait with no names shows a run that had already ended, once" {
	script_agent crasher <<<'exit 7'
	id=$(detach crasher)
	wait_until live_count_is 0

	assert_equal "$(dacli wait --json | jq -r '.[] | "\(.id) \(.reason)"')" "$id exited with status 7"
	assert_equal "$(dacli wait)" "no agent is running"
}

@test "wait fails at its own timeout, and leaves the run alone" {
	id=$(detach sleeper)

	run -1 dacli wait --timeout 1

	assert_contains "$output" "still running after 1s: $id"
	assert_equal "$(head -1 ".dacli/runs/$id/outcome.md")" "outcome: running (detached)"
	assert_equal "$(live_count)" 1
}

@test "wait finalises a run whose supervisor died, with its work" {
	script_agent writer <<<'echo 42 >answer.txt; echo ready; sleep 600'
	id=$(detach writer --grant rw --claim .)
	wait_until has_printed "$id" ready
	kill -9 "$(supervisor_of "$id")"

	run -0 --separate-stderr dacli wait --json

	assert_equal "$(jq -r '.[] | "\(.id) \(.outcome)"' <<<"$output")" "$id interrupted"
	assert_equal "$(jq -r '.[].reason' <<<"$output")" "was ended when its supervisor died"
	assert_equal "$(git show "refs/dacli/runs/$id:answer.txt")" 42
	assert_equal "$(grep -rl "run $id ended: interrupted" .dacli/events | wc -l)" 1
}

@test "kill ends a descendant that left the session and ignores SIGTERM, and keeps the work" {
	share_folder
	script_agent stubborn <<-EOF
		trap '' TERM
		echo 42 >answer.txt
		setsid flock $SHARED/held sh -c 'echo ready; sleep 600' &
		sleep 600
	EOF
	id=$(detach stubborn --grant rw --claim .)
	wait_until has_printed "$id" ready

	run -0 dacli kill --child "$(of_run "$id" child)" --grace 1 --json

	assert_equal "$(jq -r '.[] | "\(.outcome): \(.reason)"' <<<"$output")" \
		"killed: was killed by a-root"
	is_unlocked held
	assert_equal "$(git show dacli/001-fix-the-answer:answer.txt)" 42
	assert_contains "$(<".dacli/runs/$id/killed.txt")" "was killed by a-root"
}

@test "kill does not signal the pid in a run's record" {
	in_background sleep 600
	id=$(detach sleeper)
	sed -i "s/^pid: .*/pid: $BACKGROUND/" ".dacli/runs/$id/proc.txt"

	run -0 dacli kill "$id"

	assert_equal "$(of_run "$id" outcome)" killed
	kill -0 "$BACKGROUND"
}

@test "kill ends a run under work, which takes no further turn" {
	script_agent writer <<<'echo 40 >answer.txt; echo ready; sleep 600'
	in_background dacli work --task 1 --verify ./check.sh --runtime writer
	wait_until live_count_is 1
	wait_until has_printed "$(last_run)" ready

	run -0 dacli kill --all

	await_background || code=$?
	assert_equal "$code" 1
	assert_equal "$(dacli runs list --json | jq -r '.[].outcome')" killed
}

@test "of six spawns at once on one path, one launches and the others leave nothing" {
	for n in 3 4 5 6; do
		dacli task add "Job$n part$n" --accept Done >/dev/null
	done
	claims=(src/a.txt ./src/a.txt)
	for n in 1 2 3 4 5 6; do
		{ dacli spawn --task $n --grant rw --claim "${claims[n % 2]}" --detach >/dev/null 2>&1 &&
			echo 0 || echo $?; } >>"$BATS_TEST_TMPDIR/codes" &
		launchers+=($!)
	done
	wait "${launchers[@]}"

	assert_equal "$(sort "$BATS_TEST_TMPDIR/codes" | xargs)" "0 3 3 3 3 3"
	assert_equal "$(dacli runs list --json | jq length)" 1
	assert_equal "$(grep -l '^task:' .dacli/agents/* | wc -l)" 1
	assert_equal "$(grep -rl 'claimed by' .dacli/projects | wc -l)" 1
	assert_equal "$(git branch --format='%(refname:short)')" main
}

@test "the gates refuse in order: aggregate, role, runtime, token limit, claim" {
	dacli role add solo --grant rw --wip 1 >/dev/null
	wait_until has_printed "$(detach sleeper --role solo --claim src)" ready
	sed -i '2i task_kind: aggregate' "$(task_file 2)"
	before=$(tree_digest)

	run -3 dacli spawn --task 2 --role solo --runtime nosuch --detach
	assert_contains "$output" "is an aggregate"
	run -3 dacli spawn --task 1 --role solo --runtime nosuch --detach
	assert_contains "$output" "role solo"
	run -4 dacli spawn --task 1 --grant rw --runtime nosuch --max-tokens 5
	run -3 dacli spawn --task 1 --grant rw --max-tokens 5
	assert_contains "$output" "--max-tokens cannot hold"
	run -3 dacli spawn --task 1 --grant rw --claim src/a --dry-run
	assert_contains "$output" "the claim src/a overlaps"
	assert_equal "$(tree_digest)" "$before"
}

@test "wait and tell follow a run to its retry, and kill ends one that is waiting to be retried" {
	limited='{"type":"result","is_error":true,"result":"429 rate limit; retry-after: %s"}\n'
	share_folder
	script_agent once --usage-format stream-json <<-EOF
		! mkdir $SHARED/tried || exec printf '$limited' 1
		until dacli whoami 2>&1 | grep -q Hello; do sleep 0.02; done
	EOF
	script_agent always --usage-format stream-json <<<"printf '$limited' 20"

	first=$(detach once --grant rw --claim .)
	wait_until test -s ".dacli/runs/$first/retried-as.txt"
	assert_equal "$(dacli tell "$first" Hello --wait 20)" "delivered: Hello"
	assert_equal "$(dacli wait "$first" --json | jq -r '.[] | "\(.id) \(.outcome)"')" \
		"$(<".dacli/runs/$first/retried-as.txt") ok"
	assert_equal "$(dacli wait)" "no agent is running"

	detach always
	wait_until eval '[[ $(dacli agents) == *paused* ]]'
	run -0 dacli kill --all
	assert_equal "$(live_count)" 0
	assert_equal "$(dacli runs list --json | jq length)" 3
}
