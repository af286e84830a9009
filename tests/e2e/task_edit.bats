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

# The task's log, without bullets and times.
log_of() {
	normalized "$(task_file "$1")" | sed -n 's/^- TIME //p'
}

@test "task edit changes title, priority, criteria, check and claims, and logs the old values" {
	dacli task add "Old title" --accept={One,Two,Three} --priority could
	dacli task check 1 --all
	dacli task edit 1 --title "New title" --priority must --n 2 --text Second --accept Four \
		--verify "make test" --claim ./src/,docs
	prints 'criterion 1 `One` -> none' dacli task edit 1 --n 1 --drop
	assert_file .dacli/projects/core/tasks/open/001-old-title.md <<-'EOF'
		---
		id: t-ULID
		kind: task
		created: TIME
		created_by: a-root
		owner: a-root
		priority: must
		verify: make test
		claims: "[src, docs]"
		---
		# New title
		## Acceptance
		- [ ] Second
		- [x] Three
		- [ ] Four
		## Log
		- TIME all criteria ticked by a-root
		- TIME edited by a-root: title `Old title` -> `New title`; priority `could` -> `must`; criterion 2 `Two` -> `Second`; 1 criterion added; check none -> `make test`; claims none -> `src, docs`
		- TIME edited by a-root: criterion 1 `One` -> none
	EOF
	before=$(tree_digest)
	prints "nothing to change" dacli task edit 1 --priority must --accept Four
	assert_equal "$(tree_digest)" "$before"
}

@test "the criterion that stands for the check follows it, and --clear removes keys" {
	dacli task add Work --verify old --priority must --claim src
	dacli task edit 1 --verify new
	prints '["`new` exits 0"]' json '[.acceptance[].text]' task show 1
	dacli task edit 1 --clear={verify,priority,claims}
	prints '[null,null,[],0]' json '[.verify, .priority, .claims, .acceptance_total]' task show 1
}

@test "a bad edit is refused whole" {
	put_task 001-work "owner: a-root" <<<$'# Work\n## Acceptance\nAll of:\n1. [ ] One\n2. [ ] Two'
	dacli task add Closed
	dacli task "done" 2 --allow-unverified
	writer=$(new_agent a-writer rw)
	before=$(tree_digest)

	exits 2 "say what to change" dacli task edit 1
	exits 2 "either --text or --drop" dacli task edit 1 --n 1
	exits 2 "either --text or --drop" dacli task edit 1 --drop
	exits 2 "has no criterion 3" dacli task edit 1 --title New --n 3 --drop
	exits 2 "not 'urgent'" dacli task edit 1 --priority urgent
	exits 2 "not 'title'" dacli task edit 1 --clear title
	exits 3 "leaves the repository" dacli task edit 1 --title New --claim ../x
	exits 1 "would hide a criterion" dacli task edit 1 --n 1 --drop
	exits 3 "dacli task reopen" dacli task edit 2 --accept More
	exits 3 "ask a-root" as_agent "$writer" task edit 1 --title Mine
	assert_equal "$(tree_digest)" "$before"
}

@test "block and unblock keep the boxes; anyone but the owner proposes" {
	dacli task add Work --accept One
	dacli task add Prerequisite
	dacli task check 1 --all
	exits 2 "cannot block itself" dacli task block 1 --by 1
	exits 1 "open, not blocked" dacli task unblock 1
	prints "001-work is blocked" dacli task block 1 --by 2 --why $'No key\n## Acceptance'
	assert_contains "$(<"$(task_file 1)")" "blocked_by: \"[[$(task_field 2 id)]]\""
	prints '["No key ## Acceptance (waiting for core/002)","dacli task unblock core/001"]' \
		json '[.blocked, .next]' task status 1
	prints '["open",1]' json '[.status, .acceptance_done]' task unblock 1 --why Arrived
	assert_lacks "$(<"$(task_file 1)")" blocked_by
	assert_equal "$(log_of 1 | tail -1)" "unblocked by a-root: Arrived"

	as_agent "$(new_agent a-reader ro)" task block 1 --why Stuck
	prints '["open","block"]' json '[.status, .proposals[].kind]' task status 1
	dacli sync
	prints blocked task_field 1 status
}

@test "reopen clears the boxes and the engine's keys, and counts generations" {
	put projects/core/tasks/done/001-work.md "id: t-1" "work_stage: verified" "held_commit: a" \
		"approved_commit: b" "verified_commit: c" "verify: true" \
		<<<$'# Work\n## Acceptance\n* [X] One\n* [ ] Two'
	exits 2 "--reason is missing" dacli task reopen 1
	prints "001-work is open again" dacli task reopen 1 --reason Flaky
	assert_file .dacli/projects/core/tasks/open/001-work.md <<-'EOF'
		---
		id: t-1
		verify: true
		generation: 1
		---
		# Work
		## Acceptance
		* [ ] One
		* [ ] Two
		## Log
		- TIME reopened by a-root: Flaky (cleared 1 box)
	EOF
	exits 1 "already open" dacli task reopen 1 --reason Again
	dacli task block 1
	dacli task reopen 1 --reason Again
	prints "generation: 2" grep generation "$(task_file 1)"
	prints "> reopened by a-root: Again (cleared 0 boxes)" grep "reopened by" <(dacli context 1)
}

