load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	linked_workspace
	WS=$(sed -n 's/^id: //p' .dacli/config.yml)
}

# Each issue as "NUMBER STATE TITLE [LABELS]".
issues() {
	hub '"\n".join("{number} {state} {title} ".format(**i) + str([l["name"] for l in i["labels"]])
for i in repo.issues.values())' | tr -d "',"
}

changes() {
	json '[.changes[] | "\(.action) \(.name) #\(.issue)"] | join(", ")' github push "$@"
}

move_task() {
	mv "$(task_file "$1")" ".dacli/projects/core/tasks/$2/"
}

# bats test_tags=each-gh
@test "push mirrors tasks, findings and decisions, and a second push sends nothing" {
	dacli task add "Wrap long lines" --accept "They wrap" --context "See the pager" --claim src/pager/wrap.c
	put projects/core/tasks/done/002-start.md "id: t-2" <<<"# Start"
	dacli note add finding "Tabs break it" --about 1 --severity major --body "At column 8"
	dacli note add decision "Use UTF-8" --rejected Latin-1 --because "Names need it"
	before=$(tree_digest)
	run -0 dacli github push --dry-run
	assert_contains "$output" $'title: 001: Wrap long lines\n  label: type:task\n  label: status:open\n  label: area:pager\n> <!-- dacli:t-'
	assert_equal "$(tree_digest)$(writes)" "$before"

	prints "created core/001 #1, created core/002 #2, created d-use-utf-8 #3, created f-tabs-break-it #1" changes
	prints "1 open 001: Wrap long lines [type:task status:open area:pager]
2 closed 002: Start [type:task status:done]
3 closed decision: Use UTF-8 [type:decision decision]" issues
	[[ $(hub 'repo.issues[1]["body"]') == "<!-- dacli:$(task_field 1 id) ws:$WS -->"*"See the pager"*"- [ ] They wrap" ]]
	assert_contains "$(requests "^POST .*/1/comments")" "<!-- dacli-finding:f-tabs-break-it ws:$WS -->"
	assert_contains "$(hub 'repo.issues[3]["body"]')" "<!-- dacli-decision:d-use-utf-8 ws:$WS -->"
	assert_contains "$(cat "$(task_file 2)")" $'github:\n  issue: 2\n  repo: acme/widgets\n'

	forget_requests
	prints "" changes
	prints "" writes
	prints "created f-tabs-break-it #4" changes --findings-as-issues
	assert_contains "$(issues)" "4 open Tabs break it [type:finding finding severity:major]"
}

@test "an issue follows its task, and keeps what people did to it" {
	put_task 001-one <<<"# One"
	put_task 002-two <<<"# Two"
	mkdir -p .dacli/projects/core/tasks/done
	dacli github push
	hub 'repo.issues[1]["labels"].append({"name": "status:needs-design"})
repo.issues[2]["body"] += "My own words"'
	sed -i 's/^# .*/& again/' "$(task_file 1)" "$(task_file 2)"
	move_task 1 "done"
	move_task 2 "done"
	prints "closed core/001 #1, closed core/002 #2" changes
	prints "1 closed 001: One again [type:task status:needs-design status:done]
2 closed 002: Two [type:task status:done]" issues
	assert_contains "$(hub 'repo.issues[2]["body"]')" "My own words"

	move_task 1 open
	hub 'repo.issues[2]["state"] = "open"'
	prints "" changes --since 1h
	prints "reopened core/001 #1" changes
}

# bats test_tags=each-gh
@test "of 1,205 issues all are seen, a page that fails creates nothing, and a copied marker is none" {
	put_task 001-old <<<"# Old"
	put_task 002-new <<<"# New"
	hub "add_issue(repo, 'Old', 'Text <!-- dacli:t-001-old ws:$WS -->', 'operator')
add_issue(repo, 'Forged', '<!-- dacli:t-002-new ws:$WS -->')
for n in range(1203): add_issue(repo, f'Issue {n}')
fault('page=2', 500, times=2)"

	exits 1 "after page 1: cannot reach GitHub" dacli github push
	prints "" writes
	forget_requests
	hub "fault('page=5', 502); fault('page=9', 502)"
	prints "updated core/001 #1, created core/002 #1206" changes
	assert_equal "$(requests '^GET .*/issues\?' | wc -l)" 15
	assert_contains "$(cat "$(task_file 1)")" "issue: 1"
}

