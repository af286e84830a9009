load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_workspace
}

teardown() {
	engine_teardown
}

@test "undo walks back, never reuses a number, and can itself be undone" {
	dacli task add First
	dacli task edit 1 --title "First, reworded"
	exits 0 "would write" dacli undo --dry-run
	prints 4 json .undone undo
	prints First task_field 1 title
	prints 3 json .undone undo
	prints "[]" json . task list
	exits 3 '`dacli undo 6` brings it back' dacli undo 3
	prints 2 json .seq task add Second
	dacli undo 6
	prints '[1,2]' json 'map(.seq)' task list
	prints '[[8,"undo 6",null],[7,"task add Second",null],[6,"undo 3",8]]' \
		json 'map([.op, .command, .undone_by])' history --limit 3
	assert_contains "$(dacli history 7)" "added .dacli/projects/core/tasks/open/002-second.md"
	exits 4 "no operation 99" dacli undo 99

	exits 3 "it made the workspace, which operation 8" dacli undo 1
	for _ in 1 2 3 4; do dacli undo; done
	exits 4 "no workspace" dacli status
	[[ ! -e .gitignore ]]
	exits 4 "nothing to undo" dacli undo
}

@test "it refuses to overwrite a later change, or to break what leans on it" {
	dacli task add Base
	dacli config max_turns 4
	dacli config max_turns 5
	dacli config max_turns 4
	dacli task add Upper --depends-on 1
	dacli task add Other
	echo Mine >>"$(task_file 3)"
	before=$(tree_digest)
	exits 3 'changed later by operation 6 (`config max_turns 4`)' dacli undo 4
	exits 3 "002-upper now depends on it; undo operation 7" dacli undo 3
	exits 3 "edited by hand" dacli undo
	exits 3 "the project now has" dacli undo 2
	assert_equal "$(tree_digest)" "$before"

	dacli task depend 2 --remove 1
	dacli task depend 1 --add 2
	exits 3 "would depend on itself" dacli undo 9
	dacli task rm 1 --force
	dacli task rm 2 --force
	exits 3 "needs a task that operation 12" dacli undo 11
	dacli project rm core --force
	exits 3 "cannot undo operation 12" dacli undo 12
}

@test "a task is not reopened under a dependant that has started, whatever became of that since" {
	dacli task add Base
	dacli task add Upper --depends-on 1
	dacli task "done" 1 --allow-unverified
	closed=$(json '.[0].op' history)
	dacli task claim 2
	dacli task block 2 --why Stuck
	exits 3 "002-upper now depends on it" dacli undo "$closed"
	dacli undo
	exits 3 "002-upper now depends on it" dacli undo "$closed"
	dacli undo
	dacli undo "$closed"
}

@test "project rm comes back with its attachments, links and modes, by undo or by rollback" {
	cd .dacli/projects/core
	mkdir tools
	printf '\0\1' >tools/.run
	chmod 775 tools/.run
	ln -s ../../../../answer.txt tools/link
	cd "$REPO"
	listing() { find .dacli/projects ! -type d -printf '%p %m %l %s\n' | sort; }
	before=$(listing)

	dacli project rm core --force
	[[ ! -e .dacli/projects/core ]]
	dacli undo
	prints "$before" listing
	ASAN_OPTIONS=detect_leaks=0 run -137 strace -qq -o /dev/null -P "$PWD/.dacli/journal/pending" \
		-e 'inject=/^unlink:signal=KILL' "$DACLI" project rm core --force
	[[ ! -e .dacli/projects/core/tools/.run ]]
	prints '"undo 3"' json '.[0].command | tojson' history
	prints "$before" listing
}

@test "events and identities are made up for, and only their actor or root may do it" {
	dacli task add Work
	token=$(dacli agent spawn --grant ro)
	as_agent "$token" note add finding "Leaked $token" --about 1
	run -1 grep -r "$token" .dacli/journal
	exits 3 "only they or root" as_agent "$token" undo 3
	dacli sync
	exits 3 'by operation 6 (`sync`)' as_agent "$token" undo
	dacli undo
	prints 1 json length events pending
	as_agent "$token" undo
	prints 0 json length events pending
	prints 1 eval "find .dacli/events -name '*-finding.md' | wc -l"
	dacli agent retire "$(as_agent "$token" whoami --json | jq -r .id)"
	dacli undo
	exits 1 "not known" as_agent "$token" status
	dacli undo
	prints 1 eval "grep -l '^retired: true' .dacli/agents/* | wc -l"
	token=$(dacli agent spawn --grant ro)
	undo=$(json .op undo)
	exits 3 "retired" as_agent "$token" status
	dacli undo "$undo"
	exits 1 "not known" as_agent "$token" status

	question=$(json .id ask "Which?" --about 1)
	dacli events dismiss "$question" --reason Moot
	dacli undo
	prints "$question" json '.[].id' events pending
	prints blocked task_field 1 status
	dacli undo
	prints '[]' json . threads
	prints open task_field 1 status
}

