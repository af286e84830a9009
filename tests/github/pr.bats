load ../support/common
load ../support/workspace
load ../support/engine
load ../support/github
load ../support/pulls

setup() {
	common_setup
	pr_workspace
	branch_by_hand "Fix the answer" answer.txt 42
}

@test "pr opens one pull request with its evidence, though the reply is lost and it is run again" {
	dacli task edit 1 --accept "@all agree that it fixes #9 in $REPO"
	dacli note add finding "The pager is slow" --about 1
	dacli note add ref "Pull request: Make it 42" --about 1 --body '```'
	hub "add_pull(repo, '$BRANCH', fork=True); fault('POST .*/pulls ', 'lose')"

	before=$(tree_digest)
	run -0 dacli pr --task 1 --dry-run
	assert_contains "$output" "would push $BRANCH to acme/widgets"
	assert_contains "$output" "fixes issue #9 in ."
	assert_equal "$(tree_digest) $(writes)" "$before "
	prints orphaned json .state pr status --task 1

	dacli pr --task 1 --draft
	prints https://github.com/acme/widgets/pull/2 json '.tasks[0].pr' pr --task 1
	assert_equal "$(writes | wc -l) $(hub "[pull(repo, 2)[key] for key in ('title', 'draft')]")" \
		'1 ["Make it 42", true]'
	body=$(hub "pull(repo, 2)['body']")
	assert_contains "$body" '`grep -q 42 answer.txt` passed on the tree `'"$(git rev-parse --short=10 "$BRANCH^{tree}")"'`, and fails without'
	assert_contains "$body" $'-->\n**Findings: 0 confirmed, 1 unverified, 0 refuted.**'
	assert_contains "$body" "The pager is slow"
	assert_lacks "$body" "fixes #9"
	assert_lacks "$body" "$REPO"
	exits 3 "cannot be undone" dacli undo

	commit_to . "$BRANCH" more.txt more
	dacli pr --task 1
	assert_contains "$(hub "pull(repo, 2)['body']")" "Evidence for $(git rev-parse --short=10 "$BRANCH")"
	hub "pull(repo, 2)['body'] += '\nMy own words'"
	commit_to . "$BRANCH" more.txt again
	dacli pr --task 1
	assert_contains "$(hub "pull(repo, 2)['body']")" "My own words"
}

@test "a commit message leaves with no secret or machine path, closes no issue and skips no check" {
	script_agent fixer <<-'SCRIPT'
		echo 42 >answer.txt
		dacli commit "Fixes #9 in $PWD/a.c for /home/feed with ghp_$(printf %020d 0) [Skip CI]"
	SCRIPT
	all_green
	dacli work Improve --verify ./check.sh
	prints "Fixes issue #9 in ./a.c for /home/feed with [redacted] (Skip CI)" git -C "$ORIGIN" log -1 --format=%s dacli/002-improve
}

@test "without a link, pr status answers from git" {
	sed -i '/^github_/d' .dacli/projects/core/project.md

	assert_contains "$(dacli pr status --task 1)" "unknown: project core is not linked"
	git merge -q --no-ff -m Merge "$BRANCH"
	prints merged json .state pr status --task 1

	git reset -q --hard HEAD^
	dacli merge --task 1 --landing-mode local
	prints '["merged",null]' json '[.state, .branch]' pr status --task 1
	git reset -q --hard HEAD^
	prints unknown json .state pr status --task 1
	prints "" requests
}

@test "nothing is pushed that fails, is protected, would carry trunk along or goes elsewhere" {
	exits 2 "not both" dacli pr --task 1 --approve --request-changes
	exits 2 "add --pr" dacli integrate --auto
	exits 3 "add --pr" dacli ship
	hub "repo.visibility = 'public'"
	exits 3 "--allow-public" dacli pr land --task 1
	hub "repo.visibility = 'private'"

	git config remote.origin.pushurl ../other/widgets.git
	exits 3 "origin is not the linked repository" dacli pr status --task 1
	git config --unset remote.origin.pushurl
	commit_file private.txt unpushed
	exits 3 "main has commits that origin lacks" dacli pr --task 1
	git reset -q --hard HEAD^
	commit_to . "$BRANCH" answer.txt 40
	exits 1 "failed" dacli pr --task 1
	commit_to . "$BRANCH" answer.txt 42
	commit_to . "$BRANCH" .github/workflows/ci.yml "on: push"
	exits 3 "protected" dacli pr land --task 1
	assert_equal "$(git -C "$ORIGIN" branch --list 'dacli/*')$(writes)" ""

	commit_to "$ORIGIN" "$BRANCH" theirs.txt theirs main
	exits 3 "origin has commits that $BRANCH lacks" dacli approve 1
	git -C "$ORIGIN" branch -D "$BRANCH"
	run -0 dacli approve 1
	assert_contains "$output" "in-review"
	assert_not_landed
}

