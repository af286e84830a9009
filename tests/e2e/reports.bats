load ../support/common
load ../support/workspace
load ../support/planning

setup() {
	common_setup
	new_workspace
}

some_history() {
	planned done/001-late 2
	completed 001-late 2026-01-01T08:00:00Z 2026-03-02T23:59:59Z
	planned done/002-early 1.5
	completed 002-early 2026-02-01T00:00:00Z
	planned done/003-unsized -
	completed 003-unsized 2026-03-02T00:00:00Z
	planned done/004-undated 4
	completed 004-undated yesterday
	planned done/005-milestone 50 "task_kind: aggregate"
	completed 005-milestone 2026-04-01T00:00:00Z
	planned open/006-open 1
	planned active/007-active 2
	planned blocked/008-blocked 4
	planned open/009-unsized -
}

@test "every report succeeds on an empty workspace" {
	prints "remaining: 0.0 Te · done: 0.0 Te · unsized tasks: 0" dacli burndown
	prints "no completions yet" dacli velocity
	prints '{"days":[],"undated":0,"mean":null}' json . velocity
	prints "[]" json . standup
	prints "[]" json . wbs
	prints clean dacli lint
	prints "project duration: 0.0 (Te units)" dacli critical-path
	prints "core  open:0 active:0 blocked:0 done:0  Core
pending events: 0

recent activity: none

ready tasks: 0" dacli overview
}

@test "burndown sums points by the day of the last completion" {
	some_history
	dacli project add Web
	planned web/open/001-other 8

	prints "remaining: 7.0 Te · done: 7.5 Te · unsized tasks: 2
2026-02-01  1.5 Te
2026-03-02  2.0 Te
done with no completion in the log: 1" dacli burndown --project core
	prints 15 json .remaining burndown
}

@test "velocity averages over the days that have a completion" {
	some_history

	prints "2026-02-01  1 done
2026-03-02  2 done
mean: 1.5 a day, over the days with any
done with no completion in the log: 1" dacli velocity
}

@test "standup gives each agent its tasks and its events" {
	planned active/001-going - "owner: a-ann"
	planned blocked/002-stuck - "owner: a-ann"
	planned done/003-over - "owner: a-ann"
	planned open/004-later - "owner: a-cy"
	planned active/005-nobodys -
	token=$(new_agent a-bob ro)
	as_agent "$token" task claim 4
	as_agent "$token" note add finding "It leaks"

	prints "a-ann (events: 0)
  active: core/001-going
  blocked: core/002-stuck
  done: core/003-over
a-bob (events: 2)" as_agent "$token" standup
	prints '{"agent":"a-bob","events":2,"active":[],"blocked":[],"done":[]}' json '.[1]' standup
}

@test "overview shows the five newest events, and the five most urgent of all that is ready" {
	token=$(new_agent a-bob ro)
	planned open/007-urgent - "priority: must"
	for seq in 1 2 3 4 5 6; do
		planned "open/00$seq-job" -
		as_agent "$token" note add finding "Finding $seq" --about "t-core-00$seq-job"
	done

	prints '[[7,1,2,3,4],7,6]' json '[[.ready[].seq], .ready_total, .pending_events]' overview
	prints '[5,"a-bob","finding","core/006-job","Finding 6"]' \
		json '.recent | [length, (.[0] | .agent, .kind, .about, .excerpt)]' overview
}

@test "terminal escapes in a task stay inert in every report" {
	evil=$'\e[2J'
	put "projects/core/tasks/active/001-a$evil.md" "owner: $evil" </dev/null
	put_task "002-b$evil" "priority: $evil" <<<"# T$evil"$'\n'"## S$evil"$'\nhandle'

	for report in next wbs standup overview lint critical-path; do
		run dacli $report
		assert_contains "$output" '\x1b'
		assert_lacks "$output" $'\e'
	done
}
