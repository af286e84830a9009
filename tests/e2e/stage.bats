load ../support/common
load ../support/workspace
load ../support/agents

PROJECT=.dacli/projects/core/project.md

setup() {
	common_setup
	new_workspace
}

set_key() {
	sed -i "/^$1:/d; 2i $1: $2" "$PROJECT"
}

# gates GATE...: puts the project in the first of two stages, which has those gates.
gates() {
	{
		printf '## stage: one\n'
		printf -- '- %s\n' "$@"
		printf '## Stage: two\ncone: design\nphase: release\nallow: implementer\n'
	} | put templates/own.md "name: own"
	set_key template own
}

# Each gate's "passed", or its detail up to the next step.
results() {
	json '[.gates[] | .detail // .result | split(";")[0]] | join("|")' stage core
}

@test "templates are listed, shown and copied, and the copy wins" {
	prints '["product","research-paper","solo","standard","tdd"]' json 'map(.name)' template list
	prints '["design","red","green","ship"]' json '[.stages[].name]' template show tdd
	dacli template add tdd
	prints "$(cat .dacli/templates/tdd.md)" dacli template show tdd
	sed -i 's/stage: design/stage: think/' .dacli/templates/tdd.md
	exits 1 "already exists" dacli template add tdd
	exits 4 "did you mean 'tdd'?" dacli template add tdx
	exits 4 "there is no template" dacli template show ../x
	dacli project add Other --template tdd
	prints think json .stage stage other
}

@test "a project without stages says so" {
	prints "core: no stages" dacli stage
	exits 3 "has no stages" dacli stage advance core
	gates "retro: required"
	set_key template_stage gone
	exits 1 "one of one, two" dacli stage --project core
}

@test "sections must be there, long enough, finished and definite" {
	gates "project_sections: Goal | Spec" "project_sections: "{A,B,C,D}
	printf '%s\n' "## A" ééééééééééééééééééé "## B" "The rest of this is TBD here" \
		"## C" "We will improve the pager a lot" "## D" "The pager shows the last page" >>"$PROJECT"
	prints 'Goal is empty, Spec is missing|A has under 20 characters|B still has "TBD"|C has the vague word "improve"|passed' results
}

@test "the gates on terms, decisions, risks and retros" {
	gates "glossary: min_terms 2" "decisions: min 1" "risks: rank1_have_action" "retro: required"
	put projects/core/glossary.md <<<$'# Glossary\n- **a** — b'
	put projects/core/notes/decisions/d.md <<<$'# D\n## Rejected'
	put projects/core/risks/fire.md "impact: high" "likelihood: high" <<<"# Fire"
	put projects/core/risks/rain.md "impact: low" <<<"# Rain"
	put projects/core/notes/refs/r.md <<<"# Not a Retro: no"
	prints "1 of 2|0 of 1|no action: fire|there is none" results

	echo "* **c** — d" >>.dacli/projects/core/glossary.md
	echo "The other" >>.dacli/projects/core/notes/decisions/d.md
	printf '## Action\nRun\n' >>.dacli/projects/core/risks/fire.md
	put projects/core/notes/refs/retro.md <<<"# Retro: core"
	prints "passed|passed|passed|passed" results
}

@test "the gates on tasks, which a broken task fails" {
	gates "tasks: "{all_have_acceptance,all_have_estimate,musts_done}
	put_task 001-a "priority: must" <<<"# A"
	prints "no criteria: 001-a|no estimate: 001-a|not done: 001-a" results
	put_task 001-a "estimate: {optimistic: 1, probable: 2, pessimistic: 3}" <<<$'# A\n## Acceptance\n- [ ] x'
	prints "passed|passed|passed" results
	printf -- '---\nbroken\n' >.dacli/projects/core/tasks/open/002-b.md
	prints '["failed"]' json '[.gates[].result] | unique' stage core
}

@test "artifacts must be inside the root, and unknown predicates fail" {
	ln -s "$HOME" out
	gates "artifact: answer.txt | .dacli" "artifact: gone | .. | out" "tasks: musts_done_ish" "magic" "decisions: min x"
	prints "passed|not found inside the root: gone, .., out|unknown predicate|unknown predicate|'x' is not a whole number" results
}

@test "commands run at the root, and coverage takes the last percentage" {
	gates "command: test -f answer.txt # yes" "command: ./check.sh" \
		"coverage: 70 echo 5% 70.0%; seq 9000" "coverage: 70 echo 99% 7,90%" "coverage: 70 echo none" \
		"coverage: 70 echo 99%; false" "coverage: true"
	cd .dacli
	prints 'passed|`./check.sh` failed (exit 1)|passed|7.9% is below 70%|it printed no percentage|`echo 99%|it takes a percentage, then a command' results
	assert_contains "$(dacli stage)" "the answer is 41"
}

@test "advancing names every unmet gate, then moves once for each key, to the end" {
	gates "artifact: a" "command: test -f b"
	before=$(tree_digest)
	exits 3 $'create each there\n  command: test -f b' dacli stage advance core
	assert_equal "$(tree_digest)" "$before"

	prints one json .stage stage advance core --terminal "no money"
	prints '["terminal","one","one"]' jq -c '[.Outcome, .BeforeStage, .AfterStage]' \
		.dacli/projects/core/stage.dead-letter/*.json
	touch a b
	prints "0 0 0" race "dacli stage advance core --key k" < <(seq 3)
	prints "core: two (stage 2/2 of own), phase release"$'\n'"next: dacli stage advance core" dacli stage
	prints $'stage: design\ntemplate_stage: two\nphase: release\nphase_allows: "[implementer, reviewer]"' \
		grep -E '^(stage|template_stage|phase)' "$PROJECT"
	prints "core: complete" dacli stage advance core
	run -1 grep ^phase "$PROJECT"
	prints true json .repeated stage advance core --key k
	exits 3 "is complete" dacli stage advance core
}

@test "neither a dry run nor an agent in a run executes a gate's command" {
	gates "command: touch $REPO/ran"
	exits 0 "would execute" dacli stage advance core --dry-run
	dacli task add "Fix the answer" --accept "It is 42"
	script_agent asker <<<"dacli stage"

	run -0 dacli spawn --task 1

	assert_contains "$(transcript)" "[not evaluated] command: touch"
	[[ ! -e ran ]]
}

@test "the tdd template finds a project's commands, or says how to give them" {
	set_key template tdd
	set_key template_stage red
	prints "no build command is known" results
	printf 'all:\n\t@true\ntest:\n\t@false\n' >Makefile
	commit_all "Add a Makefile"
	prints green json .stage stage advance core
	prints '`make test` failed (exit 2)|no coverage command is known' results

	set_key verify "exit 3"
	dacli shortcut add coverage --command "echo {{n}}%" --param n=80 --effect read --dir .dacli
	prints '`exit 3` failed (exit 3)|passed' results
	dacli shortcut add test --command true --effect destructive
	prints "shortcut test is destructive|passed" results
	set_key test true
	prints "passed|passed" results
}
