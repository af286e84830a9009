# A bare MCP client. Load it after common and agents, and call share_folder first.

# connect COMMAND...: starts something whose server reads $SHARED/in and writes $SHARED/out.
connect() {
	mkfifo "$SHARED/in"
	touch "$SHARED/out"
	in_background "$@"
	exec {TO_SERVER}>"$SHARED/in"
	LAST_ID=0
}

# Its processes can be told from all others by $SHARED in their command lines.
plain_server() {
	exec -a "$SHARED/dacli" dacli mcp serve <"$SHARED/in" >"$SHARED/out"
}

# Closes the server's input, and returns the exit code of what `connect` started.
disconnect() {
	exec {TO_SERVER}>&-
	await_background
}

send() {
	printf '%s\n' "$@" >&"$TO_SERVER"
}

# call_line ID TOOL [ARGUMENTS]
call_line() {
	printf '{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":"%s","arguments":%s}}\n' \
		"$1" "$2" "${3-null}"
}

# begin TOOL [ARGUMENTS]: sends a call, whose id is then $LAST_ID.
begin() {
	call_line $((++LAST_ID)) "$@" >&"$TO_SERVER"
}

cancel() {
	send "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":$1}}"
}

is_answered() {
	grep -q "^{\"jsonrpc\":\"2.0\",\"id\":$1,.*}\$" "$SHARED/out" && [[ -z $(tail -c 1 "$SHARED/out") ]]
}

# call TOOL [ARGUMENTS]: waits, and sets $RESULT to the result and $TEXT to its first text.
call() {
	begin "$@"
	wait_until is_answered "$LAST_ID"
	RESULT=$(grep "^{\"jsonrpc\":\"2.0\",\"id\":$LAST_ID," "$SHARED/out")
	# shellcheck disable=SC2034 # the tests read it
	TEXT=$(jq -r '.result.content[0].text' <<<"$RESULT")
}

# structured FILTER: of the last call.
structured() {
	jq -cr ".result.structuredContent | $1" <<<"$RESULT"
}
