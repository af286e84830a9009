load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	linked_workspace
	git switch -qc next
	advance next $'Page the list\n\nDacli-Task: 001-page'
}

# advance BRANCH MESSAGE
advance() {
	git commit -qm "$2" --allow-empty
	git push -q origin "HEAD:$1"
}

train() {
	dacli release train --source next --target main "$@"
}

state() {
	json '[.state, .obstacle // empty] | join(": ")' release train --source next --target main "$@"
}

# review WHO STATE COMMIT [ASSOCIATION]
review() {
	echo "pull(repo, 1)['reviews'].append(dict(user={'login': '$1'}, state='$2',
commit_id='$(git rev-parse "$3")', author_association='${4:-MEMBER}'))"
}

@test "a train keeps its gates, and merges only the commit that passed them" {
	gates=(--required-check e2e --required-reviews 1)
	exits 2 "--dry-run" train
	before=$(tree_digest)
	prints planned state "${gates[@]}" --dry-run
	prints "$before" tree_digest
	dacli release train authority --allow-merge
	dacli release train authority --revoke-merge
	exits 3 "release train authority" train --apply --merge
	exits 2 "either" dacli release train authority
	prints "" writes

	hub 'fault("POST .*pulls ", "lose")'
	prints "waiting: pull request #1 waits for its checks (e2e)" state "${gates[@]}" --apply
	dacli release train authority --allow-merge
	advance next Fix
	exits 3 "next has moved" train --apply --merge
	hub "add_check(repo, 'next', 'lint')"
	exits 3 "waits for its checks (e2e)" train --apply --merge --restart --required-reviews 0
	hub "add_check(repo, 'next', 'e2e')
$(review ann APPROVED HEAD~; review passerby APPROVED HEAD NONE)"
	exits 3 "0 of 1 approvals" train --apply --merge

	hub "$(review ann APPROVED HEAD; review bob CHANGES_REQUESTED HEAD~; review bob COMMENTED HEAD)"
	exits 3 "has a request for changes" train --apply --merge
	hub "$(review bob DISMISSED HEAD~); pull(repo, 1).update(merge_state='BLOCKED', unsettled=1)"
	exits 3 "is held by a rule" train --apply --merge

	hub "$(review ann COMMENTED HEAD); pull(repo, 1)['merge_state'] = 'CLEAN'
fault('PUT .*merge', 'lose')"
	run -0 train --apply --merge
	assert_contains "$output" $'task 001-page\n  next is deleted on GitHub'
	prints main git -C "$ORIGIN" branch --format='%(refname:short)'
	prints "$(git rev-parse next)" git -C "$ORIGIN" rev-parse main^2
	exits 3 "cannot be undone" dacli undo
	prints landed state --apply --merge
	prints 2 grep -cE '^(POST .*pulls|PUT)' "$HUB/log"
}

@test "a train is refused by a moved target or an unread rule, and spares a source that was squashed" {
	exits 4 "no branch gone" train --apply --source gone
	exits 3 "next has all of main" train --apply --source main --target next
	dacli release train authority --allow-merge
	train --apply
	hub "add_check(repo, 'next', 'ci'); fault('rules/branches', 403)"
	exits 3 "GitHub denies" train --apply --merge
	git switch -q main
	advance main Hotfix
	exits 3 "main has moved" train --apply --merge
	hub 'repo.visibility = "public"'
	exits 3 "--allow-public" train --apply --merge --restart
	prints "" requests ^PUT

	hub 'repo.visibility = "private"; merge_pull(repo, 1)'
	assert_contains "$(train --apply)" "next is kept, since it has commits that the target lacks"
	git -C "$ORIGIN" rev-parse --verify next
}

@test "a train that someone else merged keeps a source on which other work waits, or that is protected" {
	train --apply
	advance topic Later
	hub 'add_pull(repo, "topic", "next"); merge_pull(repo, 1, "merge")'
	prints merged state --dry-run
	assert_contains "$(train --apply)" "next is kept, since pull requests into it are open"

	advance next More
	train --apply
	hub 'protect(repo, legacy=["ci"]); merge_pull(repo, 3, "merge")'
	assert_contains "$(train --apply)" "next is kept, since it is protected"
	git -C "$ORIGIN" rev-parse --verify next
}
