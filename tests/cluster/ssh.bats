load ../support/common
load ../support/agents
load ../support/workspace
load ../support/lifecycle
load ../support/cluster

setup() {
	cluster_setup
	node_agent sleeper <<<'echo ready; sleep 600'
}

teardown() {
	restore_power n1
	cluster_teardown
}

@test "runs spread over the hosts' slots, and the next waits for one, which a crash frees too" {
	dacli executor add ssh --host n1=2,n2
	for n in 1 2 3; do
		id[n]=$(detach sleeper --executor ssh)
		wait_until has_printed "${id[n]}" ready
	done
	prints "n1 n2 n1" eval 'for n in 1 2 3; do placed ${id[n]} node; done | xargs'
	waiting=$(detach sleeper --executor ssh)
	wait_until agents_are 'map(select(.state == "queued").id)' "[\"$waiting\"]"

	kill -9 "$(supervisor_of "${id[2]}")"

	wait_until has_printed "$waiting" ready
	prints n2 placed "$waiting" node
}

@test "a dead host is passed over, then avoided; with no other, the run fails in ssh's words" {
	node_agent quick <<<hostname
	dacli executor add ssh --host gone=8,n2
	dacli executor add nowhere --preset ssh --host gone

	run -0 dacli spawn --task 1 --runtime quick --executor ssh
	assert_contains "$output" "Connection refused"
	run -0 dacli spawn --task 1 --runtime quick --executor ssh
	assert_lacks "$output" "Connection refused"
	assert_contains "$(transcript)" n2

	exits 1 "Connection refused" dacli spawn --task 1 --runtime quick --executor nowhere
	run -1 --separate-stderr dacli executor check ssh --json
	assert_equal "$(jq -c 'map([.host, .node, .sandbox])' <<<"$output")" \
		'[["gone",null,null],["n2","n2","bubblewrap"]]'
}

@test "a task whose host dies goes to another" {
	node_agent fixer <<<'[ "$(hostname)" = n2 ] || { echo ready; sleep 600; }; echo 42 >answer.txt'
	dacli executor add ssh --host n1,n2
	in_background dacli work "Make it 42" --verify ./check.sh --runtime fixer --executor ssh
	wait_until eval 'has_printed "$(last_run)" ready 2>/dev/null'

	cut_power n1

	await_background || fail "$(<"$BATS_TEST_TMPDIR/background.log")"
	prints 42 cat answer.txt
}
