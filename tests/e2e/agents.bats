load ../support/common
load ../support/agents
load ../support/lifecycle

setup() {
	lifecycle_setup
	script_agent sleeper <<<'printf "\033[2Jready\n\n"; sleep 600'
	share_folder
	mkfifo "$SHARED/go"
}

teardown() {
	lifecycle_teardown
}

states() {
	dacli agents --json | jq -r '.agents[].state' | xargs
}

@test "agents tells the states apart, and shows the last line inert" {
	script_agent mute <<<'sleep 600'
	script_agent busy --usage-format stream-json <<-'EOF'
		echo '{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash"}]}}'
		sleep 600
	EOF
	detach mute --task 2
	talker=$(detach sleeper)
	wait_until has_printed "$(detach busy)" Bash
	wait_until has_printed "$talker" ready

	assert_equal "$(states)" "waiting thinking acting"
	assert_contains "$(dacli agents --tail)" $'\n  \\x1b[2Jready\n'
	touch -d '-3 minutes' ".dacli/runs/$talker/transcript.log"
	mkdir -p .dacli/projects/core/tasks/blocked
	mv "$(task_file 2)" .dacli/projects/core/tasks/blocked
	assert_equal "$(states)" "blocked stalled acting"
}

@test "agents pages through live runs, history and projects" {
	first=$(detach sleeper)
	second=$(detach sleeper)
	dacli project add Other
	page() { dacli agents --json "$@" | jq -r '[.agents[].id, .next_cursor // "end"] | join(" ")'; }

	assert_equal "$(page --limit 1)" "$first $first"
	assert_equal "$(page --limit 1 --cursor "$first")" "$second end"
	assert_equal "$(page --project other)" end
	dacli kill "$first"
	assert_equal "$(page --project core)" "$second end"
	assert_equal "$(page --history)" "$first $second end"
	run -2 dacli agents --cursor nonsense
}

@test "--reap ends the run whose grandchild is over the memory limit, and no other" {
	script_agent hog <<<'(setsid sh -c "dd if=/dev/zero bs=200M count=1 | { head -c1 >/dev/null; echo ready; sleep 600; }" &); sleep 600'
	small=$(detach sleeper)
	large=$(detach hog)
	wait_until has_printed "$large" ready

	assert_equal "$(dacli agents --max-rss 190M --json | jq -r '.agents[].runaway')" \
		$'null\nover 190.0 MiB of memory'
	run -0 dacli agents --max-rss 190M --max-runtime 1h --reap

	assert_equal "$(of_run "$large" reason)" "was killed by a-root: over 190.0 MiB of memory"
	assert_equal "$(of_run "$small" outcome)" running
	run -2 dacli agents --reap
	run -2 dacli agents --max-rss lots
}

@test "GPU memory is that of the run's own processes" {
	id=$(detach sleeper)
	wait_until has_printed "$id" ready
	read -r child _ <"/proc/$(supervisor_of "$id")/task/$(supervisor_of "$id")/children" || true
	printf '#!/bin/sh\necho "%s, 3"; echo "%s, 50"\n' "$child" $$ >"$SHARED/nvidia-smi"
	chmod +x "$SHARED/nvidia-smi"

	assert_equal "$(PATH=$SHARED:$PATH dacli agents --json | jq .agents[0].gpu_bytes)" 3145728
}

@test "logs -f shows lines as they come, inert, and returns when the run ends" {
	script_agent slow <<<"echo one; echo two; read _ <$SHARED/go; printf '\033]0;x\007three'"
	id=$(detach slow --grant rw --claim .)
	wait_until has_printed "$id" two
	in_background dacli logs "$id" -f --tail 1
	wait_until grep -q two "$BATS_TEST_TMPDIR/background.log"

	echo >"$SHARED/go"

	await_background
	assert_equal "$(<"$BATS_TEST_TMPDIR/background.log")" $'two\n\\x1b]0;x\\x07three'
}

@test "logs pages by cursor, and prints more than a page in full" {
	script_agent counter <<<'seq 300000'
	dacli spawn --task 1 --runtime counter
	id=$(last_run)
	page() { dacli logs "$id" --json "$@" | jq -c '[.transcript, .next_cursor, .eof]'; }

	assert_equal "$(page --cursor 0 --limit 5)" '["1\n2\n",4,false]'
	assert_equal "$(page --cursor 4 --limit 2)" '["3\n",6,false]'
	assert_equal "$(page --cursor 1988888)" '["300000\n",1988895,true]'
	assert_equal "$(dacli logs "$id" | cksum)" "$(seq 300000 | cksum)"
	assert_equal "$(dacli logs "$id" --json --full | jq -j .transcript | cksum)" "$(seq 300000 | cksum)"
	run -2 dacli logs "$id" --cursor 9999999
}

@test "tell says delivered only once a dacli call has shown the agent the message" {
	script_agent listener <<-EOF
		read _ <$SHARED/go
		dacli whoami >/dev/null 2>&1
		echo deaf
		read _ <$SHARED/again
		dacli whoami >/dev/null
		dacli whoami >/dev/null
	EOF
	mkfifo "$SHARED/again"
	id=$(detach listener --grant rw --claim .)

	assert_equal "$(dacli tell "$id" Use tabs)" "queued: Use tabs"
	echo >"$SHARED/go"
	wait_until has_printed "$id" deaf
	assert_equal "$(dacli tell "$id")" "queued: Use tabs"
	in_background dacli tell "$id" $'Stop\033[2J' --wait 20
	wait_until eval '[[ $(dacli tell "$id") == *Stop* ]]'
	echo >"$SHARED/again"
	await_background
	dacli wait "$id"

	assert_equal "$(<"$BATS_TEST_TMPDIR/background.log")" 'delivered: Stop\x1b[2J'
	assert_equal "$(transcript)" \
		$'deaf\nMessage for you from a-root: Use tabs\nMessage for you from a-root: Stop\\x1b[2J'
	run -4 dacli tell "$id" Too late
}

@test "a message that the agent never fetched is undelivered, or is in its next turn's prompt" {
	id=$(detach sleeper)
	dacli tell "$id" Hello
	dacli kill "$id"
	assert_equal "$(dacli tell "$id")" "undelivered: Hello"

	script_agent twice <<-EOF
		if grep -q 'from a-root: It is 42'; then echo 42 >answer.txt; exec dacli task check --all; fi
		read _ <$SHARED/go
		echo 40 >answer.txt
	EOF
	in_background dacli work --task 1 --verify ./check.sh --runtime twice --max-turns 2
	wait_until live_count_is 1
	id=$(dacli agents --json | jq -r '.agents[0].id')
	dacli tell "$id" It is 42
	echo >"$SHARED/go"
	await_background

	assert_equal "$(dacli tell "$id")" "delivered: It is 42"
	assert_equal "$(git show main:answer.txt)" 42
}
