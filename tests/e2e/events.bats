load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli task add Work --accept One
	READER=$(new_agent a-reader ro)
}

claim() {
	DACLI_AGENT=$READER json .proposal task claim 1
}

@test "tail lists the newest first, and pending says who can apply each" {
	prints "no pending events" dacli events pending
	id=$(claim)
	prints "$id actor=a-reader action=claim target=core/001-work authorization=sync:a-root" \
		dacli events pending
	as_agent "$READER" note add finding Leak --body More
	prints '["finding","claim"]' json 'map(.kind)' events tail
	assert_contains "$(dacli events tail --limit 1)" "finding  a-reader  -  (pending) Leak"
	prints 1 json length events tail --limit 1
	exits 2 "from 1 up" dacli events tail --limit 0
}

@test "the author or the owner dismisses an event, once, and its file is untouched" {
	id=$(claim)
	before=$(cat .dacli/events/*/*/*/*-claim.md)
	exits 3 "only its author a-reader, or a-root" \
		as_agent "$(new_agent a-writer rw)" events dismiss "$id" --reason No
	prints "event $id dismissed" as_agent "$READER" events dismiss "$id" --reason Slip
	prints "event $id was already dismissed" dacli events dismiss "$id" --reason Again
	prints '["dismissal","claim"]' json 'map(.kind)' events tail
	prints "$before" cat .dacli/events/*/*/*/*-claim.md
	prints "0 applied, 0 left" dacli sync
	exits 3 "already applied" dacli events dismiss "$(json '.[0].id' events tail)" --reason No
	exits 4 "no event 'ZZ'" dacli events dismiss ZZ --reason No
}

@test "an applied event cannot be dismissed, and root stands in only for a retired owner" {
	id=$(claim)
	dacli sync
	exits 3 "already applied" dacli events dismiss "$id" --reason No

	id=$(DACLI_AGENT=$(new_agent a-other ro) json .id ask Why? --about 1)
	exits 3 "only its author" dacli events dismiss "$id" --reason No
	sed -i '2i retired: true' .dacli/agents/a-reader.md
	prints "event $id dismissed" dacli events dismiss "$id" --reason No
}

@test "catchup lists findings, claims and blocks, oldest first, and filters them" {
	prints "nothing new" dacli catchup
	dacli project add Other
	put events/2020/01/01/E1-a-old-block.md "id: E1" "event_kind: block" "created_by: a-old" \
		"created: 2020-01-01T00:00:00Z" "about: [[1]]" <<<"No parts"
	claim
	as_agent "$READER" ask Why? --about 1
	as_agent "$READER" note add finding Loose --project other

	prints '["block","claim","finding"]' json 'map(.kind)' catchup
	prints '["claim","finding"]' json 'map(.kind)' catchup --since 1h
	prints '["finding"]' json 'map(.kind)' catchup --project other
	prints '["block","claim"]' json 'map(.kind)' catchup --about 1
	prints $'2020-01-01T00:00:00Z block by a-old on core/001-work\n> No parts' \
		dacli catchup --mine a-reader
	dacli events dismiss E1 --reason Arrived
	prints '["claim","finding"]' json 'map(.kind)' catchup
}

@test "many events about one task apply in order, in one edit" {
	mkdir -p .dacli/events/2020/01/01
	for n in {1000..1299}; do
		printf -- '---\nid: E%s\nevent_kind: comment\ncreated_by: a-x\nabout: [[1]]\n---\n%s\n' \
			"$n" "$n" >".dacli/events/2020/01/01/E$n-a-x-comment.md"
	done
	prints "300 applied, 0 left" dacli sync
	prints "$(seq 1000 1299)" sed -n 's/.* a-x: \([0-9]*\) .*/\1/p' "$(task_file 1)"
}

@test "a comment cannot pass another event off as applied" {
	put events/2020/01/01/E1-a-x-comment.md "id: E1" "event_kind: comment" "about: [[1]]" \
		<<<"see (event E2)"
	dacli sync
	put events/2020/01/01/E2-a-x-block.md "id: E2" "event_kind: block" "about: [[1]]" <<<"Stop"
	dacli sync
	prints blocked task_field 1 status
}