# bats test_tags=each-gh
@test "pr land merges only a green head, the one that was checked, and never locally" {
	hub "protect(repo, legacy=['unit'], ruleset=['lint'], app=7); fault('.', 'drop', times=99)"
	run -1 dacli integrate --pr --tasks 1
	prints unknown json .state pr status --task 1
	hub "faults.clear()"

	exits 3 'waits for its checks (unit, lint); `next` says' dacli pr land --task 1
	exits 3 "Auto merge is not allowed" dacli pr land --task 1 --auto
	hub "repo.fields['allow_auto_merge'] = True"
	dacli pr --task 1 --auto
	hub "add_check(repo, '$BRANCH', 'unit', app=None)
for n in range(100): add_check(repo, '$BRANCH', f'shard {n}')
add_check(repo, '$BRANCH', 'lint', 'FAILURE', 'A stray tab\x1b[2J', app=7)"
	run -1 dacli pr land --task 1
	assert_contains "$output" 'A stray tab'
	assert_lacks "$output" $'\e'
	prints '["landing","failed",true]' json '[.state, .checks, .auto_merge]' pr status --task 1

	hub "add_check(repo, '$BRANCH', 'lint', app=7); pull(repo, 1)['review'] = 'REVIEW_REQUIRED'"
	exits 3 "needs a review" dacli pr land --task 1
	hub "pull(repo, 1).update(review='APPROVED', merge_state='BLOCKED', unsettled=2)"
	exits 3 "is held by a rule" dacli pr land --task 1
	hub "pull(repo, 1)['merge_state'] = 'CLEAN'"
	commit_to "$ORIGIN" pushed-meanwhile answer.txt "42 and more" "$BRANCH"
	hub "pull(repo, 1)['review'] = 'APPROVED'
fault('PUT ', None, then=lambda: repo.git('branch', '-f', '$BRANCH', 'pushed-meanwhile'))"
	exits 3 "Head branch was modified" dacli pr land --task 1
	assert_not_landed

	all_green
	hub "protect(repo); fault('PUT ', 'lose')"
	echo mine >>check.sh
	prints landed json '.tasks[0].outcome' pr land --task 1
	assert_trunk_followed " M check.sh"
	assert_equal "$(git log -1 --format=%s) $(<answer.txt)" "Fix the answer (#1) 42 and more"
	assert_equal "$(task_field 1 status)$(task_branches)$(git -C "$ORIGIN" branch --list 'dacli/*')" "done"
	prints merged json .state pr status --task 1
	prints "" git for-each-ref refs/dacli/saved
}

@test "no check hides behind another of its name, and a merge closes no stacked pull request" {
	# beside_a_failure OPTIONS: of a job that passes, after one of the same name that failed.
	beside_a_failure() {
		hub "repo.tables['check_runs'].clear()
add_check(repo, '$BRANCH', 'test', 'FAILURE', suite=1, end=5); add_check(repo, '$BRANCH', 'test', $1)"
		json .reason pr status --task 1 | cut -d' ' -f4-
	}

	dacli pr --task 1
	prints "fails its checks (test)" beside_a_failure "suite=1, start=4"
	prints "fails its checks (test)" beside_a_failure "'SKIPPED', suite=1, start=5"
	prints "fails its checks (test)" beside_a_failure "workflow=2, start=6"
	prints "waits for its checks (CI)" beside_a_failure "suite_status='IN_PROGRESS'"
	hub "pull(repo, 1)['merge_state'] = 'UNSTABLE'"
	prints "has two jobs of one name, and one did not pass" beside_a_failure "suite=1, start=6"

	commit_to "$ORIGIN" stacked more.txt more "$BRANCH"
	hub "pull(repo, 1)['merge_state'] = 'CLEAN'; add_pull(repo, 'stacked', '$BRANCH')"
	exits 0 "the branch is kept" dacli pr land --task 1
	assert_landed
	git -C "$ORIGIN" rev-parse --verify "$BRANCH"
}

@test "ship --pr checks each task on the trunk that it will meet" {
	dacli task add "Keep 41" --verify "grep -q 41 answer.txt"
	commit_to . dacli/002-keep-41 other.txt other main
	all_green
	dacli ship --pr --tasks 1,2 --no-merge

	run -1 dacli ship --pr --tasks 1,2 --merge
	assert_contains "$output" "002-keep-41: failed"
	assert_equal "$(git log -1 --format=%P | wc -w) $(task_field 1 status) $(task_field 2 status)" "2 done active"
	assert_trunk_followed

	hub "pull(repo, 2)['state'] = 'closed'"
	exits 3 "closed without a merge" dacli pr land --task 2
}