@test "what cannot be undone says so, and nothing is undone under a live run or from inside one" {
	share_folder
	script_agent slow <<<'dacli undo 2>"$SHARED/said"; $SHARED/pause agent'
	dacli task add Work
	added=$(json '.[0].op' history)
	dacli spawn --task 1 --detach --grant rw --claim .
	await_pause agent
	assert_contains "$(<"$SHARED/said")" "not for an agent in a run"
	exits 3 "another dacli is working on 001-work" dacli undo
	git init -q --bare ../origin
	git remote add origin ../origin
	git branch dacli/001-work
	# Each needs a call here, but `agents` ends runs as `kill` does, and the next two only record.
	calls=("tell $(last_run) Hello" "kill --all" "context --record 1" "run --cmd true" "sandbox try true"
		"skill compile --runtime codex" "runs prune --keep 0" "push --task 1" "commit Mine")
	# The gate notes every write to GitHub, which tests/github shows.
	for path in $(json '.[] | select(.irreversible).path | gsub(" "; "_")' help |
		grep -vE '^(github|pr|release|report)(_|$)'); do
		assert_contains " agents wait accept propose ${calls[*]} " " ${path//_/ } "
	done
	git switch -qc mine
	echo mine >mine.txt
	for call in "${calls[@]}"; do
		eval "dacli $call"
		exits 3 "(\`$call\`) cannot be undone" dacli undo
	done
	exits 3 "changed later" dacli undo "$added"
}

@test "a landing is taken off trunk, around the operator's work, and can land again" {
	script_agent fixer <<<'echo 42 >answer.txt'
	start=$(git rev-parse main)
	fix
	landed=$(git rev-parse main)
	prints "$landed" json '.[].landed // empty' history
	echo mine | tee notes.txt >answer.txt
	exits 3 "uncommitted work" dacli undo
	prints mine cat answer.txt
	prints "$landed" git rev-parse main
	prints "" task_branches

	git checkout -q answer.txt
	undo=$(json .op undo)
	prints "$start" git rev-parse main
	prints "?? notes.txt" git status --porcelain
	prints open task_field 1 status
	prints 42 git show dacli/001-fix-the-answer:answer.txt
	dacli undo "$undo"
	assert_landed
	prints "$landed" git rev-parse main
	dacli undo
	dacli work --task 1
	assert_landed
	prints 1 run_count
}

@test "a landing that was pushed or built on is reverted, even if its task was edited meanwhile" {
	share_folder
	script_agent fixer <<<'$SHARED/pause agent; echo 42 >answer.txt'
	start dacli work "Fix the answer" --verify ./check.sh
	await_pause agent
	echo "Remember this" >>"$(task_file 1)"
	resume agent
	finish 0
	git init -q --bare ../origin
	git remote add origin ../origin
	git push -q origin main
	undo=$(json .op undo)
	prints 'Revert "Fix the answer"' git log -1 --format=%s
	prints "$(git rev-parse origin/main)" git rev-parse main^
	prints 41 cat answer.txt
	prints open task_field 1 status
	grep -q "Remember this" "$(task_file 1)"

	commit_file later.txt Later
	exits 3 "must be checked again" dacli undo "$undo"
	dacli work --task 1
	assert_landed
	commit_file answer.txt 43
	exits 3 "changed the same lines of answer.txt" dacli undo --dry-run
	exits 3 "changed the same lines of answer.txt" dacli undo
	commit_file answer.txt 42
	objects=$(git count-objects)
	exits 0 "would revert" dacli undo --dry-run
	prints "$objects" git count-objects
	dacli undo
	prints $'41\nLater' cat answer.txt later.txt
}

@test "the journal is bounded, keeps what is too large for it, and outlives a torn write" {
	head -c 17M /dev/zero >.dacli/projects/core/large.bin
	dacli project rm core --force
	dacli undo
	prints $((17 << 20)) stat -c %s .dacli/projects/core/large.bin
	dacli task add Kept
	prints '[5,4]' json 'map(.op)' history

	dacli task add Torn
	truncate -s -9 .dacli/journal/log
	prints 5 json '.[0].op' history
	# The count is in the last entry's trailer, 25 bytes from the end.
	dacli task add Thousandth
	printf %08x 1000 | dd of=.dacli/journal/log bs=1 conv=notrunc status=none \
		seek=$(($(stat -c %s .dacli/journal/log) - 25))
	dacli task add Next
	prints '[7,6,5]' json 'map(.op)' history
}

@test "a journal cannot write through a link that came with it, and the older pending still works" {
	dacli catalog --out docs/roster.md
	dacli undo
	mkdir ../outside
	for target in ../outside .git/hooks nowhere/../../outside; do
		ln -sfn "$target" docs
		exits 3 "leads out of the workspace, or into .git" dacli undo 4
	done
	printf '15\n/.git/hooks/bad2 33261\nx\n-\n' >.dacli/journal/pending
	exits 1 "is damaged" dacli status

	echo new >.dacli/old.md
	printf '6\nold.md4\nold\n4\nnew\n' >.dacli/journal/pending
	dacli status
	prints old cat .dacli/old.md

	rm -r .dacli/journal
	ln -s ../../outside .dacli/journal
	exits 3 "is a link" dacli task add Work
	prints "" ls -A ../outside
}

@test "a renumbering is undone, and its event retracted" {
	put_task 001-same <<<"# One"
	put projects/core/tasks/open/001-twin.md "id: t-twin" <<<"# Twin"
	before=$(json 'map([.seq, .title])' task list 2>/dev/null)
	dacli doctor --fix
	prints '[1,2]' json 'map(.seq)' task list
	dacli undo
	prints "$before" json 'map([.seq, .title])' task list
	prints 0 json 'map(select(.kind == "renumber")) | length' events tail
}
