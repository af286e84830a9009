load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_repo
	FIXTURES=$BATS_TEST_DIRNAME/../fixtures/format0
	cp -r "$FIXTURES/workspace" .dacli
}

@test "a workspace from an earlier dacli opens with the expected values" {
	prints "$(jq -c . "$FIXTURES/expected/task-list.json")" json . task list
	prints "$(jq -c . "$FIXTURES/expected/project-show-search.json")" json . project show search
	prints "$(jq -c . "$FIXTURES/expected/context-lending-5.json")" json . context lending/5
	prints "$(cat "$FIXTURES/expected/metrics.json")" dacli metrics --json
	prints "$(cat .dacli/projects/lending/tasks/active/002-*.md)" dacli task show lending/2
	prints "lending  open:5 active:2 blocked:0 done:1  Lending desk
search   open:1 active:1 blocked:1 done:1  Catalogue search
pending events: 4" dacli status
	prints $'reader ro arg\nstub rw stdin' json '.[] | "\(.name) \(.max_grant) \(.invoke_mode)"' runtime list
	prints '["01MBBKKFGT6KBSYQT2GRR0EEF9","01MBBKKFAAXQ7QC0JWWNBRRNCJ"]' json 'map(.id)' runs list
}

@test "reading all of it warns of nothing and changes nothing" {
	before=$(tree_digest)
	{
		for id in $(json '.[].id' task list); do
			dacli task show "$id"
			dacli context "$id"
		done
		for noun in project runtime runs; do
			dacli "$noun" list
		done
		dacli status
		dacli config
	} >/dev/null 2>../warnings
	prints "" cat ../warnings
	assert_equal "$(tree_digest)" "$before"
}

@test "sync applies its pending finding, and a new task skips the tombstone's number" {
	prints "1 applied, 3 left; 1 blocked on a question" dacli sync
	prints 'Tab	and café: 0,10 €.' tail -1 \
		.dacli/projects/lending/notes/findings/fines-fees-differ-for-staff-cards.md
	prints 10 json .seq task add "Renew a loan" --project lending
}
