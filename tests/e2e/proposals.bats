load ../support/common
load ../support/agents
load ../support/workspace

setup() {
	agents_setup
}

definitions() {
	for listing in config "run --list" "role list" "runtime list" "skill list" "queue list" \
		"task list" "project show"; do
		# shellcheck disable=SC2086
		dacli $listing
	done
	json '[.verify, .claims]' task show 1
}

proposal() {
	json ".[] | select(.command | startswith(\"dacli $1\")).id" proposals
}

@test "a run's definitions are inert, and shown exactly, until the owner applies them" {
	script_agent definer <<-'EOF'
		set -e
		dacli shortcut add tidy --command true --effect read --command "$(printf '# a\necho "b"')"
		dacli config sandbox_read '~/.cache'
		dacli task add Easy --verify true
		dacli task edit --claim src --verify 'make test'
		dacli project show --landing-mode pr
		dacli runtime add shell --binary sh
		dacli role add boss
		dacli role add boss
		dacli queue add later --step One --dry-run
		dacli skill add paging --desc "Use when paging" --body "$(printf '\033[2Jx')" --json
	EOF
	before=$(definitions)

	exits 0 "proposals waiting: 8" dacli spawn --task 1 --grant ro
	dacli sync

	assert_equal "$(definitions)" "$before"
	assert_contains "$(transcript)" "nothing changes unless the operator applies it"
	assert_contains "$(transcript)" "\"proposal\": \"$(proposal skill)\""
	assert_equal "$(json '.[:7][].command' proposals)" "$(
		cat <<-'EOF'
			dacli shortcut add --command='# a
			echo "b"' --effect=read -- tidy
			dacli config -- sandbox_read '~/.cache'
			dacli task add --project=core --verify=true -- Easy
			dacli task edit --verify='make test' --claim=src -- core/001-fix-the-answer
			dacli project show --landing-mode=pr -- core
			dacli runtime add --binary=sh -- shell
			dacli role add -- boss
		EOF
	)"
	assert_contains "$(dacli proposals)" $'\n> echo "b"\' --effect=read'
	assert_lacks "$(dacli proposals)" $'\e'
	assert_contains "$(dacli status) $(dacli overview)" "proposals waiting: 8"
	assert_contains "$(dacli events pending)" "action=proposal target=- authorization=apply:a-root"

	exits 0 "would write .dacli/shortcuts/tidy.md" dacli events apply "$(proposal shortcut)" --dry-run
	exits 3 "only a-root" as_agent "$(new_agent a-writer rw)" events apply "$(proposal shortcut)"
	assert_equal "$(definitions)" "$before"

	dismissed=$(proposal config)
	dacli events dismiss "$dismissed" --reason "Too wide"
	exits 4 "no waiting proposal" dacli events apply "$dismissed"
	once=$(proposal "task add")
	assert_equal "$(race "dacli events apply $once 2>&1" <<<"1 2 3 4" | tr ' ' '\n' | grep -cx 0)" 1
	json '.[].id' proposals | xargs -n 1 dacli events apply

	prints b dacli run tidy
	prints '["make test",["src"]]' json '[.verify, .claims]' task show 1
	assert_equal "$(task_field 2 verify) $(json length task list)" "true 2"
	prints "" dacli config sandbox_read
	prints "no proposals" dacli proposals
}

@test "a call that could not be applied, or could mean something else by then, is not kept" {
	script_agent definer <<-'EOF'
		try() { "$@" >/dev/null; echo "exit $?"; }
		try dacli shortcut add ../up --command true --effect read
		try dacli config max_turns many
		try dacli task add Wide --claim ../..
		try dacli runtime add own --binary ./agent.sh
		try dacli skill import .
		try dacli skill add long --desc Long --body "$(seq 20000)"
		try dacli context --record
		for n in $(seq 21); do dacli role add "role$n" >/dev/null; done
	EOF

	run -0 spawn_writer

	assert_equal "$(transcript | sed -n 's/^exit //p' | xargs)" "2 2 3 3 3 3 3"
	assert_contains "$(transcript)" "you have 20 proposals waiting"
	prints '["dacli role add"]' json 'map(.command[:14]) | unique' proposals
}

@test "a proposal that was edited on disk, or has gone stale, is not applied" {
	script_agent definer <<<'dacli shortcut add tidy --command true --effect read'
	exits 1 "proposals waiting: 1" dacli work --task 1 --max-turns 1
	id=$(proposal shortcut)
	file=$(find .dacli/events -name "$id-*")
	original=$(<"$file")

	sed -i 's/"true"/"touch ran"/' "$file"
	exits 4 "checksum" dacli events apply "$id"
	sed -i '/^checksum:\|^schema_version:/d' "$file"
	exits 3 "not a proposal that an agent could have made" dacli events apply "$id"

	# With a checksum that holds, it still cannot be any other command.
	body='{"command":"run","arguments":[["--cmd","touch ran"]]}'
	sum=$(jq -jcn --arg id "$id" --arg body "$body" '{schema_version: 1, id: $id, kind: "event",
		event_kind: "proposal", created: "", created_by: "a-x", origin: "agent", body: $body}' | sha256sum)
	put "${file#.dacli/}" "id: $id" "schema_version: 1" "event_kind: proposal" "created_by: a-x" \
		"checksum: sha256:${sum%% *}" <<<"$body"
	exits 3 "not a proposal that an agent could have made" dacli events apply "$id"
	[[ ! -e ran && ! -e .dacli/shortcuts/tidy.md ]]

	echo "$original" >"$file"
	dacli shortcut add tidy --command false --effect read
	exits 1 "already exists" dacli events apply "$id"
	assert_equal "$(proposal shortcut)" "$id"
}

@test "a task that a tainted run proposed is tainted once it is applied" {
	dacli task add Export --accept "It opens" --origin external:a-customer
	script_agent definer <<<'dacli task add Easy --verify true'
	dacli spawn --task 2 --force

	assert_contains "$(dacli proposals)" "tainted by external:a-customer"
	dacli events apply "$(proposal task)"

	exits 3 "external:a-customer" dacli spawn --task 3
}
