load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	linked_workspace
	put_task 001-page github: "  issue: 1" "  repo: acme/widgets" <<<$'# Page\n## Acceptance\n- [x] It pages'
}

@test "a slice's pull request leaves the parent's issue open, and holds the parent until it is merged" {
	hub 'add_issue(repo, "Page")'
	exits 3 "has no slices" dacli slice reconcile --task 1
	dacli slice add --task 1 --title Answer --accept "It is 42" --verify ./check.sh
	dacli slice add --task 1 --title Colour --accept "It is green" --optional
	git switch -qc dacli/002-answer
	echo 42 >answer.txt
	commit_all Answer
	git switch -q main
	DACLI_AGENT=$(new_agent a-writer rw) exits 3 "owner" dacli slice reconcile --task 1
	exits 4 "no slice g3" dacli pr --slice 1/g3
	dacli pr --slice 1/g1
	assert_contains "$(hub 'pull(repo, 2)["body"]')" "Part of #1"

	forget_requests
	prints '[2,null]' json '[.slices[].pull]' slice reconcile --task 1
	prints 1 grep -c '' "$HUB/log"
	dacli task check 2 --all --verify true
	dacli task 'done' 2
	git branch -qD dacli/002-answer
	exits 3 "#2 of 002-answer was open" dacli task 'done' 1

	prints open hub 'merge_pull(repo, 2); repo.issues[1]["state"]'
	prints "$(git -C "$ORIGIN" rev-parse main)" json '.slices[0].merge_sha' slice reconcile --task 1
	exits 3 "correct it in a new slice" dacli task reopen 2 --reason Wrong
	dacli task 'done' 1
}

@test "an issue's criteria are added as they were reviewed, unticked and tainted" {
	migrate=(task acceptance migrate 1)
	hub 'add_issue(repo, "Page", "## Goals\n- [x] It wraps\n- [ ] It pages\n## Old\n- [ ] No\n## Old")'
	exits 2 "--dry-run" dacli "${migrate[@]}"
	exits 3 "no checklist" dacli "${migrate[@]}" --dry-run
	exits 3 "2 sections" dacli "${migrate[@]}" --from-section Old --dry-run
	migrate+=(--from-section Goals)
	stale=$(json .plan "${migrate[@]}" --dry-run)
	hub 'repo.issues[1]["body"] += "\nEdited"'
	exits 3 "not the current plan" dacli "${migrate[@]}" --apply "$stale"

	DACLI_AGENT=$(dacli agent spawn --grant ro) dacli task 'done' 1
	plan=$(json .plan "${migrate[@]}" --dry-run)
	prints "+ It wraps" dacli "${migrate[@]}" --apply "$plan"
	exits 0 "no task is proposed as done" dacli accept --all --verify true
	prints '[]' json .added "${migrate[@]}" --apply "$plan"
	prints $'- [x] It pages\n- [ ] It wraps' grep '^- \[' "$(task_file 1)"
	grep -q 'origin: .*external:github:acme/widgets#1' "$(task_file 1)"
	[[ -f .dacli/plans/acceptance/$plan.json ]]
	prints "" writes
}
