load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

@test "a block list, --depends-on 3 and 003 are one edge, to the task of the same project" {
	dacli project add Another
	put projects/another/tasks/done/003-theirs.md "id: t-theirs" <<<"# Theirs"
	put_task 003-ours <<<"# Ours"
	put_task 004-padded "depends_on: [003]" <<<"# Padded"
	put_task 005-block "depends_on:" "  - 3" <<<"# Block"
	dacli task add Flag --project core --depends-on 3
	dacli task add Later --project core
	dacli task depend core/7 --add 3
	for n in 4 5 6 7; do
		prints '[{"task":"core/003-ours","status":"open"}]' json .blockers task status "core/$n"
	done
	exits 3 "cycle" dacli task depend core/3 --add 5
	prints '[]' json .depends_on task depend core/5 --remove 003
}

@test "conflict markers in a task are refused with the file and line, and hide no other task" {
	put_task 001-body <<<$'# Body\n## Acceptance\n<<<<<<< HEAD\n- [x] A\n=======\n- [ ] B\n>>>>>>> theirs'
	put_task 002-keys "<<<<<<< HEAD:file" "priority: must" <<<"# Keys"
	put_task 003-half <<<$'# Half\n<!--\n>>>>>>> theirs\r\n-->'
	put_task 004-quoted <<<$'# Quoted\nSetext\n=======\n```\n<<<<<<< HEAD\n```'
	before=$(tree_digest)

	for call in "task show 1" "task status 1" "task check 1 --all" "task done 1" "task rm 1" \
		"task edit 1 --title X" "task depend 4 --add 1" "context 1"; do
		exits 1 "001-body.md:6: a merge left a conflict" eval "dacli $call"
	done
	exits 0 "001-body.md:6: a merge left a conflict" dacli task list
	exits 0 "002-keys.md:3: a merge left a conflict" dacli task list
	exits 0 "003-half.md:6: a merge left a conflict" dacli task list
	prints '[4]' json 'map(.seq)' task list
	exits 0 "002-keys.md:3: a merge left a conflict" dacli status
	prints 1 json '.projects[0].open' status
	assert_equal "$(tree_digest)" "$before"

	sed -i '/^[<=>]\{7\}/d' "$(task_file 1)"
	prints '[1,4]' json 'map(.seq)' task list
}

@test "conflict markers given as text stay text" {
	dacli task add Work --context $'<<<<<<< HEAD\nours\n>>>>>>> theirs'
	assert_contains "$(dacli task show 1)" $'\\<<<<<<< HEAD\nours\n\\>>>>>>> theirs'
}

@test "--priority urgent and --depends-on 99 are refused, naming the value" {
	exits 2 "not 'urgent'" dacli task add Work --priority urgent
	exits 4 "99" dacli task add Work --depends-on 99
	prints '[]' json . task list
}

@test "a finding with a Markdown heading verifies, and becomes a whole note" {
	dacli task add Work
	as_agent "$(new_agent a-reader ro)" note add finding Found --about 1 --body $'Seen\n## Cause\nA race'
	prints '["finding"]' eval "dacli task status 1 --json 2>&1 | jq -c '[.proposals[].kind]'"
	dacli sync
	prints $'Seen\n## Cause\nA race' tail -n 3 .dacli/projects/core/notes/findings/found.md
}

@test "the title Café größe gets a readable slug" {
	prints '["cafe-grosse","Café größe"]' json '[.slug, .title]' task add Café größe
}

@test "a stage, landing mode, scope, trust or kind of role is read in any letter case" {
	put projects/core/project.md "stage: Design" "landing.mode: PR" <<<"# Core"
	put projects/core/notes/findings/wrong.md "trust: Refuted" <<<"# Wrong"
	put projects/other/project.md <<<"# Other"
	put projects/other/notes/refs/lesson.md "scope: Workspace" <<<"# Lesson"
	put roles/critic.md "role_kind: Reviewer" <<<"# Critic"
	put_task 001-work "role_kind: REVIEWER" "estimate: {optimistic: 1, probable: 1, pessimistic: 1}" <<<"# Work"

	assert_contains "$(dacli estimate 1)" "cone (design)"
	prints pr json .landing_effective.mode project show core
	assert_contains "$(dacli context 1)" "trust-floor: refuted"
	assert_contains "$(dacli context 1)" "## Lessons from other projects"
	assert_contains "$(dacli team assign 1)" "critic (reviewer"
}

@test "a check in backticks, or a flag's name for a key, stops a task before an agent starts" {
	script_agent writer <<<'echo 42 >answer.txt'
	trunk=$(git rev-parse main)
	# shellcheck disable=SC2016
	quoted='`echo true; false`'
	put_task 001-quoted "verify: $quoted" <<<"# Quoted"
	put_task 002-claim "verify: true" "claim: src" <<<"# Claim"
	put_task 003-after "verify: true" "depends-on: 1" <<<"# After"
	put_task 004-plain "verify: true" "depends_on: [] # was blocked by #1" <<<"# Plain"

	exits 3 "the check $quoted is in backticks" dacli work --task 1
	exits 3 "002-claim.md has \`claim:\`, which is not read; write \`claims:\`" dacli work --task 2
	exits 3 "write \`depends_on:\`" dacli work --task 3
	put_task 005-hash "verify: true" "depends_on: #1" <<<"# Hash"
	exits 3 "starts a comment; write the number alone" dacli work --task 5
	put_task 006-listed "verify: true" "depends_on:" "  - #1" <<<"# Listed"
	exits 3 "starts a comment; write the number alone" dacli work --task 6
	cp .dacli/runtimes/writer.md ../writer.md
	for keys in args/invoke_args mode/invoke_mode max-grant/max_grant; do
		sed "1a ${keys%/*}: arg" ../writer.md >.dacli/runtimes/writer.md
		exits 3 "writer: its file has \`${keys%/*}:\`, which is not read; write \`${keys#*/}:\`" dacli work --task 4
	done
	cp ../writer.md .dacli/runtimes
	echo "max-turns: 1" >>.dacli/config.yml
	exits 1 "has \`max-turns:\`, which is not read; write \`max_turns:\`" dacli work --task 4
	sed -i /^max-turns:/d .dacli/config.yml
	sed -i '1a protect: answer.txt' .dacli/projects/core/project.md
	exits 3 "project.md has \`protect:\`" dacli work --task 4
	assert_equal "$(git for-each-ref refs/dacli)" ""

	sed -i /^protect:/d .dacli/projects/core/project.md
	dacli work --task 4 --no-land
	dacli task edit 4 --verify "$quoted"
	exits 3 "is in backticks" dacli merge --task 4
	assert_equal "$(git rev-parse main)" "$trunk"

	dacli work Neighbour --verify true --no-land
	exits 3 "is in backticks" dacli integrate --tasks 4,7
	assert_equal "$(task_field 7 status)" "done"
}
