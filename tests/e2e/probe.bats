load ../support/common
load ../support/workspace
load ../support/agents

setup() {
	agents_setup
}

# picky_agent NAME [RUNTIME ADD FLAG]...: knows --quiet and --model, and rejects other flags.
picky_agent() {
	script_agent "$@" <<-'EOF'
		for word; do case $word in
			--version) echo "picky 1.9"; exit ;;
			--help) echo "commands: /review"; exit ;;
			--quiet | --model | [!-]*) ;;
			*) echo "unknown option $word"; exit 2 ;;
		esac; done
	EOF
}

launch_of() {
	json '.[0].launch | "\(.state): \(.detail)"' runtime doctor --runtime "$1"
}

# starts_of RUNTIME ARGUMENT...: how often that call of dacli executes the runtime's script.
starts_of() {
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -f --seccomp-bpf -s 999 -e trace=execve -o "$BATS_TEST_TMPDIR/trace" \
		dacli "${@:2}" >/dev/null 2>&1
	grep -c "execve(\"[^\"]*/$1.sh\"" "$BATS_TEST_TMPDIR/trace" || true
}

@test "runtime doctor reports the binary, its version and whether it would launch" {
	picky_agent good --arg --quiet
	dacli runtime add lost --binary no-such-cli

	prints '{"runtime":"good","version":"picky 1.9","presence":"present","grant":"ro","launch":{"state":"compatible","provenance":"probed"}}
{"runtime":"lost","presence":"missing","grant":"ro","launch":{"state":"incompatible","layer":"binary","provenance":"declared"}}' \
		json '.[] | del(.binary, .sandbox, .capabilities, .warnings, .launch.detail, .launch.command_timestamp)' \
		runtime doctor
	exits 4 "no runtime" dacli runtime doctor --runtime nosuch
}

@test "a rejected flag refuses launches until the runtime changes" {
	picky_agent drifted --arg --silent

	prints "incompatible: unknown option --silent" launch_of drifted
	exits 3 "failed its probe (unknown option --silent)" dacli spawn --task 1
	prints 0 json length runs list

	sed -i s/--silent/--quiet/ .dacli/runtimes/drifted.md
	run -0 dacli spawn --task 1
}

@test "a program that prints its help whatever it is given proves nothing by that" {
	script_agent lax --arg --quiet --arg --gone <<<'echo "usage: lax --quiet --gone-fishing"'

	prints "unsupported: it takes any flag beside --help, and its help does not mention --gone" \
		launch_of lax
	run -0 dacli spawn --task 1
}

@test "a probe is confined, has no login, and is ended at its limit" {
	mkdir ~/.claude
	echo '{}' >~/.claude/.credentials.json
	script_agent nosy --harness claude <<-EOF
		touch '$HOME/planted' '$REPO/planted' 2>/dev/null
		echo "\$(cat ~/.claude/.credentials.json '$HOME/.claude/.credentials.json' 2>/dev/null)1.0"
	EOF
	script_agent stuck --arg --quiet <<<'[ "$1" = --version ] || sleep 600'
	sed -i '2i probe_timeout_s: 1' .dacli/runtimes/stuck.md

	prints 1.0 json '.[0].version' runtime doctor --runtime nosy
	[[ ! -e ~/planted && ! -e planted ]]
	prints "transient: it gave no answer in 1 s; raise its probe_timeout_s" launch_of stuck
}

@test "doctor notices an old version, a missing slash command and an incomplete context contract" {
	picky_agent old
	sed -i '2i min_version: 1.10\nverbs: {review: /review, ship: /ship}\nslash_command_list: --help
		2i context_provenance: [user-config=isolated, global-skills=allowed, mcp-servers=isolated]' \
		.dacli/runtimes/old.md

	prints "picky 1.9 is older than 1.10
its verbs name commands that it does not list: /ship
its context_provenance does not declare repository-instructions, plugins-extensions, environment-config" \
		json '.[0] | .launch.detail, .warnings[]' runtime doctor
}

@test "a plain launch runs no probe, and a probe that passed is not run again" {
	picky_agent plain --arg --quiet
	script_agent careful --behavioral-preflight codex-exec-json-v2 <<<'echo "{\"type\":\"turn.started\"}"'

	prints 1 starts_of plain spawn --task 1 --runtime plain
	prints 2 starts_of plain preflight --runtime plain
	prints 0 starts_of plain preflight --runtime plain
	prints 2 starts_of careful spawn --task 1 --runtime careful
	prints 1 starts_of careful spawn --task 1 --runtime careful
	sed -i 's/^time_s: .*/time_s: 1000/' .dacli/build/runtime-probes/careful.ro.startup
	prints 2 starts_of careful spawn --task 1 --runtime careful
}

@test "a behavioral preflight that fails refuses the launch" {
	script_agent broken --behavioral-preflight codex-exec-json-v2 <<<'echo "no transport"; exit 1'

	exits 3 "status 1 before starting a turn: no transport" dacli spawn --task 1
}

@test "preflight lists every problem" {
	picky_agent bad --arg --silent
	sed -i '2i max_grant: ro\nown_sandbox: true' .dacli/runtimes/bad.md
	dacli task add Build --verify "gradle test"

	run -3 --separate-stderr dacli preflight --runtime bad --grant rw --task 2 --json

	assert_equal "$(jq -r '.problems[] | split(" ")[:5] | join(" ")' <<<"$output")" 'runtime bad grants no write
runtime bad failed its probe
`gradle test` needs a local-coordination-socket,'
	exits 2 "--runtime or --role" dacli preflight
	exits 4 "no runtime" dacli preflight --runtime nosuch
}

@test "a launch that drifts from its fingerprint is refused, and leaves nothing" {
	picky_agent bot --model-flag --model
	contract=$(json .contract preflight --runtime bot --model big)
	launch=(dacli spawn --task 1 --preflight-fingerprint "$(jq -r .fingerprint <<<"$contract")")
	run -0 "${launch[@]}" --model big
	assert_equal "$(jq -c . ".dacli/runs/$(last_run)/launch-contract.json")" "$contract"
	before=$(ls .dacli/agents .dacli/runs && git branch && cat "$(task_file 1)")

	exits 3 "dacli preflight" "${launch[@]}" --model small
	exits 3 "dacli preflight" "${launch[@]}" --model big --grant rw --claim .
	exits 3 "dacli preflight" "${launch[@]}" --model big --allow-user-config
	exits 3 "dacli preflight" "${launch[@]}" --model big --cooperative
	echo >>"$BATS_TEST_TMPDIR/agents/bot.sh"
	exits 3 "dacli preflight" "${launch[@]}" --model big

	assert_equal "$(ls .dacli/agents .dacli/runs && git branch && cat "$(task_file 1)")" "$before"
}

@test "a behavioral preflight gets the login without its refresh token" {
	mkdir ~/.codex
	echo '{"tokens": {"access_token": "a", "refresh_token": "r"}}' >~/.codex/auth.json
	script_agent teller --harness codex --behavioral-preflight codex-exec-json-v2 <<<'cat ~/.codex/auth.json'

	exits 3 '{"tokens": {"access_token": "a", "refresh_token": ""}}' dacli spawn --task 1
}
