# The server as a bare client sees it. tests/vendors/mcp.bats has the SDK and the real CLIs.
load ../support/common
load ../support/workspace
load ../support/agents
load ../support/lifecycle
load ../support/mcp

setup() {
	lifecycle_setup
	share_folder
}

teardown() {
	lifecycle_teardown
}

# A job that leaves its session and ignores SIGTERM, under a shell that does not.
add_stubborn_shortcut() {
	cat >"$SHARED/stubborn" <<-EOF
		trap '' TERM
		exec flock $SHARED/lock sh -c 'touch $SHARED/busy; sleep 600'
	EOF
	dacli shortcut add stubborn --command "setsid sh $SHARED/stubborn & wait" --effect read
}

@test "a malformed message gets its error, with its id where it has one, and the server goes on" {
	request() {
		printf '{"jsonrpc":"2.0","id":%s,"method":"%s","params":%s}\n' "$@"
	}
	meta='{"_meta":{"io.modelcontextprotocol/protocolVersion":"%s"}}'
	# shellcheck disable=SC2059
	{
		printf '%s\n' '' 'nonsense' '[]' '{"id":1,"method":"ping"}' '{"jsonrpc":"2.0","method":"x"}'
		request 2 resources/list {}
		request 3 tools/call '{"name":"nosuch"}'
		request 4 ping "$(printf "$meta" 2099-01-01)"
		request 5 ping "$(printf "$meta" 2026-07-28)"
		printf '{"jsonrpc":"2.0","method":"ping","params":{"x":"%05000000d"},"id":6}\n' 0
		request 7 initialize '{"protocolVersion":"2099-01-01"}'
		echo '{"jsonrpc":"2.0","id":null,"method":"ping"}'
		request 12 tools/call '{"name":"status","arguments":[]}'
		request 8 initialize {}
		request 9 initialize '{"protocolVersion":"2025-03-26"}'
		echo "[$(request 10 ping {}),$(call_line 11 nosuch)]"
		request '"last"' ping {} | tr -d '\n'
	} >in

	dacli mcp serve <in >out

	assert_equal "$(jq -r 'def brief: "\(if has("id") then .id else "none" end) \(.error.code // .result.protocolVersion // .result)";
		if type == "array" then map(brief) | join(" + ") else brief end' out)" "null -32700
null -32600
1 -32600
2 -32601
3 -32602
4 -32022
5 -32602
6 -32600
7 2025-11-25
none -32600
12 -32602
8 2025-06-18
9 2025-03-26
10 {} + 11 -32602
last {}"
	exits 1 "cannot write the output" eval "dacli mcp serve <in >/dev/full"
}

@test "refusals are results, failures are errors, and nothing that a command prints or reads is a message" {
	echo "Ask Ada." >ask && mkdir .dacli/prompts && mv ask .dacli/prompts/refusal_next.md
	dacli shortcut add greet --param who --effect read \
		--command 'cat; printf "\033[2J%s\n" {{who}}; echo careful >&2'
	dacli shortcut add flood --effect read --command 'yes | head -c 20000000; echo end; exit 7'
	connect plain_server

	call finish_task '{"ref":"1","schema_version":"1"}'
	assert_equal "$(jq -c '[.result.isError, (.result.content[0].text | fromjson.refused.next)]' \
		<<<"$RESULT")" '[false,"Ask Ada."]'
	assert_contains "$(structured .refused.reason)" "1 of 1 criteria open"
	call get_context '{"ref":"99"}'
	assert_contains "$RESULT" '"isError":true'
	[[ $TEXT == "not found: there is no task '99'"* ]]
	call check_task '{"ref":"1","n":"one"}'
	[[ $TEXT == "usage error: --n must be a whole number"* ]]

	call run_shortcut '{"name":"greet","params":{"who":"a; b"}}'
	assert_equal "$TEXT" $'\\x1b[2Ja; b\n[notes]\ncareful'
	assert_equal "$(structured '[.result.exit_code, .notes]')" '[0,"careful\n"]'
	call run_shortcut '{"name":"flood"}'
	[[ $TEXT == 'failed: flood failed with exit 7'*$'\n[the first 19475716 bytes are left out]\n'*end ]]
	call cli '{"argv":["mcp","serve"]}'
	assert_equal "$TEXT" ok

	send '{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26"}}' \
		"[$(call_line 100 whoami),$(call_line 101 status)]"
	wait_until grep -q '^\[.*\]$' "$SHARED/out"
	disconnect
	assert_equal "$(jq -sc 'last | map([.id, (.result | keys)]) | sort' "$SHARED/out")" \
		'[[100,["content","isError"]],[101,["content","isError"]]]'
}

@test "the identity is the environment's, and calls past the limit are refused until one is cancelled" {
	dacli shortcut add hold --command "flock $SHARED/gate true" --effect read
	DACLI_AGENT=$(new_agent a-reader ro) connect plain_server
	exec {gate}>"$SHARED/gate"
	flock "$gate"

	call spawn '{"task":"1"}'
	assert_contains "$(structured .refused.reason)" "a-reader is read-only"
	for _ in {1..32}; do
		begin run_shortcut '{"name":"hold"}'
	done
	call whoami
	assert_contains "$TEXT" "failed: 32 calls are in flight"
	call_line 2 whoami >&"$TO_SERVER"
	wait_until grep -q '"id":2,"error":{"code":-32600' "$SHARED/out"

	has_room() {
		call whoami && [[ $TEXT == a-reader* ]]
	}
	cancel 3
	wait_until has_room
	kill -9 "$BACKGROUND"
	wait_until eval "! pgrep -f '$SHARED/(gate|dacli)'"
}

@test "in a run, calls have the run's authority and messages, and cancelling ends what they started" {
	add_stubborn_shortcut
	script_agent client <<<"env -u DACLI_AGENT dacli mcp serve <$SHARED/in >$SHARED/out"
	script_agent child <<<'echo started; sleep 600'
	has_requests() {
		[[ $(pgrep -c -r R,S,D -P "${broker//$'\n'/,}" -f '^dacli spawn') == "$1" ]]
	}
	connect spawn_writer --runtime client

	call whoami
	assert_contains "$TEXT" "(grant: rw"
	assert_lacks "$TEXT" a-root
	parent=$(last_run)
	dacli tell "$parent" "Mind the gap"
	call cli '{"argv":["accept","1","--force"]}'
	assert_contains "$TEXT" '{"refused":{"reason":"`accept --force` is for the operator'
	assert_contains "$(jq -r '.result.content[1].text' <<<"$RESULT")" "Mind the gap"
	call get_context
	assert_equal "$(structured .result.task_id)" "$(task_field 1 id)"

	begin run_shortcut '{"name":"stubborn"}'
	shortcut=$LAST_ID
	begin spawn '{"task":"2","runtime":"child","detach":false}'
	spawn=$LAST_ID
	wait_until test -e "$SHARED/busy"
	wait_until live_count_is 2
	child=$(last_run)
	wait_until has_printed "$child" started
	cancel "$shortcut"
	cancel "$spawn"

	wait_until is_unlocked lock
	wait_until live_count_is 1
	assert_equal "$(of_run "$child" outcome)" killed
	assert_equal "$(of_run "$child" reason)" "was ended with the call that spawned it"

	# A detached child outlives its call, and a cancelled wait for it leaves nothing in the broker.
	call spawn '{"task":"2","runtime":"child"}'
	broker=$(pgrep -P "$(supervisor_of "$parent")" -x dacli)
	wait_until has_requests 0
	begin wait
	wait_until has_requests 1
	cancel "$LAST_ID"
	wait_until has_requests 0
	call logs "{\"run\":\"$(last_run)\"}"
	assert_equal "$(structured .result.live)" true
	disconnect
	assert_equal "$(jq -sc 'map(.id)' "$SHARED/out")" "[1,2,3,6,8]"
	grep -rq "setsid sh" .dacli/events
}

@test "a runtime is given the server by its own keys, and one without them is launched as before" {
	script_agent nested <<<'echo "$@"'
	sed -i '2i capabilities: {mcp: {supported: true, config_flag: --servers}}' .dacli/runtimes/nested.md
	dacli runtime add own --preset claude-code --binary true --arg -p
	dacli runtime add stored --preset claude-code --binary true
	arguments() {
		json '.plan.argv[1:] | join(" ")' spawn --task 1 --dry-run --runtime "$1"
	}

	assert_equal "$(arguments nested)" \
		'--servers={"mcpServers":{"dacli":{"command":"dacli","args":["mcp","serve"]}}}'
	assert_lacks "$(arguments own)" mcp
	assert_contains "$(arguments stored)" '--mcp-config={"mcpServers": {"dacli"'
	sed -i /^mcp_args/d .dacli/runtimes/stored.md
	assert_lacks "$(arguments stored)" dacli
}
