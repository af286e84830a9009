#!/usr/bin/env bats
# The dashboard's server, over HTTP. tests/dashboard has the page, in a browser.
load ../support/common
load ../support/engine

setup() {
	common_setup
	new_workspace
}

teardown() {
	engine_teardown
}

# Opens the last address that was printed. Sets $PRINTED, $PORT, and the $URL and $SECRET it leads to.
open_address() {
	PRINTED=$(grep -o 'http://[^"]*' "$BATS_TEST_TMPDIR/output.$PID" | tail -n 1)
	URL=$(curl -s -w '%{redirect_url}' "$PRINTED")
	[[ $URL =~ ^http://127.0.0.1:([0-9]+)/([0-9a-f]{32})/$ ]]
	PORT=${BASH_REMATCH[1]} SECRET=${BASH_REMATCH[2]}
}

serve() {
	start env PATH="${SERVER_PATH-$PATH}" "$DACLI" dashboard "$@"
	wait_until grep -qs 'Ctrl-C stops' "$BATS_TEST_TMPDIR/output.$PID"
	open_address
}

stop() {
	kill "$PID"
	finish 0
}

# api PATH FILTER
api() {
	curl -s "${URL}api/$1" | jq -cr "$2"
}

# answers STATUS CURL_ARGUMENT...
answers() {
	assert_equal "$(curl -s -o /dev/null -w '%{http_code}' "${@:2}")" "$1"
}

@test "it answers only reads that have its secret and a loopback Host, and changes nothing" {
	dacli task add "Fix the answer" --accept "It is 42"
	before=$(tree_digest)
	dacli task list
	version=$(od -An -j60 -N4 .dacli/build/tasks.db)
	serve --json
	assert_equal "$(head -n 4 "$BATS_TEST_TMPDIR/output.$PID" | jq .port)" "$PORT"
	run -7 curl -s "http://127.0.0.2:$PORT/" # which a server on every address would answer

	assert_equal "$(api state '[.counts.open, .needs_total, .workspace]')" '[1,0,"repo"]'
	assert_contains "$(curl -sI "$URL")" "Content-Security-Policy: default-src 'none';"
	answers 200 -H "Host: localhost:8000" "$URL"
	for host in example.com "127.0.0.1.example.com:$PORT" "localhost:$PORT.example.com" ""; do
		answers 403 -H "Host: $host" "$URL"
	done
	for path in "" api/state app.js "${SECRET%?}/" "${SECRET%?}x/" "${SECRET}0/"; do
		answers 403 "http://127.0.0.1:$PORT/$path"
	done
	answers 405 -d x "${URL}api/state"
	answers 404 --path-as-is "$URL../.dacli/config.yml"
	for path in nothing "brief?ref=../.." "task?ref=9" "board?project=../x"; do
		answers 404 "${URL}api/$path"
	done
	for path in task "board?limit=1001" "runs?cursor=-1" "board?words=%FF"; do
		answers 400 "${URL}api/$path"
	done

	run -1 grep -rl "$SECRET" . "$HOME" "/proc/$PID/cmdline" "/proc/$PID/environ"
	run -1 dacli dashboard --port "$PORT"
	assert_contains "$output" "give another --port"
	run -2 dacli dashboard --port 65536
	stop
	assert_equal "$(tree_digest)" "$before"
	# Had it not shared dacli's index, it would have stamped its own version there.
	assert_equal "$(od -An -j60 -N4 .dacli/build/tasks.db)" "$version"

	cp "$DACLI" "$BATS_TEST_TMPDIR/alone"
	run -4 "$BATS_TEST_TMPDIR/alone" dashboard
	assert_contains "$output" "dacli-dashboard is missing"
}

@test "a printed address opens once, and idle strangers make way for the user" {
	serve
	first=$URL spent=$PRINTED
	assert_lacks "$(<"$BATS_TEST_TMPDIR/output.$PID")" "$SECRET"
	open_address
	answers 200 "$first"
	assert_contains "$(curl -sL "$spent")" "opened before"
	answers 403 "$first"
	answers 403 "$spent"

	for n in {1..200}; do
		exec {fd}<>"/dev/tcp/127.0.0.1/$PORT"
		idle[n]=$fd
	done
	answers 200 "$URL"
	read -rt 0 -u "${idle[130]}" # closed already, where a full server would only now have taken it
	stop

	# On a terminal it has no scheme, so that it is no link.
	start script -qefc 'echo $$ >../server; exec dacli dashboard' /dev/null
	wait_until grep -qs 'Ctrl-C stops' "$BATS_TEST_TMPDIR/output.$PID"
	answers 303 "$(grep -oE '^127\.0\.0\.1:[0-9]+/[0-9a-f]{32}/' "$BATS_TEST_TMPDIR/output.$PID")"
	kill "$(<../server)"
	finish 0
}

@test "an agent can neither start it nor read it, and a huge change is shown in part" {
	serve
	script_agent curious <<-SCRIPT
		dacli dashboard; echo "start: \$?"
		curl -s http://127.0.0.1:$PORT/api/state
		seq 500000 >big.txt
		echo 42 >answer.txt
	SCRIPT
	fix
	ref=$(last_run)

	run -0 api "transcript?ref=$ref" .transcript
	assert_contains "$output" "start: 3"
	assert_contains "$output" "Open the whole address"
	call='"method":"tools/call","params":{"name":"cli","arguments":{"argv":["dashboard"]}}'
	reply=$BATS_TEST_TMPDIR/reply
	# shellcheck disable=SC2094 # its stdin stays open until it has answered
	dacli mcp serve >"$reply" < <(echo "{\"jsonrpc\":\"2.0\",\"id\":1,$call}" && wait_until test -s "$reply")
	assert_contains "$(<"$reply")" "a secret for the user alone"
	assert_equal "$(api "diff?ref=$ref" '[.cut, (.text | length < 270000), .text[-1:]]')" '[true,true,"\n"]'
	assert_equal "$(api "evidence?ref=$ref" '[.records[0].exit_code, .records[0].failed_before, .text]')" \
		'[0,true,"the answer is 42\n"]'
	stop
}

@test "burndown and spend add up to what the workspace records, and the graph asks for Graphviz" {
	for day in 1 3 ""; do
		folder=.dacli/projects/core/tasks/$([[ $day ]] && echo "done" || echo open)
		mkdir -p "$folder"
		printf -- '---\nid: t-%s\nestimate: {optimistic: 2, probable: 2, pessimistic: 2}\n---\n# T\n## Log\n%s\n' \
			"${day:-9}" "${day:+- 2026-03-0${day}T10:00:00Z completed by a-root}" >"$folder/00${day:-9}-t.md"
	done
	for record in 1:one:100:0.25: 2:two:20:0:true 3:one:3:0.5:; do
		IFS=: read -r n runtime tokens cost estimated <<<"$record"
		folder=.dacli/runs/01MBBKKFGT000000000000000$n
		mkdir -p "$folder"
		echo "runtime: $runtime" >"$folder/invocation.txt"
		echo "outcome: ok" >"$folder/outcome.md"
		printf 'output_tokens: %s\ncost_usd: %s\nestimated: %s\n' "$tokens" "$cost" "$estimated" >"$folder/usage.txt"
	done
	SERVER_PATH=$PWD serve

	assert_equal "$(api burndown '[(.start_ms / 1000 | todate), .step_ms, .steps, .points[0, 1, 16, 17], .tasks[-1]]')" \
		'["2026-03-01T09:00:00Z",10800000,17,6,4,4,2,1]'
	assert_equal "$(api spend '[.output_tokens, .estimated_tokens, .cost_usd, (.runtimes[] | .name, .output_tokens)]')" \
		'[123,20,0.75,"one",[103],"two",[20]]'
	assert_equal "$(api 'runs?cursor=1&limit=1' '[.total, .runs[].runtime]')" '[3,"two"]'
	dacli task add Later --accept "It follows" --depends-on t-9
	assert_contains "$(api graph .error)" "install the package graphviz"
	stop
}
