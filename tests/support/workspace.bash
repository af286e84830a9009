# For tests of the workspace and the command line. Load it after common.

# new_agent ID GRANT: writes an identity, and prints its token.
new_agent() {
	local token hash

	token=$(sha256sum <<<"$1" | cut -c1-48)
	hash=$(printf %s "$token" | sha256sum | cut -c1-64)
	printf -- '---\nid: %s\nkind: agent\nparent: "[[a-root]]"\ngrant: %s\ntoken_hash: sha256:%s\n---\n' \
		"$1" "$2" "$hash" >".dacli/agents/$1.md"
	echo "$token"
}

# as_agent TOKEN ARGUMENT...
as_agent() {
	DACLI_AGENT=$1 dacli "${@:2}"
}

# json FILTER ARGUMENT...: one line for each value that the filter takes from a command's result.
json() {
	local result

	result=$(dacli --json "${@:2}") && jq -cr "$1" <<<"$result"
}

# put FILE [KEY LINE]... <BODY: writes a document below .dacli.
put() {
	mkdir -p ".dacli/${1%/*}"
	{
		printf '%s\n' --- "${@:2}" ---
		cat
	} >".dacli/$1"
}

# put_task NNN-SLUG [KEY LINE]... <BODY: writes an open task of the project "core".
put_task() {
	put "projects/core/tasks/open/$1.md" "id: t-$1" "${@:2}"
}

# The file with what differs from run to run replaced by TIME and ULID.
normalized() {
	sed -E 's/[0-9-]{10}T[0-9:]{8}Z/TIME/g; s/[0-9A-Z]{26}/ULID/g' "$1"
}

# assert_file FILE <EXPECTED: compares with the normalized file.
assert_file() {
	assert_equal "$(normalized "$1")" "$(cat)"
}

# prints TEXT COMMAND...: the command succeeds, and prints exactly that on stdout.
prints() {
	local got

	got=$("${@:2}") || fail "exit $? from: ${*:2}" || return
	assert_equal "$got" "$1"
}

# exits CODE TEXT COMMAND...: the command ends with that code, and says that on stderr.
exits() {
	local code=0 message

	message=$("${@:3}" 2>&1 >/dev/null) || code=$?
	[[ $code == "$1" ]] || fail "exit $code, not $1, from: ${*:3}" "$message" || return
	assert_contains "$message" "$2"
}

# race SCRIPT <WORDS: runs it for each word at once, as $1, and prints the sorted exit codes.
race() {
	xargs -P 0 -n 1 sh -c "$1 >/dev/null; echo \$?" sh | sort | xargs
}
