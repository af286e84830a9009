load ../support/common
load ../support/workspace
load ../support/planning
load ../support/agents

setup() {
	common_setup
	new_workspace
}

teardown() {
	end_background
}

# Rows with the same start may come in any order, and spacing is free.
values() {
	tr -s ' ' | sort
}

@test "a workspace from an earlier dacli gives the same plans, and is not changed" {
	fixtures=$BATS_TEST_DIRNAME/../fixtures/format0
	rm -r .dacli
	cp -r "$fixtures/workspace" .dacli
	before=$(tree_digest)

	for project in lending search; do
		prints "$(cat "$fixtures/expected/next-$project.txt")" dacli next --project $project
		assert_equal "$(dacli critical-path --project $project | values)" \
			"$(values <"$fixtures/expected/critical-path-$project.txt")"
	done
	prints "$(cat "$fixtures/expected/wbs-lending.txt")" dacli wbs --project lending
	prints "$(cat "$fixtures/expected/estimate-lending-5.txt")" dacli estimate lending/5
	for report in lint overview standup burndown velocity; do
		dacli $report 2>>../warnings
	done
	prints "" cat ../warnings
	assert_equal "$(tree_digest)" "$before"
}

@test "next goes by priority, slack and number, and keeps to the first priority" {
	planned open/001-small 1 "priority: should"
	planned open/002-large 5 "priority: Should"
	planned open/003-twin 1 "priority: should"
	planned open/004-last 1 "priority: should"
	planned open/005-lower 2 "priority: could"
	planned open/006-unset 2

	prints "1. 002-large  should  · slack 0.0 (critical path)
2. 001-small  should  · slack 4.0
3. 003-twin  should  · slack 4.0" dacli next
	prints "large small twin last" suggested --parallel 9
	prints large suggested --parallel 1
	exits 2 "--parallel" dacli next --parallel 0
	exits 4 "did you mean 'core'?" dacli next --project cor

	printf '%s\n' "$(sed 's/could/must/' "$(task_file 5)")" >"$(task_file 5)"
	prints lower suggested
}

@test "a task is ready when it is open work and all but its SS dependencies are done" {
	planned done/001-finished 1
	planned active/002-started 1
	planned blocked/003-stuck 1
	planned open/004-after-done 1 "depends_on:" "  - 1"
	planned open/005-alongside 1 "depends_on: [002:ss]"
	planned open/006-fs 1 "depends_on: [started]"
	planned open/007-ff 1 "depends_on: [2:FF]"
	planned open/008-sf 1 "depends_on: [t-core-002-started:SF]"
	planned open/009-behind-blocked 1 "depends_on: [1, 3]"
	planned open/010-never 1 "priority: wont"
	planned open/011-milestone - "task_kind: aggregate"
	put_task 012-anchor "owner: loop" <<<"# Continuous improvement: review"

	prints "after-done alongside" suggested --parallel 20
	prints true json '.ready[0] | has("slack")' next
}

@test "next says what more urgent work is waiting for, and succeeds with nothing ready" {
	prints "nothing is ready" dacli next
	planned active/001-base 1
	planned open/002-top 1 "priority: must" "depends_on: [1]"
	planned open/003-peer 1 "priority: could" "depends_on: [1]"
	prints "nothing is ready
waiting: 002-top (must) on core/001-base
waiting: 003-peer (could) on core/001-base" dacli next

	planned open/004-free 1 "priority: could"
	for seq in 5 6 7 8 9; do
		planned "open/00$seq-more" 1 "priority: should" "depends_on: [1]"
	done
	prints '[[4],[2,5,6,7,8],1]' json '[[.ready[].seq], [.waiting[].seq], .more_waiting]' next
}

@test "a dependency that cannot be resolved blocks its task, and is reported" {
	planned open/001-lost 1 "depends_on: [99:SS]"
	planned open/002-misspelt 1 "depends_on: [3:XX]"
	planned open/003-fine 1

	prints fine suggested
	exits 0 "core/001-lost waits on an unresolvable dependency" dacli next
	exits 0 "'3:XX' must end in" dacli next
	exits 0 "'99'" dacli critical-path
}

@test "a ref means a task of its own project first, and otherwise one elsewhere" {
	dacli project add Web
	planned done/001-core-base 1
	planned open/002-core-top 1 "depends_on: [1]"
	planned web/open/001-web-base 2
	planned web/open/002-web-top 3 "depends_on: [001]"
	planned open/003-crossing 1 "depends_on: [web-top]"

	prints "web-base core-top" suggested
	prints core-top suggested --project core
	prints $'core-top 0 1 5\nweb-base 0 2 0\nweb-top 2 5 0\ncrossing 5 6 0' timetable
	exits 0 "003-crossing also depends on web/002-web-top (open)" \
		dacli critical-path --project core
	assert_contains "$(dacli next)" "1. web/001-web-base"
}

@test "an unsized task costs next its slack, and fails critical-path and estimate" {
	planned open/001-small 1
	planned open/002-large 5
	planned open/003-zero 0
	planned active/004-unsized -
	planned open/005-endless inf
	planned blocked/006-ignored -

	prints $'1. 001-small\n2. 002-large\n3. 003-zero' dacli next
	exits 0 "slack is skipped" dacli next
	exits 1 "no estimate for core/003-zero, core/004-unsized, core/005-endless;" \
		dacli critical-path
	exits 1 'run `dacli task estimate core/003' dacli estimate 3
	exits 4 "'77'" dacli estimate 77
}

