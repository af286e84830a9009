load ../support/common
load ../support/engine
load ../support/events
load ../support/parallel
load ../support/remote
load ../support/workspace

GOVERNOR=.dacli/loop/core-governor.txt
OBEY='cat >~/brief; eval "$(sed -n "s/^## Task: //p" ~/brief)"'

setup() {
	common_setup
	new_parallel_workspace
}

teardown() {
	engine_teardown
}

status_has() {
	[[ $(dacli loop status --json | jq "$1") == true ]]
}

await_decision() {
	wait_until status_has ".decision // \"\" | contains(\"$1\")"
}

# The same agent, with the functions of event_agent.
count_tokens() {
	dacli runtime rm obedient
	event_agent counted <<<"$OBEY"
}

@test "a cycle is width tasks with no barrier, and paths that tasks name keep them apart" {
	chore '$SHARED/pause slow; echo one >>answer.txt; touch elsewhere' --context 'See answer.txt'
	chore 'echo two >>answer.txt' --context 'See answer.txt'
	chore 'touch third' --verify ./check.sh
	chore 'touch fourth' --verify ./check.sh
	chore 'touch fifth' --depends-on 2
	assert_equal "$(dacli loop --dry-run --json | jq -r '[.tasks[].ref] | join(" ")')" "core/001 core/003"

	start dacli loop --max-cycles 2
	wait_until test -e fourth
	exits 3 "has a loop running" dacli loop
	assert_equal "$(task_field 2 status)" open
	resume slow

	finish 0
	assert_contains "$output" "halted: it has had its 2 cycles"
	assert_contains "$output" "4 of 4 landed"
	assert_equal "$(xargs <answer.txt) $(git ls-files elsewhere fifth)" "41 one two elsewhere"
	status_has ".cycle == 2 and .tally.landed == 4 and .backlog.ready == 1 and (.running | not)"
	status_has ".trunk_marker == \"$(git rev-parse main)\""
}

@test "an agent that never passes gets three runs, although the loop is killed after two" {
	count_tokens
	chore 'touch bad; result 1000'

	start dacli loop --window-tokens 2000
	await_decision "the token window is spent"
	wait_until grep -rqs '^work_turns: 2' .dacli/projects
	kill -KILL "$PID"
	finish 137
	wait_until status_has '.running | not'
	run -0 dacli loop --window-tokens 2500

	assert_contains "$output" "failed: after 3 turns"
	assert_equal "$(run_count) $(task_field 1 status)" "3 blocked"
	grep -q "blocked: after 3 turns.*check.sh" "$(task_file 1)"
	status_has ".window_spent == 3000 and .tally.stalled == 1"
}

@test "the window counts a run in flight, survives a kill, and opens again when it is over" {
	count_tokens
	chore 'touch first; [ -e $SHARED/cut.paused ] || { spend m1 700; $SHARED/pause cut; }'

	start dacli loop --window-tokens 500
	wait_until status_has ".window_spent == 700"
	kill -KILL "$PID"
	finish 137
	start dacli loop --window-tokens 500 --idle 1h
	wait_until status_has .running
	chore 'touch second'
	await_decision "the token window is spent"
	kill -TERM "$PID"
	finish 130
	assert_equal "$(run_count)" 1

	run -0 dacli loop --window-tokens 500 --token-window 2s
	assert_equal "$(git ls-files first second | xargs)" "first second"
}

@test "a sleep counts once it is over, and a loop with no task says that this is why it halts" {
	chore 'touch first'
	chore 'touch second' --depends-on 1
	dacli task block 1 --why "It failed"

	run -0 dacli loop --yolo --idle 1s --halt-after-idle 1

	assert_contains "$output" $': nothing is ready\n1 more not ready; see `dacli task list --status open`'
	assert_contains "$output" "halted: it had no task to take for 1 cycle;"
}

@test "a sleeping loop takes a new task, and the stop file lets a turn land and starts no other" {
	start dacli loop --yolo
	await_decision "nothing is ready"
	chore '$SHARED/pause good; touch good' --claim good
	chore '$SHARED/pause bad; touch bad' --claim bad
	await_pause good
	await_pause bad
	chore 'touch never'

	touch .dacli/STOP
	await_decision "halting"
	resume good
	resume bad

	finish 0
	assert_contains "$output" "halted: the stop file"
	assert_equal "$(run_count) $(git ls-files good bad never) $(count_in open)" "2 good 2"

	start dacli loop --yolo --stop-file halt --window-tokens 1 --halt-after-idle 0
	wait_until status_has .running
	touch halt
	finish 0
}

