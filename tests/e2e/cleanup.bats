load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_fixable_workspace
}

teardown() {
	engine_teardown
}

# done_task NNN-SLUG: a closed task whose branch adds a file of that name, and is not merged.
done_task() {
	put "projects/core/tasks/done/$1.md" "id: t-$1" <<<"# $1"
	git switch -qc "dacli/$1" main
	commit_file "$1" work
	git switch -q main
}

squash() {
	git merge -q --squash "dacli/$1"
	git commit -qm "Squash $1"
}

verdicts() {
	json '.items[] | [if .removable then "remove" else "keep" end, .name, .reason] | join(" | ")' \
		cleanup --dry-run 2>/dev/null
}

plan() {
	json .plan "$@" --dry-run 2>/dev/null
}

finding() {
	json ".findings[] | select(.name == \"$1\") | .$2" reconcile
}

@test "only what has landed goes, a dry run writes nothing, and undo brings it back" {
	for task in 002-merged 003-squashed 004-unlanded 005-dirty 006-reverts; do done_task $task; done
	git merge -q dacli/002-merged
	squash 003-squashed
	squash 005-dirty
	# Its tree is one that trunk once had, but trunk lacks the change.
	git branch -f dacli/006-reverts "$(git commit-tree -p main -m Revert 'main~^{tree}')"
	put_task 007-open <<<"# Open"
	for branch in dacli/007-open dacli/008-nobody mine; do git branch $branch; done
	for task in 3 5; do dacli worktree add --task $task; done
	echo .env >>.git/info/exclude
	echo secret >.dacli/worktrees/core-003-squashed/.env
	echo draft >.dacli/worktrees/core-005-dirty/draft
	git update-ref refs/dacli/saved/old dacli/004-unlanded
	refs=$(git for-each-ref refs/heads)
	before=$(tree_digest)

	assert_equal "$(verdicts)" "remove | worktrees/core-003-squashed | main has its work
keep | worktrees/core-005-dirty | it has uncommitted files: draft
remove | dacli/002-merged | main has its work
remove | dacli/003-squashed | main has its work
keep | dacli/004-unlanded | main lacks its work
keep | dacli/005-dirty | it is checked out in $REPO/.dacli/worktrees/core-005-dirty
keep | dacli/006-reverts | main lacks its work
keep | dacli/007-open | its task is open
keep | dacli/008-nobody | no task has that name
keep | main | work lands on it
keep | mine | dacli did not make it
keep | refs/dacli/saved/old | main lacks its work"
	assert_equal "$(tree_digest)" "$before"
	exits 2 "review the plan with --dry-run" dacli cleanup

	run -0 dacli branches prune --dry-run
	follow_next 0
	prints secret cat "$(grep -o '/.*/dacli-ignored/[0-9A-Za-z]*' <<<"$output")/.env"
	assert_equal "$(task_branches | cut -c7-9 | xargs)" "004 005 006 007 008"
	assert_contains "$(cat .dacli/plans/cleanup/*.audit.json)" "git branch recovered/002-merged "
	dacli undo
	prints "$refs" git for-each-ref refs/heads
	prints secret cat .dacli/worktrees/core-003-squashed/.env
}

@test "a plan is refused once a branch has moved, and a pr policy keeps branches" {
	done_task 002-merged
	git merge -q dacli/002-merged
	id=$(plan cleanup)
	commit_file later work
	prints "$id" plan cleanup
	git branch -f dacli/002-merged main
	exits 3 "is not the current plan" dacli cleanup --apply-safe "$id"

	dacli project show core --landing-mode pr
	assert_contains "$(verdicts)" "keep | dacli/002-merged | the state of its pull request is unknown"
	dacli cleanup --apply-safe "$(plan cleanup)"
	prints dacli/002-merged task_branches
}

