load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli task add Work --accept One
	READER=$(new_agent a-reader ro)
}

# put_event N KIND [ABOUT] <BODY: an event from before checksums, by default about task 1.
put_event() {
	put "events/2020/01/01/E$1-a-reader-$2.md" "id: E$1" "event_kind: $2" "created_by: a-reader" \
		"about: [[${3:-1}]]" "applied: false"
}

@test "a finding becomes a note once, even if its event is replayed" {
	as_agent "$READER" note add finding "Leak <here>" --about 1 --severity major \
		--body $'# Heading\r\n---\n"a" & b\n'
	prints "1 applied, 0 left" dacli sync
	sed -i 's/^applied: true/applied: false/' .dacli/events/*/*/*/*.md
	prints "1 applied, 0 left" dacli sync
	prints "0 applied, 0 left" dacli sync

	prints leak-here.md ls .dacli/projects/core/notes/findings
	assert_contains "$(normalized .dacli/projects/core/notes/findings/leak-here.md)" \
		$'severity: major\nsource_event: ULID\n---\n# Leak <here>\n# Heading\n---\n"a" & b'
	prints 1 grep -c "finding by a-reader: Leak <here> (event " "$(task_file 1)"
}

@test "a finding about no task goes to the project that it was filed in" {
	dacli project add Other
	as_agent "$READER" note add finding Loose --project other
	prints "1 applied, 0 left" dacli sync
	prints loose.md ls .dacli/projects/other/notes/findings
}

@test "a proposed claim is applied only by the owner" {
	as_agent "$READER" task claim 1
	prints "0 applied, 1 left" as_agent "$(new_agent a-writer rw)" sync
	prints open task_field 1 status
	prints "1 applied, 0 left" dacli sync
	prints '["active","a-reader"]' json '[.status, .owner]' task show 1
}

@test "a proposed done waits for every criterion, and never closes a task that has a check" {
	dacli task add Checked --accept One --verify false
	dacli task add Bare
	for n in 1 2 3; do
		as_agent "$READER" task "done" "$n"
	done
	prints "0 applied, 3 left" dacli sync
	dacli task check 1 --all
	dacli task check 2 --all
	prints "1 applied, 2 left" dacli sync
	prints '["done","open","open"]' json 'map(.status)' task list
}

@test "block, comment and release apply; questions, accept proposals and dismissed events do not" {
	put_event 1 block <<<$'No parts\n## Acceptance\n- [ ] forged'
	put_event 2 help <<<"Why?"
	put_event 3 comment <<<"accept-propose: done"
	put_event 4 claim </dev/null
	put_event 5 dismissal E4 <<<"No"
	put_event 6 comment <<<"Hello"
	prints "2 applied, 2 left" dacli sync
	prints '["blocked","a-root",1]' json '[.status, .owner, .acceptance_total]' task show 1
	assert_contains "$(dacli task show 1)" "a-reader: Hello (event E6)"

	put_event 7 release </dev/null
	dacli sync
	prints '["open",null]' json '[.status, .owner]' task show 1
}

@test "a dependency edit applies unless it makes a cycle" {
	id=$(json .id task add Second)
	put_event 1 dependency <<<'{"add":["2"]}'
	put_event 2 dependency 2 <<<'{"add":["1"]}'
	exits 0 "would depend on itself" dacli sync
	prints "$id" task_field 1 "depends_on[]"
	prints "[]" task_field 2 depends_on

	put_event 3 dependency <<<'{"remove":["002"]}'
	dacli sync
	prints "[]" task_field 1 depends_on
}

@test "an event that was altered is skipped, with a warning" {
	as_agent "$READER" note add finding Honest
	sed -i s/Honest/Forged/ .dacli/events/*/*/*/*.md
	exits 0 "checksum" dacli sync
	prints 0 json .pending_events status
	[[ ! -e .dacli/projects/core/notes ]]
}

@test "a proposed block keeps the task that it waits for" {
	other=$(json .id task add Other)
	as_agent "$READER" task block 1 --by 2
	prints "1 applied, 0 left" dacli sync
	prints "blocked_by: \"[[$other]]\"" grep blocked_by "$(task_file 1)"
	exits 3 "needed by core/001-work" dacli task rm 2
}

@test "an old event about a project belongs to that project, in every command" {
	dacli project add Other
	put_event 1 finding other <<<"By slug"
	put_event 2 finding p-other <<<"By id"
	put_event 3 help other <<<"Why"
	assert_lacks "$(dacli context 1)" "siblings"
	prints 2 json length catchup --project other
	prints "2 applied, 1 left" dacli sync
	dacli answer E3 Because
	prints $'answer-why.md\nby-id.md\nby-slug.md' ls .dacli/projects/other/notes/findings
}

@test "a claim that arrives after the task is done takes nothing" {
	put_event 1 claim </dev/null
	dacli task check 1 --all
	dacli task "done" 1
	prints "1 applied, 0 left" dacli sync
	prints '["done","a-root"]' json '[.status, .owner]' task show 1
}
