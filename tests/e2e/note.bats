load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

NOTES=.dacli/projects/core/notes

@test "each kind of note gets its folder and id, and a clash gets a suffix" {
	for kind in finding metric ref; do
		prints "note ${kind:0:1}-a-title created" dacli note add "$kind" A title --body Text
		prints $'# A title\nText' tail -2 "$NOTES/${kind}s/a-title.md"
	done
	[[ $(json .id note add ref A title) =~ ^r-a-title-[0-9a-z]{6}$ ]]
	exits 2 "must be one of decision" dacli note add thought Title
	exits 2 "must be one of major" dacli note add finding Title --severity huge
}

@test "a decision must say what it rejected" {
	dacli task add Work
	exits 3 "--rejected" dacli note add decision "Use C"
	dacli note add decision "Use C" --rejected $'Go\n## Because' --because Speed --about 1 \
		--scope workspace --origin file:a.c

	assert_file $NOTES/decisions/use-c.md <<-'END'
		---
		id: d-use-c
		kind: note
		note_kind: decision
		created: TIME
		created_by: a-root
		about: "[[t-ULID]]"
		scope: workspace
		origin: file:a.c
		---
		# Use C
		## Chose
		Use C
		## Rejected
		Go
		\## Because
		## Because
		Speed
	END
}

@test "only a read-only caller's finding becomes an event" {
	reader=$(new_agent a-reader ro)
	run -0 as_agent "$reader" note add finding Leak
	[[ $output == "finding reported (event "* && ! -e $NOTES/findings ]]
	prints "note m-size created" as_agent "$reader" note add metric Size
	prints "note f-leak created" as_agent "$(new_agent a-writer rw)" note add finding Leak
	prints 1 json .pending_events status
}