@test "the engine's idle checkouts and landed refs go, and temporary files can be restored" {
	dacli task add "Fix the answer" --verify ./check.sh
	script_agent stray <<<'echo x >elsewhere'
	run -1 dacli spawn --task 1 --runtime stray --grant rw --claim answer.txt
	refused=$(last_run)
	dacli spawn --task 1 --runtime stray --grant rw --claim .
	superseded=$(last_run)
	dacli work --task 1 --runtime fixer
	landed=$(last_run)
	assert_contains "$(verdicts)" "$refused | its change was refused; see \`dacli handoff show $refused\`
remove | refs/dacli/runs/$superseded | a later run of its task has landed"
	mkdir .dacli/worktrees/_mine
	echo half >".dacli/runs/$landed/usage.tmp"
	id=$(plan cleanup)
	exits 3 "is not the current plan" dacli cleanup --apply-safe "${id:0:7}"
	identity=$(json '.items[].identity // empty' cleanup --apply-safe "${id:0:8}")

	prints _mine ls -A .dacli/worktrees
	prints "refs/dacli/runs/$refused" git for-each-ref --format='%(refname)' refs/dacli
	[[ ! -e .dacli/runs/$landed/usage.tmp && -e .dacli/runs/$landed/outcome.md ]]

	restore=(dacli cleanup --restore "${id:0:8}" --artifact "$identity")
	exits 4 "has no artifact" dacli cleanup --restore "$id" --artifact other
	echo new >".dacli/runs/$landed/usage.tmp"
	exits 3 "is there already" "${restore[@]}"
	rm ".dacli/runs/$landed/usage.tmp"
	echo edited >".dacli/runs/.quarantine/$id/$identity"
	exits 3 "has changed" "${restore[@]}"
	echo half >".dacli/runs/.quarantine/$id/$identity"
	"${restore[@]}"
	prints half cat ".dacli/runs/$landed/usage.tmp"
	dacli undo
	dacli undo "$(json '.[] | select(.command | contains("--apply-safe")).op' history)"
	prints 42 git show "refs/dacli/runs/$landed:answer.txt"
}

@test "a live or dead run keeps its checkout, and reconcile's steps save and finish its work" {
	share_folder
	script_agent slow <<<'echo 42 >answer.txt; "$SHARED/pause" agent'
	start dacli work "Fix the answer" --verify ./check.sh --runtime slow
	await_pause agent
	assert_contains "$(verdicts)" "keep | worktrees/_1 | it is in use"
	prints '[]' json 'del(.findings[] | select(.severity == "info")).findings' reconcile
	kill -KILL "$PID"
	finish 137
	wait_until eval '[[ $(finding dead-run severity) == major ]]'
	assert_contains "$(verdicts)" "keep | worktrees/_1 | it holds the work of a run"

	eval "$(finding dead-run next)" || true
	prints 42 git show dacli/001-fix-the-answer:answer.txt
	resume agent
	eval "$(finding stopped-work next) --runtime slow"
	assert_landed
	prints "tasks, runs, events and git agree" dacli reconcile
}

@test "reconcile applies only what is safe, each other step works, and a broken file exits 1" {
	for task in 002-merged 003-unlanded; do done_task $task; done
	git merge -q dacli/002-merged
	git branch dacli/009-nobody
	put_task 004-orphan "owner: a-gone" <<<"# Orphan"
	put events/2024/01/01/01J00000000000000000000001-a-x-claim.md "id: 01J00000000000000000000001" \
		"event_kind: claim" "about: t-002-merged" </dev/null
	prints "major:done-but-unlanded minor:orphaned-task minor:leftover-branch minor:branch-without-task minor:obsolete-event" \
		json '[.findings[] | .severity + ":" + .name] | join(" ")' reconcile

	exits 3 "is not the current plan" dacli reconcile --apply-safe 0123
	exits 3 "only the workspace's owner" as_agent "$(new_agent a-writer rw)" reconcile --apply-safe "$(plan reconcile)"
	eval "$(finding leftover-branch next)"
	prints '[false,false,false]' json '[.findings[].safe]' reconcile
	for name in done-but-unlanded orphaned-task branch-without-task; do
		eval "$(finding $name next | sed 's/<test command>/true/')"
	done
	prints work git show main:003-unlanded
	prints branch-without-task json '[.findings[].name] | join(" ")' reconcile

	put events/2024/01/01/01J00000000000000000000002-a-x-claim.md "schema_version: 9" </dev/null
	run -1 dacli reconcile
	assert_contains "$output" "unreadable: events/2024/01/01/01J00000000000000000000002"
	assert_contains "$output" branch-without-task
}

