load ../support/common
load ../support/agents
load ../support/workspace
load ../support/lifecycle
load ../support/cluster

setup() {
	cluster_setup
	dacli config default_executor slurm >/dev/null
}

teardown() {
	scontrol update partitionname=closed state=down
	restore_power n1
	cluster_teardown
}

@test "a job asks for the role's resources, and its time in the queue is shown but not charged" {
	node_agent sleeper <<<'sleep 600'
	dacli role add heavy --partition closed --cpus 3 --memory 2G --time-limit 90m
	began=$(date +%s%3N)
	id=$(detach sleeper --role heavy --timeout 1)

	wait_until jobs_are PENDING
	prints "closed 3 2G 1:30:00" squeue --noheader --format='%P %C %m %l'
	# Until the job starts, the figure includes the time that it took to submit it.
	wait_until agents_are ".[0] | [.state, .queued_ms > $(($(date +%s%3N) - began + 1210))]" '["queued",true]'
	scontrol update partitionname=closed state=up

	prints "timed out after 1s" json '.[0].reason' wait "$id"
	queued_ms=$(placed "$id" queued_ms)
	# The node starts the timeout a little before word of the start gets here.
	((queued_ms > 1200 && queued_ms + 500 <= $(date +%s%3N) - began))
}

@test "a queued job leaves the queue when it is killed, and when its coordinator is" {
	node_agent sleeper <<<'sleep 600'
	dacli config executor_partition closed
	first=$(detach sleeper)
	second=$(detach sleeper --task 2)
	wait_until jobs_are "PENDING PENDING"

	dacli kill "$first"
	assert_equal "$(of_run "$first" outcome)" killed
	wait_until jobs_are PENDING
	kill -9 "$(supervisor_of "$second")"
	wait_until no_jobs
}

@test "what Slurm refuses is passed on in its words" {
	dacli config executor_partition nowhere
	exits 1 "invalid partition" dacli executor check slurm
}

@test "a preempted task is requeued, and keeps its findings" {
	node_agent twice <<-'EOF'
		if grep -q "The answer is 42"; then
			echo 42 >answer.txt
		else
			dacli note add finding "The answer is 42"
			echo ready
			sleep 600
		fi
	EOF
	in_background dacli work "Find the answer" --verify ./check.sh
	wait_until eval 'has_printed "$(last_run)" ready 2>/dev/null'
	first=$(last_run)

	srun --partition=urgent --nodes=2 --exclusive --chdir=/ true

	await_background || fail "$(<"$BATS_TEST_TMPDIR/background.log")"
	prints 42 cat answer.txt
	assert_contains "$(of_run "$first" reason)" "lost its node"
}

@test "a backlog of 40 lands across both nodes, with one killed midway and nothing lost" {
	node_agent builder <<-'EOF'
		number=$(sed -n 's/^## Task: Part //p')
		if [ "$(hostname)" = n1 ] && [ "$number" -gt 20 ]; then
			dacli note add finding "Part $number was begun on n1" && echo stuck && sleep 600
		fi
		hostname >"part-$number"
	EOF
	dacli project add Parts --verify '! grep -Lx "n[12]" part-* | grep .'
	for number in {1..40}; do
		dacli task add "Part $number" --project parts --force &>/dev/null
	done
	in_background dacli work --project parts --width 6
	wait_until eval '[[ $(dacli agents --tail) == *stuck* ]]'

	cut_power n1

	await_background || fail "$(<"$BATS_TEST_TMPDIR/background.log")"
	prints 40 json 'map(select(.status == "done")) | length' task list --project parts
	prints 40 eval 'git ls-files "part-*" | wc -l'
	prints "n1 n2" eval 'sort -u part-* | xargs'
	prints n2 eval 'sort -u part-{21..40}'
	grep -rq "was begun on n1" .dacli/projects .dacli/events
	prints "" git status --porcelain --untracked-files=no
	git fsck --no-dangling
}
