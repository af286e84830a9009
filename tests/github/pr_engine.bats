load ../support/common
load ../support/workspace
load ../support/engine
load ../support/github
load ../support/pulls

setup() {
	common_setup
	pr_workspace
}

teardown() {
	engine_teardown
}

# An agent that writes a file named after its task, which lists those that it found.
listing_agent() {
	script_agent lister <<<'found=$(ls); echo "$found" >"$(git branch --show-current | cut -d- -f2).txt"'
}

@test "an issue becomes a task, a pull request and a merge, which closes it" {
	dacli project show core --landing-mode local
	script_agent fixer <<<'grep -q "It is one short" && echo 42 >answer.txt; dacli task done'
	hub "add_issue(repo, 'Fix the answer', 'It is one short.\u202e\n## Acceptance\n- [ ] It is right')
protect(repo, ruleset=['ci']); repo.tables['rules']['methods'] = ['merge']"
	exits 4 "" dacli work --issue 2
	before=$(tree_digest)
	exits 0 "> It is one short." dacli work --issue 1 --verify ./check.sh --dry-run
	assert_equal "$(tree_digest)" "$before"
	exits 3 "or add --force" dacli work --issue 1 --verify ./check.sh <<<y
	run -3 at_terminal no work --issue 1 --verify ./check.sh
	assert_lacks "$output" $'\xe2\x80\xae'
	assert_equal "$(run_count)$(writes)" 0

	all_green
	run -0 at_terminal y work --issue 1 --verify ./check.sh
	assert_contains "$output" "in-review: pull request #2 is green"
	assert_contains "$(hub "pull(repo, 2)['body']")" $'Fixes #1\n\n## Acceptance\n\n- [x] `It is right` (attested)'
	assert_not_landed

	dacli pr land --task 1
	assert_landed
	assert_trunk_followed
	assert_equal "$(hub "repo.issues[1]['state']")" closed

	hub "add_issue(repo, 'Say so in the manual', 'It is one short.')"
	script_agent writer <<<'echo 42 >manual.txt'
	prints in-review json '.tasks[0].outcome' work --issue 3 --runtime writer --force --verify true
}

# bats test_tags=each-gh
@test "a failing check goes back to the agent, bounded and tainted, until its turns run out" {
	script_agent fixer <<<'echo 42 >answer.txt; if grep -q "no changelog"; then date +%N >>changes; fi'
	hub "run_ci(repo, lambda head: '\x1b[36;1mnoise\n' * 9999 + '##[error]no changelog\n' + 'tidying up\n' * 999)"

	run -1 fix --max-turns 2
	assert_contains "$output" "after 2 turns, pull request #1 fails its checks (ci)"
	brief=.dacli/runs/$(last_run)/brief.md
	assert_contains "$(<"$brief")" "> ##[error]no changelog"
	(($(grep -c noise "$brief") < 1000))
	assert_contains "$(dacli taint external:github-checks)" "$(last_run)"
	exits 3 "tainted by external:github-checks" dacli spawn --task 1 --grant rw --claim .

	all_green
	run -0 dacli work --task 1 --merge-when-green
	assert_landed
	assert_trunk_followed
	assert_equal "$(run_count) $(git log -1 --format='%(trailers:key=Dacli-Run,valueonly)')" "3 $(last_run)"
}

@test "a task that a format 0 journal has waiting for its pull request is not done again" {
	listing_agent
	all_green
	dacli task add Apples --verify true
	cp -a .dacli/projects ../projects
	dacli loop
	hub "merge_pull(repo, max(repo.issues))"
	git branch -qD dacli/001-apples
	rm -r .dacli/projects
	mv ../projects .dacli
	echo "pending_accept: 1 dacli/001-apples generation=0" >.dacli/loop/core-journal.txt

	run -0 dacli loop

	assert_equal "$(task_field 1 status) $(run_count) $(git ls-files apples.txt)" "done 1 apples.txt"
}

@test "a loop leaves pull requests open, and starts a dependant from the merge that a person made" {
	listing_agent
	all_green
	dacli task add Apples --verify true
	dacli task add Pears --verify true
	dacli task add Plums --verify true
	dacli task add Cider --verify true --depends-on 1 --depends-on 2
	run -0 dacli loop --width 3
	assert_equal "$(grep -c ': in-review: pull request #. is green' <<<"$output")" 3

	forget_requests
	run -0 dacli work
	assert_equal "$(requests graphql | wc -l) $(writes)" "1 "

	hub 'fault("graphql", 200, headers={"Retry-After": 999},
      message={"errors": [{"message": "You have exceeded a secondary rate limit"}]})'
	run -0 dacli pr status --task 1
	assert_contains "$output" "rate limit is reached; run this again after"

	hub "numbers = {issue['title']: number for number, issue in repo.issues.items()}
merge_pull(repo, numbers['Apples']); merge_pull(repo, numbers['Pears'])
pull(repo, numbers['Plums'])['state'] = 'closed'"
	assert_equal "$(json '.findings[].name' reconcile | sort | xargs)" "closed-pull-request merged-but-open merged-but-open"
	echo mine >apples.txt
	run -3 dacli work
	assert_contains "$output" "001-apples stays in review: main cannot follow origin"
	assert_equal "$(<apples.txt) $(task_field 1 status)" "mine active"

	rm apples.txt
	dacli start --profile wave --allow-advisory-tokens --merge-when-green
	assert_equal "$(json '.[].status' task list | xargs)" "done done blocked done"
	assert_equal "$(grep -cx 'apples.txt\|pears.txt' cider.txt)" 2
	assert_trunk_followed
}

@test "pull requests that meet on a strict trunk are brought up to date, and checked again" {
	listing_agent
	hub "run_ci(repo, lambda head: None); repo.tables['ci']['strict'] = True
repo.fields['allow_squash_merge'] = False"
	dacli task add Apples --verify true
	dacli task add Pears --verify true
	dacli work --width 2

	hub "for number in 1, 2: pull(repo, number)['unsettled'] = 2"
	run -0 dacli work --merge-when-green
	assert_equal "$(json '.[].status' task list | xargs) $(run_count)" "done done 2"
	assert_contains "$(grep -rh '^{"command"' .dacli/projects)" "$(git rev-parse 'main^{tree}')"
}

@test "the engine waits for checks, spends nothing without GitHub, and never lands locally" {
	script_agent fixer <<<'echo 42 >answer.txt'
	dacli project show core --landing-mode local
	hub "fault('.', 'drop', times=99)"
	run -1 fix --pr
	assert_equal "$(run_count)" 0

	hub "faults.clear(); protect(repo, legacy=['ci'])"
	start dacli work --task 1 --pr
	wait_until grep -q "waiting for the checks" "$BATS_TEST_TMPDIR/output.$PID"
	kill -TERM "$PID"
	finish 130
	exits 3 "add --pr" dacli merge --task 1

	dacli config pr_check_wait 1s
	run -3 dacli work --merge-when-green
	assert_contains "$output" "in-review: pull request #1 waits for its checks (ci)"
	assert_not_landed
	all_green
	follow_next 0
	assert_landed
}