@test "it halts without progress, remembers that, and refuses a damaged state" {
	for n in 1 2 3; do chore "touch bad # $n"; done
	exits 2 "nothing would end this loop" dacli loop --halt-after-idle 0

	for _ in first again; do
		run -0 dacli loop --yolo --width 1 --max-turns 1 --halt-after-idle 2
		assert_contains "$output" "2 cycles in a row made no progress"
		assert_equal "$(run_count)" 2
	done
	dacli start --profile task --halt-after-idle 2 --configure
	assert_contains "$(dacli start)" "2 cycles in a row made no progress"
	commit_file mended.txt yes
	dacli loop --max-turns 1 --halt-after-idle 2
	assert_equal "$(run_count)" 3

	sed -i '/^window_spent/d' "$GOVERNOR"
	before=$(<"$GOVERNOR")
	exits 3 "its window_spent is not a count" dacli loop
	assert_equal "$(<"$GOVERNOR")" "$before"
}

@test "it sleeps out a quota, adds up the money, and halts when the agent is not logged in" {
	dacli runtime rm obedient
	dacli config provider_patience 1
	event_agent vendor <<-'EOF'
		[ ! -e "$SHARED/locked" ] || { error "Invalid API key"; exit 1; }
		mkdir "$SHARED/spent" 2>/dev/null && error "Usage limit reached" && exit 1
		touch made; echo '{"type":"result","total_cost_usd":0.25,"usage":{"output_tokens":9}}'
	EOF
	sed -i '1a login_command: vendor login' .dacli/runtimes/vendor.md
	chore first

	start dacli loop
	await_decision "out of quota"
	kill -KILL "$PID"
	finish 137
	pause=.dacli/runs/runtime-cooldowns/vendor.json
	jq -n --arg at "$(date -u -d '3 seconds' +%FT%TZ)" '{until: $at}' >"$pause"
	run -0 dacli loop
	assert_contains "$output" "1 of 1 landed"
	assert_contains "$output" '9 output tokens; $0.25'
	assert_equal "$(run_count)" 2

	touch "$SHARED/locked"
	chore second
	chore third
	exits 1 'log in with `vendor login`' dacli loop --yolo --width 1
	assert_equal "$(run_count) $(count_in open)" "3 2"
}

@test "tasks are sized, go to the cheapest capable role, and the review files the next" {
	script_agent sizer <<<'grep -q "^## Task: .*large" && n=8 || n=1; dacli note add finding "estimate: $n,$n,$n"'
	script_agent critic <<<'dacli task add "touch filed" --accept "check.sh passes"'
	dacli role add estimator --runtime sizer
	dacli role add code-auditor --runtime critic --grant ro
	dacli role add junior --kind implementer --runtime obedient --cost-tier 1 --max-points 3
	dacli role add senior --kind implementer --runtime obedient --cost-tier 2
	chore 'touch small'
	chore 'touch large'

	run -0 dacli loop

	assert_equal "$(dacli runs list --json |
		jq -r '[.[] | select(.grant == "rw") | "\(.task_name):\(.role)"] | sort | join(" ")')" \
		"001-touch-small:junior 002-touch-large:senior"
	assert_equal "$(task_field 3 owner): $(task_field 4 title)" "loop: touch filed"
	grep -rq "2 task(s) landed" .dacli/projects/core/notes
	assert_lacks "$(dacli doctor)" loop
}

@test "branches that are ready together are each checked on their own role's executor" {
	add_box
	dacli config default_executor --unset
	ln -s /bin/true "$NODE/bin/only-there"
	dacli role add junior --kind implementer --runtime obedient --cost-tier 1 --max-points 3
	dacli role add heavy --kind implementer --runtime obedient --cost-tier 2 --executor box
	finished_branches 3
	dacli task edit 1 --verify '! only-there'
	dacli task edit 2 --verify only-there
	dacli task estimate 1 --estimate 1,1,1
	dacli task estimate 2 --estimate 8,8,8
	dacli task estimate 3 --estimate 1,1,1

	run -0 dacli loop --width 3

	assert_contains "$output" "3 of 3 landed"
	assert_contains "$output" "judging 001-rm-f-bad-touch-mended1, 003-"
}

