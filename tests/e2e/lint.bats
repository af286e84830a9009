load ../support/common
load ../support/workspace
load ../support/planning

setup() {
	common_setup
	new_workspace
}

findings() {
	json '.[] | "\(.where) \(.line):\(.column) \(.severity) \(.category) \(.term)"' lint "$@"
}

@test "titles and criteria are held to moderate, other sections to major, and the log to nothing" {
	put_task 001-vague <<-'END'
		# Café: HANDLE some input
		It should be robust.
		## Context
		Many files, such as
		### Better details
		the handler's, etc.
		## Acceptance
		All of these, properly:
		- [ ] `handle` exits 0
		- [x] Every page loads faster
		## Log
		- 2027-01-01T00:00:00Z blocked: improve it
	END

	prints "title 4:9 major vague-words handle
title 4:16 moderate quantities some
description 5:14 major vague-words robust
Context 7:13 major completion-words such as
Context 9:16 major completion-words etc
Acceptance 11:15 major vague-words properly
criterion 2 13:7 moderate qualifiers every
criterion 2 13:24 major comparatives faster" findings
	run -0 dacli lint 1
	assert_equal "${lines[0]}" \
		'001-vague title: 4:9 major [vague-words] "handle" — name the result that can be observed'
}

@test "a file saved with a BOM and CRLF gives the same positions" {
	put_task 001-saved <<<$'# Improve it\n## acceptance \n* [ ] It ends soon'
	expected=$'title 4:3 major vague-words improve\ncriterion 1 6:15 moderate temporal-words soon'
	prints "$expected" findings
	sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "$(task_file 1)"
	prints "$expected" findings
}

@test "a line that only looks like a criterion is pointed out" {
	put_task 001-boxes <<-'END'
		# Boxes
		## Context
		- [] not under Acceptance
		## Acceptance
		- [ ] real
		- [] empty
		-[ ] tight
		  1. [x]joined
		[ ] bare
		- [x](https://example.com) is a link
		```
		- [] fenced
		```
	END

	prints "Acceptance 9:1 major malformed-checkbox - []
Acceptance 10:1 major malformed-checkbox -[ ]
Acceptance 11:3 major malformed-checkbox 1. [x]
Acceptance 12:1 major malformed-checkbox [ ]" findings
}

@test "unfinished tasks need criteria, and a ref picks any one task" {
	dacli project add Web
	put projects/core/tasks/blocked/001-bare.md <<<"# Bare"
	put projects/core/tasks/done/002-over.md <<<"# Over"
	put_task 003-milestone "task_kind: aggregate" <<<"# Milestone"
	planned web/open/001-fine -

	prints "Acceptance 3:1 major missing-criteria Acceptance" findings
	assert_contains "$(dacli lint)" "core/001-bare Acceptance:"
	prints clean dacli lint --project web
	prints clean dacli lint 1 --project web
	prints 2 json '.[].seq' lint 2
	exits 1 "names several tasks" dacli lint 1
	exits 4 "'9'" dacli lint 9
}

@test "a task is weighed against its brief, at the configured price of a point" {
	planned open/001-tiny 0.06
	planned open/002-fair 1
	planned open/003-limit 8
	planned open/004-huge 8.5

	prints $'estimate 3:1 moderate task-size Te 0.1\nestimate 3:1 moderate task-size Te 8.5' findings
	assert_contains "$(dacli lint 1)" "about 150 tokens of work is under 3 times its brief"
	assert_contains "$(dacli lint 4)" "about 21250 tokens of work is over 10 times its brief"

	printf '## Spec\n%012000d\n' 0 >>.dacli/projects/core/project.md
	prints '[1,2]' json 'map(.seq)' lint
	dacli config tokens_per_point 10000
	prints '[1,3,4]' json 'map(.seq)' lint
}

@test "the weight of a brief is within a tenth of the real one, notes and lessons included" {
	dacli project add Web
	text=$(printf 'word %.0s' {1..300})
	dacli note add finding Found --project core --body "$text"
	dacli note add decision Decided --project core --rejected "$text"
	dacli note add ref Lesson --project web --scope workspace --body "$text"
	dacli note add ref Private --project web --body "$text"
	dacli task add Tiny --project core --estimate 0.1,0.1,0.1 --accept One

	real=$(($(dacli context 1 | wc -c) / 4))
	[[ $(dacli lint) =~ brief\ of\ ([0-9]+) ]]
	((BASH_REMATCH[1] * 10 > real * 9 && BASH_REMATCH[1] * 10 < real * 11))
}

@test "the loop's anchor is linted only by name" {
	put_task 001-anchor "owner: loop" <<<$'# Continuous improvement\n## Context\nImprove it.'

	prints clean dacli lint
	assert_contains "$(findings 1)" vague-words
}
