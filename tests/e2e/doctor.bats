load ../support/common
load ../support/workspace

TASKS=.dacli/projects/core/tasks

setup() {
	common_setup
	new_workspace
}

# task_in STATUS NNN-SLUG [KEY LINE]...
task_in() {
	put "projects/core/tasks/$1/$2.md" "id: t-$2" "${@:3}" <<<"# $2"
}

finds() {
	prints "$*" json '[.problems[].name] | join(" ")' doctor
}

@test "a sound workspace has no problems, whatever its roster" {
	for roster in software research solo; do
		rm -r .dacli
		dacli init --roster "$roster"
		prints "no problems found" dacli doctor
	done
}

@test "doctor sees work that is going badly" {
	task_in open 001-a "priority: must"
	task_in active 002-b "priority: must"
	task_in active 003-c "priority: must"
	for n in 1 2 3 4; do dacli note add finding "F$n"; done
	finds ""
	task_in active 004-d "priority: could" "owner: a-gone"
	dacli note add finding F5
	finds orphaned-task cart-before-the-horse burning-across analysis-paralysis

	put projects/core/tasks/done/005-e.md "id: t-5" <<<$'# E\n## Log\n- 2027-01-01T00:00:00Z claimed by a-x'
	put projects/core/risks/fire.md "impact: high" "likelihood: high" <<<"# Fire"
	dacli escalate Help
	finds orphaned-task broken-calibration-span cart-before-the-horse unmanaged-risk \
		unanswered-questions
}

@test "doctor names broken files and references, and exits 0" {
	task_in open 001-a "depends_on: [99, 2:XX]"
	task_in open 002-b
	task_in "done" 002-b
	task_in open 002-c "priority: high"
	put projects/core/tasks/open/003-d.md <<<"# D"
	echo "no frontmatter" >$TASKS/open/004-e.md
	put projects/core/notes/refs/r.md "id: r-r" </dev/null
	finds duplicate-task-file collided-seq corrupt-object unparseable-task \
		unresolvable-dependency unresolvable-dependency corrupt-object unknown-priority
	run -0 dacli doctor
	assert_contains "$output" "004-e.md:1"
	assert_contains "$output" "corrupt-object: projects/core/notes/refs/r.md has no title"
	assert_contains "$output" "core/001-a: there is no task '99'"
}

@test "doctor checks roles against their runtimes and limits" {
	put runtimes/reader.md "binary: cat" "max_grant: ro" </dev/null
	put roles/bare.md </dev/null
	put roles/builder.md "summary: Builds" "grant: rw" "runtime: reader" "wip: 1" </dev/null
	put agents/a-one.md "role: builder" </dev/null
	put agents/a-two.md "role: builder" "retired: true" </dev/null
	finds role-metadata grant-runtime-mismatch
	put agents/a-two.md "role: builder" </dev/null
	finds role-metadata grant-runtime-mismatch wip-exceeded
}

@test "--fix deletes a copy that adds nothing, and keeps one that differs" {
	task_in open 001-a
	task_in "done" 001-a
	task_in active 002-b "priority: must"
	task_in "done" 002-b
	task_in open 003-c "generation: 1"
	task_in "done" 003-c
	differing=$(<$TASKS/active/002-b.md)

	for dry in true false; do
		prints '[["removed","set-aside","removed"],[]]' json '[[.fixed[].name], .problems]' \
			doctor --fix --dry-run=$dry
	done
	prints '["done","done","open"]' json 'map(.status)' task list
	prints "$differing" cat $TASKS/superseded/002-b-*.md
}

@test "--fix gives a copied file its own id, and leaves one task under two numbers" {
	task_in open 001-a
	put projects/core/tasks/open/002-b.md "id: t-001-a" <<<"# Another"
	cp $TASKS/open/001-a.md $TASKS/open/003-a.md
	prints '["new-id","undecided","duplicate-task-file"]' json '[.fixed[], .problems[] | .name]' \
		doctor --fix
	prints 3 json length task list
}

@test "--fix gives a hand-written task an id, unless a run knows it by its name" {
	put projects/core/tasks/open/001-a.md <<<"# A"
	put projects/core/tasks/open/002-b.md "depends_on: [core/001-a]" <<<"# B"
	dacli ask Why --about 1
	dacli context 2 --record
	assert_contains "$(dacli reconcile)" "next: dacli doctor --fix"
	prints '["new-id","undecided","corrupt-object","unanswered-questions"]' \
		json '[.fixed[], .problems[] | .name]' doctor --fix
	prints '["t-","co"]' json 'map(.id[:2])' task list
	assert_contains "$(dacli task status 1)" "dacli answer"
}

@test "without history, creation times decide, and what they cannot is reported" {
	task_in open 001-old "created: 2020-01-01T00:00:00Z"
	task_in open 001-young "created: 2020-01-03T00:00:00Z"
	task_in open 002-early "created: 2020-01-02T00:00:00Z" "depends_on: [1]"
	task_in open 003-late "created: 2020-01-04T00:00:00Z" "depends_on: [1, 001-young:SS, young]"

	run -0 dacli doctor --fix
	assert_contains "$output" "undecided: depends_on '1' in core/003-late could mean core/001-old or core/004-young"
	prints '["t-001-old"]' json .depends_on task show 2
	prints '["1","t-001-young:SS","young"]' json .depends_on task show 3
	assert_contains "$(dacli task show 4)" "depends_on '1' in core/003-late could mean"
}

@test "doctor names a shortcut, queue, template or runtime that cannot be read" {
	for folder in shortcuts queues templates runtimes projects/core/risks; do
		put "$folder/torn.md" "no colon" </dev/null
	done
	finds corrupt-object corrupt-object corrupt-object corrupt-object corrupt-object
	assert_contains "$(dacli doctor)" "shortcuts/torn.md:2"

	put runtimes/torn.md "binary: sh" "invoke_mode: pipe" </dev/null
	assert_contains "$(dacli doctor)" "corrupt-object: runtime torn: invoke_mode must be one of"
	put runtimes/torn.md "binary: sh" </dev/null
	assert_lacks "$(dacli doctor)" runtime
}
