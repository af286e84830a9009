load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_fixable_workspace
}

# apply COMMAND REF: reviews the plan, and applies it.
apply() {
	dacli task "$1" "$2" --apply "$(json .plan task "$1" "$2" --dry-run)"
}

@test "a plan is stored under its hash, and a stale one is refused" {
	dacli task add Milestone
	exits 3 "has no children" dacli task aggregate 1 --dry-run
	dacli task add First --parent 1
	exits 2 "--dry-run" dacli task aggregate 1
	stale=$(json .plan task aggregate 1 --dry-run)
	dacli task add Second --parent 1
	exits 3 "not the current plan" dacli task aggregate 1 --apply "$stale"
	plan=$(json .plan task aggregate 1 --dry-run)
	exits 3 "ask a-root" as_agent "$(new_agent a-writer rw)" task aggregate 1 --apply "$plan"
	[[ ! -e .dacli/plans ]]

	run -0 dacli task aggregate 1 --dry-run
	follow_next 0
	prints "$plan  -" sha256sum <".dacli/plans/aggregate/$plan.json"
	prints aggregate-repair/v1 jq -r .schema ".dacli/plans/aggregate/$plan.json"
	children="[$(task_field 2 id), $(task_field 3 id)]"
	prints "depends_on: \"$children\""$'\ntask_kind: aggregate\n'"aggregate_children: \"$children\"" \
		grep -E '^(depends_on|task_kind|aggregate_children)' "$(task_file 1)"
}

@test "a child that waits for its parent makes a cycle" {
	dacli task add Milestone
	dacli task add Child --parent 1 --depends-on 1
	exits 3 "cycle" dacli task aggregate 1 --dry-run
}

@test "an aggregate is never run, and closes only when each child is done and landed" {
	dacli task add Milestone --accept Agreed
	dacli task add "Fix the answer" --parent 1 --verify ./check.sh
	apply aggregate 1
	dacli task check 1 --all
	dacli task depend 1 --remove 2
	exits 3 "is an aggregate" dacli work --task 1
	exits 3 "002-fix-the-answer is open" dacli task "done" 1 --allow-unverified
	exits 3 "needed by core/001-milestone" dacli task rm 2 --force
	as_agent "$(new_agent a-reader ro)" task "done" 1
	dacli sync
	prints open task_field 1 status

	dacli work --no-land
	prints 1 run_count
	dacli task check 2 --all --verify true
	dacli task "done" 2
	exits 3 "trunk lacks dacli/002-fix-the-answer" dacli task "done" 1
	git merge -q --squash dacli/002-fix-the-answer
	commit_all Squash
	prints "001-milestone is done" dacli task "done" 1
	exits 0 "aggregate is still done" dacli task reopen 2 --reason Wrong
}

@test "decompose refuses a small task, one criterion, and a child with nothing to claim" {
	dacli task add Work --estimate 8,8,8 --accept "It reads"
	exits 3 "is at 8" dacli task decompose 1 --dry-run
	dacli task estimate 1 --estimate 8,9,13
	exits 3 "two criteria" dacli task decompose 1 --dry-run
	dacli task edit 1 --accept "It writes"
	exits 3 "names a path to claim" dacli task decompose 1 --dry-run
}

@test "decompose files the children that its plan showed, and they close the parent" {
	put projects/core/tasks/done/001-base.md "id: t-base" <<<"# Base"
	dacli task add "Rework src/all.c" --estimate 8,9,13 --priority must --depends-on 1 \
		--verify ./check.sh --accept "src/read.c reads" --accept "It is quick" \
		--accept '`./check.sh` exits 0'
	shown=$(json '[.children[].id]' task decompose 2 --dry-run)
	apply decompose 2
	prints "$shown" json '[.[2:][].id]' task list
	prints '["must",["src/read.c"],["t-base"],null]' \
		json '[.priority, .claims, .depends_on, .verify]' task show 3
	prints "[[\"src/all.c\"],[\"t-base\",\"$(task_field 3 id):SS\"],\"./check.sh\"]" \
		json '[.claims, .depends_on, .verify]' task show 5
	prints task-decomposition/v1 jq -r .schema .dacli/plans/decompose/*.json
	exits 3 "has children already" dacli task decompose 2 --dry-run

	for n in 3 4 5; do
		dacli task check "$n" --all --verify true
		dacli task "done" "$n"
	done
	exits 1 "fails on main" dacli task "done" 2
	prints open task_field 2 status
	dacli work "Fix the answer" --verify ./check.sh
	prints '["done",3]' json '[.status, .acceptance_done]' task "done" 2
	grep -q "\"commit_sha\":\"$(git rev-parse main)" "$(task_file 2)"
}

@test "a child never claims more than its parent may" {
	dacli task add Work --estimate 9,9,9 --claim src --accept "src/a.c reads" --accept "ci/run passes"
	prints '[["src/a.c"],["src"]]' json '[.children[].claims]' task decompose 1 --dry-run
}

@test "a wrapped criterion is linted, handed down, reworded and dropped whole" {
	put_task 001-wrapped "claims: [src]" "verify: make" \
		"estimate: {optimistic: 9, probable: 9, pessimistic: 9}" <<-'END'
			# Wrapped
			## Acceptance
			- [ ] It reads
			  some pages
			- [ ] It writes
			  --force or not
			  - a remark
		END
	prints "criterion 1" json '.[] | select(.term == "some").where' lint
	prints '["It reads some pages","It writes --force or not"]' \
		json '[.children[].title]' task decompose 1 --dry-run

	dacli task edit 1 --n 2 --text "It saves"
	dacli task edit 1 --n 1 --drop
	run -0 dacli task show 1
	assert_contains "$output" $'## Acceptance\n- [ ] It saves\n  - a remark\n'
	assert_contains "$output" '`It reads some pages` -> none'
}