@test "an agent's word does not outlive a reopening, nor cover a criterion added later" {
	script_agent eager <<<'echo 42 >answer.txt; dacli task done'
	script_agent silent <<<'true'
	dacli task add Work --accept "It reads well" --verify ./check.sh
	for change in "edit 1 --accept Documented" "block 1; dacli task reopen 1 --reason Wrong"; do
		dacli spawn --task 1 --runtime eager --grant rw --claim .
		prints 1 json '.proposals | length' task status 1
		eval "dacli task $change"
		prints 0 json '.proposals | length' task status 1
	done
	run -1 dacli work --task 1 --runtime silent --max-turns 1
	assert_not_landed
}

@test "estimate is the owner's, and root takes the task with --force" {
	put_task 001-work "owner: a-gone" <<<"# Work"
	exits 2 "0 <= o <= m <= p" dacli task estimate 1 --estimate 3,2,1 --force
	exits 3 "add --force" dacli task estimate 1 --estimate 1,2,6
	exits 3 "ask a-gone" as_agent "$(new_agent a-writer rw)" task estimate 1 --estimate 1,2,6 --force
	prints "001-work is estimated at 2.5" dacli task estimate 1 --estimate 1,2,6 --force
	prints a-root task_field 1 owner
	prints 'estimate: "{optimistic: 1, probable: 2, pessimistic: 6}"' grep ^estimate "$(task_file 1)"
}

@test "takeover is root's, needs --force, and keeps pending proposals" {
	put projects/core/tasks/active/001-work.md "id: t-1" "owner: a-gone" <<<"# Work"
	writer=$(new_agent a-writer rw)
	as_agent "$writer" task "done" 1
	exits 3 "add --force" dacli task takeover 1 --reason Crashed
	exits 3 "only a-root" as_agent "$writer" task takeover 1 --force --reason Mine
	prints "001-work belongs to a-root" dacli task takeover 1 --force --reason Crashed
	prints "adopted by a-root (owner a-gone orphaned): Crashed (no live run)" log_of 1
	prints '["active",1]' json '[.status, (.proposals | length)]' task status 1
}

@test "depend stores ids, removes first, refuses cycles, and always leaves an event" {
	for n in 1 2 3; do put_task "00$n-t" <<<"# T"; done
	prints '["t-002-t","t-003-t:SS"]' json .depends_on task depend 1 --add 2:FS,3:ss
	prints '001-t depends on 002-t, 003-t:FF' dacli task depend 1 --add 3:FF --remove 3
	prints "dependency edit by a-root (event ULID)" eval "log_of 1 | uniq"
	prints '{"add":["t-003-t:FF"],"remove":["t-003-t:SS"]}' \
		eval "tail -qn 1 .dacli/events/*/*/*/*-dependency.md | tail -1"
	reader=$(new_agent a-reader ro)
	exits 3 "depend on itself" dacli task depend 1 --add 1
	exits 3 "cycle" as_agent "$reader" task depend 2 --add 1
	exits 4 "99" dacli task depend 1 --add 99
	exits 4 "99" dacli task depend 1 --remove 99
	exits 2 ":FS" dacli task depend 1 --add 2:XX
	exits 2 "--add or --remove" dacli task depend 1

	as_agent "$reader" task depend 2 --add 3
	prints '[]' json .depends_on task show 2
	dacli sync
	prints '["t-003-t"]' json .depends_on task show 2
}

@test "an edge that leads nowhere survives other edits, and status says how to remove it" {
	put_task 001-a "depends_on: [99]" <<<"# A"
	put projects/core/tasks/done/002-b.md "id: t-b" <<<"# B"
	prints '["99","t-b"]' json .depends_on task depend 1 --add 2
	run -0 dacli task status 1
	assert_contains "$output" "99 (unresolved)"
	follow_next 0
	prints '["t-b"]' json .depends_on task show 1
}

@test "task rm leaves a tombstone, and needs --force for a task with a history" {
	dacli task add "Typo task"
	prints "001-typo-task is removed" dacli task rm 1
	assert_file "$(task_file 1)" <<-'EOF'
		---
		id: t-ULID
		kind: task-removed
		seq: 001
		project: core
		removed: TIME
		---
		# Typo task
	EOF
	prints 2 json .seq task add Next
	dacli task claim 2
	exits 3 "is active; add --force" dacli task rm 2
	dacli task block 2
	exits 3 "has a log; add --force" dacli task rm 2
	exits 3 "ask a-root" as_agent "$(new_agent a-writer rw)" task rm 2 --force
	dacli task rm 2 --force
	prints '[]' json . task list
}