@test "archiving events edits none and changes no answer, and undo still reaches them" {
	dacli task add "Fix the answer" --accept "It is 42"
	token=$(new_agent a-reader ro)
	question=$(DACLI_AGENT=$token json .id ask "Which base?" --about 1)
	dacli answer "$question" Ten
	as_agent "$token" note add finding Wrong --about 1 --against a-root
	dacli sync
	dacli task check 1 --all
	dacli task "done" 1
	dacli task add Open
	as_agent "$token" task claim 2
	as_agent "$token" note add finding Late --about 1
	put events/2024/01/01/01J00000000000000000000001-a-x-claim.md "id: 01J00000000000000000000001" \
		"event_kind: claim" "about: 1" </dev/null
	prints '["dismiss"]' json '[.events[].action] - ["keep"]' events reconcile --dry-run
	dacli events reconcile --apply-safe "$(plan events reconcile)"
	dismissing=$(json '.[0].op' history)

	answers() {
		for call in "events tail" "events pending" threads status standup contrib; do
			# shellcheck disable=SC2086
			dacli $call
		done
		(cd .dacli && find events* -type f -exec sha256sum {} + | sed 's/events-archive/events/' | sort)
	}
	before=$(answers)
	run -0 dacli events reconcile --archive-class complete-mailbox --dry-run
	follow_next 0
	assert_equal "$(find .dacli/events-archive -type f | sed 's/.*-//' | sort | xargs)" \
		"answer.md claim.md dismissal.md help.md"
	prints "$before" answers
	dacli undo "$dismissing"
	assert_contains "$(dacli events pending)" 01J00000000000000000000001
}

@test "blame and contrib credit landed and squashed commits to the agent, once, and keep names inert" {
	dacli role add fixer --runtime fixer --grant rw
	fix --role fixer
	agent=$(git log -1 --format=%ae | cut -d@ -f1)
	git branch leftover "refs/dacli/runs/$(last_run)"
	echo two >>answer.txt
	git commit -qam $'Squashed\n\n    Dacli-Agent: a-other\n    Dacli-Role: fixer\n\nReviewed.'
	printf 'filename x\nfour\n' >>answer.txt
	git commit -qam Mine --author $'Eve\e[31m <eve@example.com>'
	echo five >>answer.txt
	dacli note add finding "It is wrong" --against "$agent"
	mkdir sub && cd sub

	prints '[[2,false,null],[1,true,"fixer"],[1,true,"fixer"],1]' \
		json '[(.authors[] | [.lines, .agent, .role]), .uncommitted]' blame ../answer.txt
	run -0 dacli blame ../answer.txt
	assert_contains "$output" "* 1  $agent (fixer)"
	assert_lacks "$output" $'\e'
	exits 4 "git tracks no file" dacli blame answer.txt
	prints '[{"role":"fixer","agent_count":2,"commits":2,"findings":1,"defect_rate":0.5}]' json .roles contrib
	prints "$agent" json '.agents[] | select(.findings == 1).agent' contrib
}

@test "what the index remembers of history follows new, dropped and pruned commits" {
	for n in {1..120}; do
		printf 'commit refs/heads/side\ncommitter a <a-%s@agent.dacli> %s +0000\ndata 1\nx\n' $((n % 3)) "$n"
		printf 'M 644 inline f\ndata <<END\n%s\nEND\n' "$(seq "$n")"
	done | git fast-import --quiet
	git switch -q side
	answers() {
		dacli contrib
		dacli blame f
	}
	# Compares with no index, and then puts the old one back.
	agrees() {
		cp .dacli/build/commits.db ../
		remembered=$(answers)
		rm .dacli/build/commits.db
		prints "$remembered" answers
		mv ../commits.db .dacli/build/
	}
	assert_contains "$(answers)" "* 40  a-2"

	sed -i '2,7d' f
	git commit -qam Cut
	sed -i '1d;$a new' f
	agrees
	git mv f g
	commit_file f other
	agrees
	git reset -q --hard side~9
	agrees
	git replace --graft side~50
	agrees
	git replace -d "$(git replace -l)"
	git reflog expire --expire=now --all
	git gc -q --prune=now
	agrees
}

@test "cleanup reads history back to its oldest ref, and further once there is an older one" {
	for n in {1..250}; do
		printf 'commit refs/heads/main\ncommitter a <a-1@agent.dacli> %s +0000\ndata 1\nx\n' "$n"
		((n > 1)) || echo 'from main^0'
	done | git fast-import --quiet
	git update-ref refs/dacli/saved/new main~5
	dacli cleanup --apply-safe "$(plan cleanup)"
	prints "" git for-each-ref refs/dacli
	run -1 grep -qF "$(git rev-parse main~240)" .dacli/build/commits.db

	git update-ref refs/dacli/saved/old main~240
	assert_contains "$(verdicts)" "remove | refs/dacli/saved/old | main has its work"
	prints 250 json '.agents[0].commits' contrib
}