@test "--harness holds for routing, fallbacks, reviewers and agents' children" {
	script_agent ours --harness ours <<<'dacli spawn --task 1 --runtime theirs; echo "Usage limit reached"; exit 1'
	script_agent theirs --harness theirs <<<'touch made'
	dacli role add cheap --kind implementer --runtime theirs --cost-tier 1
	dacli role add dear --kind implementer --runtime ours --fallback theirs --cost-tier 2
	chore first
	exits 2 "need --hybrid" dacli loop --harness ours,theirs
	exits 2 "needs two families" dacli loop --harness ours --hybrid
	exits 3 "allows only ours" dacli loop --harness ours --review theirs

	start dacli loop --harness ours
	await_decision "out of quota"
	touch .dacli/STOP
	finish 0
	assert_equal "$(each_run '.role + ":" + .runtime')" dear:ours
	assert_contains "$(dacli logs "$(last_run)")" "allows only ours"

	rm .dacli/STOP
	dacli loop --harness ours,theirs --hybrid --impl-role dear
	git cat-file -e main:made
}

@test "a race in a loop asks for each turn, and a project that lands by pull request is not landed" {
	count_tokens
	dacli project show core --landing-mode pr
	chore 'touch first'
	run -0 dacli loop
	assert_contains "$output" "001-touch-first: verified"

	git branch side
	chore 'touch second; result 5'
	run -0 dacli loop --attempts 2 --no-pr --into side
	assert_equal "$(git ls-tree --name-only side first second) $(git ls-files first second)" "second "

	chore 'echo true >>check.sh'
	run -0 dacli loop --no-pr --into side
	follow_next 0
	assert_equal "$(git diff --name-only main side | xargs)" "check.sh second"

	chore 'touch bad; result 1000'
	start dacli loop --attempts 2 --window-tokens 900
	await_decision "the token window is spent"
	touch .dacli/STOP
	finish 0
	assert_lacks "$output" "turn 2/3"
}

@test "a race is cut down to its role's limit, and a cycle prunes worktrees and records" {
	dacli role add fixer --grant rw --runtime obedient --wip 1
	dacli config record_branch dacli-record
	chore 'touch first'
	chore 'touch second'
	spent=$(dacli worktree add --task 1)
	fresh=$(dacli worktree add --task 2)

	run -0 dacli loop --attempts 2 --impl-role fixer

	assert_equal "$(run_count) $(git ls-files first)" "1 first"
	[[ ! -e $spent && -e $fresh ]]
	git cat-file -e dacli-record:.dacli/projects/core/tasks/done/001-touch-first.md
}

@test "start saves a profile, and launches only when it should" {
	count_tokens
	chore 'touch first'
	chore 'touch second'
	exits 2 "give --profile" dacli start </dev/null
	assert_contains "$(dacli start --profile inspect | tr -s ' ')" "cycles: none"
	assert_contains "$(dacli start --profile loop --show | tr -s ' ')" "cycles: 3, up to 1 time(s)"
	[[ ! -e .dacli/profiles ]]
	assert_equal "$(dacli start --profile wave --json |
		jq -c '[.policy.scheduling.width, .policy.budgets.window, (.tasks | length)]')" \
		"[3,86400000000000,2]"
	saved=$(jq '.mine = [1] | .budgets.why = "thrift"' .dacli/profiles/core.json)
	echo "$saved" >.dacli/profiles/core.json
	dacli start --profile task --configure
	prints '[[1],"thrift",1]' jq -c '[.mine, .budgets.why, .scheduling.width]' .dacli/profiles/core.json
	assert_contains "$(dacli loop --advise)" "touch first"
	assert_equal "$(run_count)" 0

	run -0 dacli start

	assert_contains "$output" "20000 a task, 240000 in 24h"
	assert_equal "$(git ls-files first second) $(record_field invocation.txt max_tokens)" "first 20000"
	echo '{' >.dacli/profiles/core.json
	exits 3 "is damaged" dacli start
}

@test "trunk follows the remote, but not back to a dropped commit, and an old journal's window holds" {
	git clone -q --bare . ../remote.git
	git remote add origin ../remote.git
	git fetch -q
	git update-ref refs/pushed "$(git commit-tree -p main -m Theirs 'main^{tree}')"
	git push -q origin refs/pushed:main
	mkdir .dacli/loop
	printf '%s\n' "window_tokens: 700" "pending_accept: 9 dacli/009-gone" >.dacli/loop/core-journal.txt

	run -0 dacli loop

	assert_equal "$(git log -1 --format=%s)" Theirs
	prints 700 json .window_tokens loop status
	assert_contains "$(dacli loop status)" " of 700 output"
	assert_equal "$(<.dacli/loop/core-journal.txt)" "window_tokens: 700"
	git reset -q --hard HEAD^
	run -0 dacli loop
	assert_contains "$output" "would bring back commits that you dropped"
	assert_lacks "$(git log --format=%s)" Theirs
}
