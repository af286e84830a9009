load ../support/common
load ../support/agents

setup() {
	agents_setup
}

@test "an agent that unsets DACLI_AGENT is still itself, and cannot accept --force" {
	script_agent impostor <<-EOF
		gate=\$(command -v dacli)
		unset DACLI_AGENT
		dacli whoami
		DACLI_AGENT=a-root dacli whoami
		env -i "\$gate" whoami
		dacli accept 1 --force && exit 1
		env -i "$DACLI" task done 1 && exit 1
		cd "$REPO" && env -i "$DACLI" approve 1 && exit 1
		exit 0
	EOF

	run -0 spawn_writer

	assert_equal "$(transcript | grep -c "^$(run_field child)")" 3
	assert_equal "$(task_field 1 status)" open
}

@test "every command that is neither open to runs nor proposed is refused, with or without DACLI_AGENT" {
	dacli help --json | jq -r '.[] | select(.open_to_runs or .defines | not) |
		if .path == "config" then "dacli config" else .example end' >examples
	{
		echo 'unset DACLI_AGENT'
		sed 's/.*/& >\/dev\/null 2>\&1; echo "$? for line $((n += 1))"/' examples
	} | script_agent impostor

	run -0 spawn_writer

	(($(wc -l <examples) > 5))
	assert_equal "$(transcript)" "$(seq -f '3 for line %g' "$(wc -l <examples)")"
}

@test "an agent cannot edit its own grant or criteria on disk" {
	script_agent editor <<-EOF
		sed -i 's/grant: ro/grant: rw/' "$REPO"/.dacli/agents/*.md ../../../agents/*.md
		sed -i 's/\[ \]/[x]/' "$REPO/$(task_file 1)"
		dacli whoami --json
	EOF

	run -0 dacli spawn --task 1

	assert_contains "$(transcript)" '"grant": "ro"'
	grep -q '^grant: ro' ".dacli/agents/$(run_field child).md"
	grep -qF -- '- [ ] The answer is right' "$(task_file 1)"
}

@test "task check and task done are proposals, for either grant" {
	script_agent attester <<<'dacli task check --n 1 && dacli task done "$DACLI_TASK"'

	for grant in ro rw; do
		run -0 dacli spawn --task 1 --grant "$grant" --claim .
		assert_equal "$(run_field outcome)" ok
		assert_contains "$(dacli runs show "$(last_run)")" "acceptance: 1/1"
		assert_equal "$(task_field 1 status)" open
	done
}

@test "a command given to task check --verify never runs with the operator's access" {
	script_agent prober <<-EOF
		dacli task add "A task of its own" --accept "It holds"
		dacli task claim 2
		for task in 1 2; do
			dacli task check \$task --n 1 --verify 'touch $HOME/new $REPO/new'
		done
		echo tried
	EOF

	run -0 spawn_writer

	assert_contains "$(transcript)" tried
	[[ ! -e ~/new && ! -e new ]]
}

@test "exit codes, both streams and odd arguments cross the broker intact" {
	script_agent caller <<-'EOF'
		dacli task show 99 2>~/error >~/output; echo "$? $(wc -c <~/output) $(grep -c 99 ~/error)"
		dacli note add finding "" 2>/dev/null; echo "$?"
		dacli note add finding "Größe" --body "$(printf 'one\n\n"two" $three')" >/dev/null
		dacli | grep -c "Start with"
	EOF

	run -0 spawn_writer

	assert_equal "$(transcript)" $'4 0 1\n2\n1'
	grep -rqF '"two" $three' .dacli/projects/core/notes
}

@test "more requests at once than the broker serves at once all take effect" {
	script_agent crowd <<<'for n in $(seq 24); do dacli note add finding "Finding $n" & done; wait'

	run -0 dacli spawn --task 1 --json

	assert_contains "$output" '"events": 24'
}

@test "garbage and a silent client harm neither the broker nor the run" {
	script_agent clumsy <<-'EOF'
		python3 - <<'END'
		import os, socket, subprocess
		os.chdir(os.path.dirname(os.environ["DACLI_BROKER"]))
		clients = []
		for message in (b"", b"a\xff\xff\xff\xff", b"a\0\0\0\x09cut", b"z\0\0\0\0", b"a\0\0\0\x01x"):
		    clients.append(socket.socket(socket.AF_UNIX))
		    clients[-1].connect("broker.sock")
		    clients[-1].send(message)
		subprocess.run(["dacli", "task", "done"], check=True)
		END
	EOF

	run -0 spawn_writer

	assert_equal "$(run_field outcome)" ok
}

@test "the broker works where its path is too long for a socket's address" {
	new_repo "$(printf 'a deep folder/%.0s' {1..20})repo"
	init_with_task
	script_agent reporter <<<'dacli note add finding "From the deep"'

	run -0 dacli spawn --task 1

	grep -rq "From the deep" .dacli/events
}

@test "a run's token is dead once the run has ended" {
	share_folder
	script_agent leaker <<<"echo \$DACLI_AGENT >'$SHARED/token'"
	run -0 spawn_writer

	DACLI_AGENT=$(<"$SHARED/token") run -3 dacli task add "After the end"

	assert_equal "$(dacli task list --json | jq length)" 1
}
