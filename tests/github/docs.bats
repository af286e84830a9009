# The examples in the docs whose scene starts with "github".
load ../support/common
load ../support/workspace
load ../support/github
load ../support/pulls
load ../support/docs

scene_github() {
	new_github
	hub "add_issue(repo, 'Show the page number')"
}

scene_github_linked() {
	new_github
	dacli github link core
}

scene_github_issue() {
	new_github
	hub "for n in range(11): add_issue(repo, 'Old', state='closed')
add_issue(repo, 'Show the page number')"
	all_green
	# The reader is at a terminal, and says yes to the issue's text.
	# shellcheck disable=SC2317
	dacli() { at_terminal y "$@"; }
	export -f dacli at_terminal
}

scene_github_train() {
	scene_github_linked
	git commit -qm "Page the list" --allow-empty
	git push -q origin HEAD:next
	hub "add_check(repo, 'next', 'e2e')
fault('GET .*/reviews', None, then=lambda: pull(repo, 1)['reviews'].append(dict(user={'login': 'ann'},
	state='APPROVED', commit_id='$(git rev-parse HEAD)', author_association='MEMBER')))"
}

@test "the examples that reach GitHub succeed" {
	common_setup
	prepare_repository
	dacli project add Core --verify 'make test'
	put_task 006-wrap-long-rows <<<$'# Wrap long rows\n## Acceptance\n- [ ] They wrap'

	run_in_copies "$BLOCKS"/*:github*
}