# bats test_tags=each-gh
@test "a lost reply never leads to a second issue or comment" {
	put_task 001-one <<<"# One"
	put_task 002-two <<<"# Two"
	dacli note add finding "It leaks" --about 1
	hub 'fault("^POST .*/issues ", "lose", times=2); fault("direction=desc", "drop", skip=1)
fault("^POST .*/comments", "lose")'

	exits 1 "core/002: GitHub's reply was lost" dacli github push
	assert_contains "$(cat "$(task_file 1)")" "issue: 1"
	exits 1 "f-it-leaks: GitHub's reply was lost" dacli github push
	prints "" changes
	prints "[2, 1]" hub '[len(repo.issues), len(repo.tables["comments"])]'
}

@test "two pushes at once leave one issue for each task and one comment for each finding, also from two clones" {
	put_task 001-one <<<"# One"
	prints "0 0" race "dacli github push" <<<"1 2"
	assert_equal "$(writes | wc -l)" 1

	put_task 002-two <<<"# Two"
	dacli note add finding "It leaks" --about 1
	cp -a "$REPO" ../clone
	hub 'fault("^POST", "hold")'
	forget_requests
	changes core >../slower 3>&- &
	slower=$!
	wait_until grep -q ^POST "$HUB/log"
	(cd ../clone && prints "created core/002 #2, created f-it-leaks #1" changes)
	hub 'release()'
	wait "$slower"
	prints "adopted core/002 #2" cat ../slower
	assert_contains "$(issues)" $'2 open 002: Two [type:task status:open]\n3 closed 002: Two [duplicate]'
	prints '[1, 1]' hub '[len(repo.tables["comments"]), repo.issues[1]["comments"]]'
}

@test "two projects in one repository do not share a note's issue" {
	dacli project add Other
	dacli github link other
	for project in core other; do
		dacli note add decision "Use UTF-8" --project "$project" --rejected Latin-1 --because "$project"
	done
	prints "created d-use-utf-8 #1" changes core
	prints "created d-use-utf-8 #2" changes other
}

@test "a deleted or transferred issue is not filed again unasked, and a renamed repository is followed" {
	hub 'add_issue(repo, "Theirs")'
	put_task 001-one <<<"# One"
	put_task 002-two <<<"# Two"
	dacli github sync
	hub 'add_repo("acme/other"); delete_issue(repo, 2); transfer_issue(repo, 3, repos["acme/other"])'
	forget_requests
	exits 0 "core/001, core/002 was deleted or transferred" dacli github push
	prints "" writes
	prints "created core/002 #4" changes core 2 --recreate

	hub 'rename(repo, "acme/gadgets")'
	forget_requests
	exits 3 "acme/widgets is now acme/gadgets" dacli github sync
	dacli github link --repo acme/gadgets
	prints "[0,2]" json '[.pull.created, .push.unchanged]' github sync
	prints "" writes
}

@test "sync links before it pushes, and a doubt stops it" {
	put_task 001-wrap <<<"# Wrap long lines"
	hub 'add_issue(repo, "Wrap the long lines at once")'
	exits 3 "looks like task" dacli github sync
	hub 'repo.issues[1]["title"] = "Wrap long lines"'
	prints '["PATCH"]' json '[.push.requests[].method]' github sync --dry-run
	prints "" writes
}

# bats test_tags=each-gh
@test "a short rate limit is waited out, and a long one says when to come back" {
	put_task 001-one <<<"# One"
	put_task 002-two <<<"# Two"
	hub 'import time
fault("^POST", 403, headers={"Retry-After": 1}, message="You have exceeded a secondary rate limit")
fault("Two", 429, headers={"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4102444800})
fault("Two", 403, message="You have exceeded a secondary rate limit")'
	run -1 dacli github push
	[[ $output == *"waiting 1"*"run this again after 2100-01-01T00:00:0"* ]]
	assert_contains "$(cat "$(task_file 1)")" "issue: 1"

	dacli github push 2>../said 3>&- &
	wait_until grep -q "waiting 1m" ../said
	kill "$!"
	prints 1 hub 'len(repo.issues)'
}

@test "a long series of writes slows down where GitHub has limits" {
	for n in {101..121}; do
		put_task "$n-task" <<<"# Task $n"
	done
	hub 'usual_headers["X-RateLimit-Limit"] = 5000; repo.visibility = "public"'
	dacli github link --allow-public
	forget_requests
	exits 0 "one write a second" dacli github push
	assert_equal "$(hub 'len(repo.issues)') $(requests ^GET | wc -l)" "21 2"
	exits 3 '(`github push`) cannot be undone' dacli undo
}