@test "accept holds a task to every required check, and records a waiver" {
	dacli task edit 1 --accept "It reads well"
	dacli project show core --required-check docs
	dacli pr --task 1
	hub "protect(repo, legacy=['unit'], ruleset=['lint'], app=7)
add_check(repo, '$BRANCH', 'unit', 'CANCELLED'); add_check(repo, '$BRANCH', 'lint', app=8)
merge_pull(repo, 1)"
	exits 3 "docs (absent), unit (stopped), lint (absent)" dacli accept 1

	hub "fault('rules/branches', 403, times=2, message='Resource not accessible')"
	exits 3 "--allow-unobservable-check-policy" dacli accept 1
	dacli accept 1 --allow-unobservable-check-policy
	assert_contains "$(<"$(task_file 1)")" "check policy of acme/widgets not observed, waived by a-root"
	assert_landed

	branch_by_hand Second second.txt two
	dacli pr --task 2
	hub "fault('rules/branches', 403, message='Upgrade to GitHub Pro or make this repository public')
for name in 'docs', 'unit': add_check(repo, 'dacli/002-second', name)"
	dacli accept 2 --defer-landing
	assert_contains "$(<"$(task_file 2)")" "the 2 required check(s) of acme/widgets passed"
}

@test "a public repository gets no finding or verdict without both consents, and a review once" {
	dacli note add finding "The pager is slow" --about 1
	hub "repo.visibility = 'public'"
	dacli github link core --allow-public --allow-internal
	exits 3 "--include-internal" dacli pr --task 1 --with-verdicts
	dacli pr --task 1
	assert_lacks "$(writes)" pager
	prints '["main"]' json .pushed.branches ship --pr --push --record-branch record
	prints '["main","record"]' json .pushed.branches ship --pr --push --record-branch record --include-internal

	exits 3 "your own pull request" dacli pr --task 1 --approve
	exits 0 "posted the review" dacli pr --task 1 --with-verdicts --include-internal
	exits 0 "already has this review" dacli pr --task 1 --with-verdicts --include-internal
	assert_equal "$(hub "[('pager' in review['body'], review['state']) for review in pull(repo, 1)['reviews']]")" \
		'[[true, "COMMENTED"]]'
}

@test "pr takes the flags that its refusals name, and --auto beside a verdict" {
	dacli task edit 1 --clear verify
	hub "repo.fields['allow_auto_merge'] = True"
	exits 3 "pass --verify <cmd>, or --allow-unverified" dacli pr --task 1 --auto
	exits 1 "failed" dacli pr --task 1 --auto --verify false
	dacli pr --task 1 --into main
	hub "pull(repo, 1)['user'] = {'login': 'another'}"
	all_green

	dacli pr --task 1 --approve
	dacli pr --task 1 --request-changes
	exits 0 "posted the review" dacli pr --task 1 --approve
	exits 0 "already has this review" dacli pr --task 1 --approve --auto --allow-unverified
	assert_equal "$(hub "pull(repo, 1)['reviews'][-1]['state']") $(git show main:answer.txt)" "APPROVED 42"
}

@test "under --auto, a task waits for a dependency that GitHub has only queued" {
	branch_by_hand "Use the answer" use.txt used
	dacli task depend 2 --add 1
	dacli project show core --required-check unit
	hub "repo.fields['allow_auto_merge'] = True"
	run -3 dacli pr --task 1 --auto
	assert_contains "$output" "waits for its checks (unit), and GitHub takes --auto only while a rule"
	assert_contains "$output" "dacli pr land --task core/001"
	hub "repo.tables['rules']['hooks'] = True"
	exits 3 "GitHub takes --auto only while a rule" dacli pr --task 1 --auto
	hub "protect(repo, legacy=['unit'])"

	run -3 --separate-stderr dacli pr land --tasks 1,2 --auto --json
	assert_equal "$(jq -c '[.tasks[].outcome]' <<<"$output")" '["in-review","waiting"]'
	prints "dacli pr land --task core/001" json '.tasks[0].next' ship --no-integrate --tasks 1
}

@test "--pr-number fetches what is to be reviewed" {
	script_agent reader <<<'cat answer.txt'
	git push -q origin "$BRANCH:theirs"
	commit_to "$ORIGIN" theirs answer.txt "from the pull request"
	hub "add_pull(repo, 'theirs')"

	exits 4 "no pull request #2" dacli spawn --task 1 --review --pr-number 2
	dacli spawn --task 1 --review --pr-number 1
	prints "from the pull request" dacli logs "$(last_run)"
	commit_to . "$BRANCH" more.txt more
	exits 3 "commits that pull request #1 lacks" dacli spawn --task 1 --review --pr-number 1
}

@test "cleanup removes the branch of a merged pull request, and no other" {
	branch_by_hand Second second.txt two
	git push -q origin 'refs/heads/dacli/*'
	hub "add_pull(repo, '$BRANCH'); add_pull(repo, 'dacli/002-second'); merge_pull(repo, 1)"
	mkdir -p .dacli/projects/core/tasks/done
	mv .dacli/projects/core/tasks/{open/*,done}
	for number in {100..129}; do echo "create refs/heads/dacli/$number-stray main"; done | git update-ref --stdin
	git pull -q origin main

	run -0 dacli cleanup --dry-run
	[[ $output =~ remove[^$'\n']*${BRANCH}[^$'\n']*"#1 is merged" && $output == *"pull request #2 is open"* ]]
	assert_equal "$(requests | wc -l)" 2
	hub "fault('.', 'drop', times=99)"
	run -1 dacli reconcile
	assert_contains "$output" unknown-pull-request
	assert_lacks "$output" leftover-branch
}
