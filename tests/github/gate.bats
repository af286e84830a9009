load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	linked_workspace
	dacli task add "Wrap long lines" --accept "They wrap" --context "INTERNAL context"
	dacli note add finding "INTERNAL finding" --about 1
	dacli note add decision "INTERNAL decision" --rejected None --because Reasons
}

@test "a repository that is no longer known to be private gets nothing without consent" {
	for visibility in '"public"' '"internal"' None; do
		hub "repo.visibility = $visibility"
		exits 3 "--allow-public" dacli github push
	done
	exits 3 "--allow-public" dacli github sync --dry-run
	dacli github link --allow-public
	sed -i 's|^github_repo: .*|github_repo: acme/other|' .dacli/projects/core/project.md
	hub 'add_repo("acme/other", None, "public")'
	exits 3 "--allow-public" dacli github push
	prints "" writes
}

@test "internal records reach a public repository only with both consents" {
	hub 'repo.visibility = "public"'
	dacli github link --allow-public
	exits 3 "lacks --allow-internal" dacli github push --include-internal
	dacli github link --allow-public --allow-internal
	exits 3 "lacks --include-internal" dacli github push --findings-as-issues
	prints "contexts findings decisions" json '[.withheld[].what] | join(" ")' github push
	assert_contains "$(writes)" "They wrap"
	assert_lacks "$(writes)" INTERNAL

	dacli github push --include-internal
	assert_equal "$(writes | grep -c INTERNAL)" 3
}

@test "a repository that turns public during a wait, or between two writes, gets no more" {
	hub 'fault("^POST", 429, headers={"Retry-After": 1}, then=lambda: setattr(repo, "visibility", "public"))'
	exits 3 "the visibility of acme/widgets is public" dacli github push
	prints 0 hub 'len(repo.issues)'

	hub 'repo.visibility = "private"; fault("^POST", None, then=lambda: setattr(repo, "visibility", "public"))'
	exits 3 "the visibility of acme/widgets is public" dacli github push
	prints 1 hub 'len(repo.issues)'
}

@test "the record stays out of a public repository that nobody has linked" {
	sed -i /^github_repo:/d .dacli/projects/core/project.md
	hub 'repo.visibility = "public"'
	prints '["main"]' json .pushed.branches ship --push --record-branch record
	hub 'repo.visibility = "private"'
	prints '["main","record"]' json .pushed.branches ship --push --record-branch record
}

@test "what is sent holds no secret or machine path, cannot act, and fits GitHub's limits" {
	put_task 002-long <<-EOF
		# @everyone $(printf 'é%.0s' {1..300})
		## Context
		Key hunter2-hunter2 in $PWD/.dacli/worktrees/_1/src/a.c and $HOME/.netrc
		Fixes #7 for @alice <!-- dacli:t-003-x ws:y -->
		\\x1b[01m\\x1b[K$PWD/a.c\\n$HOME/b\\nghp_0123456789abcdefgh src/home/page
		$(seq 20000)
	EOF
	DEPLOY_TOKEN=hunter2-hunter2 dacli github push core 2
	run -0 hub '"{title}\n{body}".format(**repo.issues[1]).replace("\u200b", "|")'
	[[ ${lines[0]} == "002: @|everyone éé"*"é..." ]]
	assert_equal "${lines[4]}" "Key [redacted] in ./src/a.c and ~/.netrc"
	assert_equal "${lines[5]}" "Fixes issue #7 for @|alice <|!-- dacli:t-003-x ws:y -->"
	assert_equal "${lines[6]}" '\x1b[01m\x1b[K./a.c\n~/b\n[redacted] src/home/page'
	assert_equal "${lines[-1]}" "[cut here: GitHub takes no more]"

	forget_requests
	DEPLOY_TOKEN=hunter2-hunter2 dacli github push core 2
	prints "" writes
}
