load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli task add "Write the parser" --accept "It parses"
	dacli task add "Write the manual" --accept "It reads better" --depends-on 1
	dacli note add finding "The parser drops tabs" --about 1
	TOKEN=$(new_agent a-reader ro)
	as_agent "$TOKEN" note add finding "Still pending" --about 2
}

teardown() {
	chmod -R u+w "$REPO/.dacli"
}

answers() {
	dacli task list --json && dacli status && dacli context 2 && dacli search parser &&
		dacli task show "$(task_field 1 id)" && as_agent "$TOKEN" whoami && dacli lint
}

index_digest() {
	sha256sum .dacli/build/*.db
}

# Files are only trusted once they are older than the clock's tick, and then nothing is rewritten.
is_settled() {
	local before

	answers >/dev/null
	before=$(index_digest)
	answers >/dev/null
	[[ $(index_digest) == "$before" ]]
}

# edit_in_place FILE OLD NEW: keeps the inode, the size and the modification time.
edit_in_place() {
	local text

	text=$(<"$1")
	touch -r "$1" "$BATS_TEST_TMPDIR/time"
	printf '%s\n' "${text/"$2"/"$3"}" >"$1"
	touch -r "$BATS_TEST_TMPDIR/time" "$1"
}

@test "a hand edit shows in the very next command, even with the same size and time" {
	wait_until is_settled
	id=$(task_field 1 id)

	edit_in_place "$(task_file 1)" "# Write the parser" "# Write the PARSER"
	prints "Write the PARSER" json '.[0].title' task list
	edit_in_place "$(task_file 1)" "It parses" "It zooms!"
	prints 001-write-the-parser json '.[].ref' search zooms
	edit_in_place "$(task_file 2)" "reads better" "reads faster"
	prints faster json '.[].term' lint
	edit_in_place "$(task_file 1)" "id: $id" "id: ${id%?}!"
	prints 1 json .seq task show "${id%?}!"
	exits 4 "no task" dacli task show "$id"

	edit_in_place .dacli/projects/core/notes/findings/the-parser-drops-tabs.md "# The parser" "# The reader"
	assert_contains "$(dacli context 2)" "The reader drops tabs"
	edit_in_place "$(find .dacli/events -name '*.md')" "applied: false" "applied: true "
	prints 0 json .pending_events status
	edit_in_place .dacli/agents/a-reader.md "grant: ro" "grant: rw"
	prints "a-reader (grant: rw, role: none)" as_agent "$TOKEN" whoami
}

@test "edits in quick succession are all seen" {
	file=$(task_file 1)
	for n in {10..39}; do
		printf -- '---\nid: t-1\n---\n# Title %s\n' "$n" >"$file"
		prints "Title $n" json '.[0].title' task list
	done
}

@test "files that are moved, removed or added by hand are seen, and so are whole projects" {
	wait_until is_settled
	mkdir .dacli/projects/core/tasks/done
	mv "$(task_file 1)" .dacli/projects/core/tasks/done/
	rm "$(task_file 2)"
	put_task 007-by-hand <<<"# By hand"
	prints '[[1,"done"],[7,"open"]]' json 'map([.seq, .status])' task list

	mv .dacli/projects/core .dacli/projects/moved
	prints '["moved","moved"]' json 'map(.project)' task list
	prints '["moved"]' json 'map(.project) | unique' search parser
}

@test "a missing, damaged or foreign index gives the same answers, and is rebuilt" {
	expected=$(answers)

	for damage in 'rm "$1"' ': >"$1"' 'echo junk >"$1"' 'truncate -s 5000 "$1"' 'rm "$1"; mkdir "$1"' \
		'yes | head -c 9000 | dd of="$1" bs=1 seek=4096 conv=notrunc status=none' \
		'printf abcd | dd of="$1" bs=1 seek=60 conv=notrunc status=none'; do
		for db in .dacli/build/*.db; do
			sh -c "$damage" sh "$db"
		done
		prints "$expected" answers
		[[ $damage == *mkdir* ]] || wait_until is_settled
		rm -rf .dacli/build
		prints "$expected" answers
	done
}

@test "an index that cannot be written gives the same answers" {
	wait_until is_settled
	edit_in_place "$(task_file 2)" "# Write the manual" "# Write the MANUAL"
	read_only=(bwrap --dev-bind / / --ro-bind "$REPO" "$REPO" --)

	prints "Write the MANUAL" sh -c '"$@" | jq -r ".[1].title"' sh "${read_only[@]}" dacli task list --json
	expected=$(dacli context 2)
	rm -r .dacli/build
	prints "$expected" "${read_only[@]}" dacli context 2
	[[ ! -e .dacli/build ]]
}

@test "a link in the index's place, as a clone can bring, is not written through" {
	expected=$(answers)
	mkdir ../mine
	echo precious | tee ../mine/tasks.db >../mine/.gitignore

	ln -sf "$PWD/../mine/tasks.db" .dacli/build/tasks.db
	prints "$expected" answers
	rm -r .dacli/build
	ln -s "$PWD/../mine" .dacli/build
	prints "$expected" answers

	prints $'precious\nprecious' find ../mine -type f -exec cat {} +
}

@test "a dry run leaves even the index alone, and git never sees it" {
	wait_until is_settled
	put_task 007-by-hand <<<"# By hand"
	before=$(index_digest)

	exits 0 "008-another" env ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" \
		strace -qq -o ../opened -e trace=openat dacli task add Another --dry-run

	# Its copy of the index spares it the files that have not changed.
	assert_contains "$(<../opened)" 007-by-hand.md
	assert_lacks "$(<../opened)" 001-write-the-parser.md

	assert_equal "$(index_digest)" "$before"
	rm .gitignore .git/info/exclude .dacli/.gitignore
	assert_lacks "$(git status --porcelain -uall)" /build/
}

@test "many commands at once on no index all get the right answer" {
	rm -rf .dacli/build

	prints "$(yes 0 | head -24 | xargs)" race \
		'[ "$(dacli task list --json | jq length) $(dacli search parser --json | jq length)" = "2 2" ]' < <(seq 24)
}

@test "one id in two folders is one task, in the later, until the id is mended" {
	mkdir .dacli/projects/core/tasks/done
	cp "$(task_file 1)" .dacli/projects/core/tasks/done/003-renamed.md
	prints '[[2,"open"],[3,"done"]]' json 'map([.seq, .status])' task list
	prints '[1,1]' json '.projects[0] | [.open, .done]' status

	edit_in_place .dacli/projects/core/tasks/done/003-renamed.md "id: t-" "id: u-"
	prints '[2,1]' json '.projects[0] | [.open, .done]' status

	cp "$(task_file 2)" .dacli/projects/core/tasks/open/004-copy.md
	cp "$(task_file 2)" .dacli/projects/core/tasks/done/005-copy.md
	prints '[1,2]' json '.projects[0] | [.open, .done]' overview
}

@test "two tasks under one name both survive, and neither replaces the other" {
	put projects/core/tasks/active/002-write-the-manual.md "id: t-twin" <<<"# Twin"
	id=$(json '.[1].id' task list)

	exits 1 "another task is already at" dacli task claim "$id"

	prints '["Write the parser","Write the manual","Twin"]' json 'map(.title)' task list
}

@test "a number that a new commit uses is not given out again" {
	dacli config record_branch --unset
	wait_until is_settled
	prints 3 json .seq task add Third
	git switch -qc other
	put_task 020-elsewhere <<<"# Elsewhere"
	git add -f "$(task_file 20)"
	git commit -qm "File a task"
	git switch -q main

	prints 21 json .seq task add Fourth
}

@test "a linked task comes back with its target" {
	ln -s "$PWD/../target.md" .dacli/projects/core/tasks/open/003-linked.md
	wait_until is_settled
	prints 2 json length task list
	printf -- '---\n---\n# Linked\n' >../target.md
	prints 3 json length task list
}

@test "a task that moves while a listing reads it is not called broken" {
	rm -r .dacli/build

	run -0 env ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" strace -qq -o /dev/null -e trace=openat \
		-P "$(basename "$(task_file 1)")" -e inject=openat:error=ENOENT:when=1 dacli task list

	assert_lacks "$output" skipped
	assert_contains "$(dacli task list)" "Write the parser"
}