@test "task rm is refused, even with --force, while anything refers to the task" {
	for n in 1 2 3 4 5; do put_task "00$n-t" <<<"# T"; done
	put_task 006-user "depends_on: [1:SS]" "parent: [[002]]" <<<"# User"
	dacli task block 6 --by 3
	dacli note add finding Seen --about 4
	as_agent "$(new_agent a-reader ro)" task claim 5
	for n in 1 2 3; do
		exits 3 "needed by core/006-user" dacli task rm "$n" --force
	done
	exits 3 "notes/findings/seen.md" dacli task rm 4 --force
	exits 3 "first run \`dacli events dismiss " dacli task rm 5 --force
}

@test "project rm needs --force, spares what others need, and follows no link" {
	dacli project add Other
	dacli task add Work --project other
	dacli task add User --project core --depends-on other/1
	mkdir ../outside
	echo kept >../outside/file.md
	ln -s "$BATS_TEST_TMPDIR/outside" .dacli/projects/other/link
	exits 2 "<slug> is missing" dacli project rm --force
	exits 4 "did you mean 'other'?" dacli project rm othr --force
	exits 3 "needed by core/001-user" dacli project rm other --force
	dacli task depend core/1 --remove other/1
	exits 3 "with its 1 task" dacli project rm other
	prints "project other removed" dacli project rm other --force
	prints core ls .dacli/projects
	prints kept cat ../outside/file.md
}

@test "a removed task's branch passes to no namesake, present or future" {
	dacli project add Web
	dacli task add Work --project core
	dacli task add Work --project web
	for name in 001-work web/001-work web.2/001-work; do
		git branch "dacli/$name"
	done

	dacli task rm core/1
	prints dacli/web/001-work json .branch task status web/1
	dacli project rm web --force
	dacli undo
	prints dacli/web/001-work json .branch task status web/1
	dacli project rm web --force
	dacli project add Web
	dacli task add Work --project web
	prints dacli/web.2/001-work json .branch task status web/1
}

is_busy() {
	[[ $(json .busy task status "$1") == true ]]
}

@test "nothing removes a task that a reader is on, or takes one from a running owner" {
	script_agent reader <<<'until dacli task show | grep -q "priority: must"; do sleep 0.05; done'
	dacli task add Work
	start dacli spawn --task 1 --runtime reader --grant ro
	wait_until is_busy 1
	put_task 002-theirs "owner: $(sed -n 's/^agent: //p' .dacli/worktrees/_*/lease)" <<<"# Theirs"
	exits 3 "is working on 001-work" dacli task rm 1 --force
	exits 3 "is working on 001-work" dacli project rm core --force
	exits 3 "is still in run" dacli task rm 2 --force
	exits 3 "is still in run" dacli task takeover 2 --force --reason Mine
	dacli task edit 1 --priority must
	finish 0
	dacli task rm 2
}

@test "nothing removes or redefines a task that the engine is working on" {
	share_folder
	script_agent slow <<<'dacli task edit --verify true; "$SHARED/pause" agent'
	dacli task add Work --verify ./check.sh
	start dacli work --task 1 --runtime slow --max-turns 1
	await_pause agent
	for call in "task rm 1 --force" "project rm core --force" "task edit 1 --verify true" \
		"task block 1" "events apply $(json '.[0].id' proposals)"; do
		exits 3 "is working on 001-work" eval "dacli $call"
	done
	prints "[true,\"running\",\"dacli logs $(last_run)\"]" json '[.busy, .run.outcome, .next]' task status 1
	resume agent
	finish 1
	prints ./check.sh task_field 1 verify
}

@test "task status leads from a waiting task to its landing" {
	script_agent fixer <<<'echo 42 >answer.txt'
	dacli task add First --verify ./check.sh
	dacli task add Second --depends-on 1
	prints "$(printf '%s\n' "core/002-second: Second" "status:     open [0/0]" "owner:      a-root" \
		"waits for:  core/001-first (open)" "next:       dacli task status core/001")" dacli task status 2
	dacli work --task 1 --no-land
	prints '["verified","dacli/001-first",true,["./check.sh"]]' \
		json '[.stage, .branch, .unlanded, .checks]' task status 1
	run -0 dacli task status 1
	follow_next 0
	echo "- 2027-01-02T16:26:52Z a-root: see https://example.com/o/n/pull/7" >../line
	sed -i '/^## Log/r ../line' "$(task_file 1)"
	prints '["done",null,null,"https://example.com/o/n/pull/7"]' \
		json '[.status, .branch, .next, .pr]' task status 1
}