@test "a cycle fails, naming only its members, though next still shows what is ready" {
	planned open/001-behind 1 "depends_on: [2]"
	planned open/002-ping 1 "depends_on: [3]"
	planned open/003-pong 1 "depends_on: [2]"
	planned open/004-free 1

	exits 1 "cycle runs through core/002-ping, core/003-pong;" dacli critical-path
	run -1 --separate-stderr dacli next
	assert_equal "$output" "1. 004-free"
	exits 0 "cycle runs through" dacli overview
}

@test "an aggregate is never scheduled, and what follows it follows its children" {
	planned open/001-milestone 40 "task_kind: aggregate"
	planned open/002-short 1 "parent: [[t-core-001-milestone]]" "depends_on: [1:SS]"
	planned open/003-long 3 "parent: [[t-core-001-milestone]]"
	planned open/004-release 2 "depends_on: [1]"

	prints $'short 0 1 2\nlong 0 3 0\nrelease 3 5 0' timetable
	prints "long short" suggested
}

@test "next mentions another project's lessons on the same subject" {
	dacli project add Web
	dacli task add "Retry failed uploads" --project core
	dacli note add finding "Uploads fail on a second retry" --project web --scope workspace
	dacli note add finding "Uploads are large" --project web --scope workspace
	dacli note add finding "Retry uploads twice" --project web
	dacli note add finding "Retry uploads slowly" --project core --scope workspace

	prints "1. 001-retry-failed-uploads
   lesson from web: Uploads fail on a second retry (f-uploads-fail-on-a-second-retry)" \
		dacli next --project core
}

@test "a task that a run is working on is not ready until the run ends" {
	dacli task add Apples --verify true
	dacli task add Bread --verify true
	script_agent reader <<<'dacli next >/dev/null && echo planned; exec sleep 60'

	in_background "$DACLI" spawn --task 1 --grant ro
	wait_until grep -rqs planned .dacli/runs --include transcript.log
	assert_equal "$(task_field 1 status)" open
	prints bread suggested
	prints 1 json .ready_total overview

	end_background
	wait_until eval '[[ $(suggested) == "apples bread" ]]'
}

@test "work takes tasks in the order of next, through every priority" {
	script_agent scribe <<<'dacli task show "$DACLI_TASK" --json | jq -r .title >>done.txt'
	dacli task add Apples --verify true --priority should --estimate 1,1,1
	dacli task add Bread --verify true --priority should --estimate 3,3,3
	dacli task add Cheese --verify true --estimate 9,9,9
	planned open/004-milestone - "task_kind: aggregate" "priority: must" "verify: true"

	prints "bread apples" suggested
	run -0 dacli work

	assert_equal "$(xargs <done.txt)" "Bread Apples Cheese"
}

@test "estimate widens by the project's stage, and its range stops at zero" {
	dacli task add Apples --estimate 0,0,6
	prints '[1,1,0,2]' json '[.te, .sigma, .range.low, .range.high]' estimate 1
	for cone in "definition 0.375 3" "elicitation 0.5 2" "approach 0.8 1.25" "design 0.9 1.1"; do
		sed -i "s/^stage: .*/stage: ${cone%% *}/" .dacli/projects/core/project.md
		prints "$cone" json '"\(.stage) \(.cone.low) \(.cone.high)"' estimate 1
	done
	sed -i '/^stage: /d' .dacli/projects/core/project.md
	prints definition json .stage estimate 1
}

@test "wbs shows each task once, whether its parent is later, missing or its own child" {
	planned open/001-leaf 1 "parent: [[3]]"
	planned open/002-orphan - "parent: [[t-gone]]"
	planned done/003-branch 2 "parent: [[t-core-004-trunk]]"
	planned active/004-trunk -
	planned open/005-hen - "parent: [[6]]"
	planned open/006-egg - "parent: [[5]]"

	prints "002-orphan [open]
004-trunk [active]
  003-branch [done]  Te 2.0
    001-leaf [open]  Te 1.0
005-hen [open]
  006-egg [open]" dacli wbs
	exits 0 "005-hen is its own ancestor" dacli wbs
	prints '[2,"t-core-003-branch"]' json '.[3] | [.depth, .parent]' wbs
}

@test "chains of dependencies and parents need no stack" {
	mkdir -p .dacli/projects/core/tasks/open
	seq 5000 | awk '{
		file = sprintf(".dacli/projects/core/tasks/open/%03d-link.md", $1)
		print "---\nestimate: {optimistic: 0.1, probable: 0.2, pessimistic: 0.9}" >file
		if ($1 > 1) printf "depends_on: [%d]\nparent: [[%d]]\n", $1 - 1, $1 - 1 >file
		print "---\n# Link" >file
		close(file)
	}'
	ulimit -s 256

	prints '[1500,true]' json '[.duration, all(.tasks[]; .critical)]' critical-path
	prints 1 json '.ready[].seq' next
	assert_equal "$(dacli wbs | tail -1 | xargs)" "(depth 4999) 5000-link [open] Te 0.3"
}
