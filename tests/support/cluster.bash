# For the tests that run in tests/cluster/rig. Load it after common, agents, workspace and lifecycle.

cluster_setup() {
	: "${RIG:?run this through tests/cluster/rig}"
	lifecycle_setup
}

cluster_teardown() {
	lifecycle_teardown
	wait_until no_jobs
}

# node_home NODE
node_home() {
	echo "$RIG/$1/home/alice"
}

# node_agent NAME <BODY: a runtime whose script is on the nodes, and not on the coordinator.
node_agent() {
	local body node

	body=$(cat)
	for node in n1 n2; do
		printf '#!/bin/sh\n%s\n' "$body" >"$(node_home $node)/.local/bin/$1"
		chmod +x "$(node_home $node)/.local/bin/$1"
	done
	dacli runtime add "$1" --binary "$1" &>/dev/null
}

# placed RUN KEY
placed() {
	sed -n "s/^$2: //p" ".dacli/runs/$1/placement.txt"
}

# agents_are FILTER EXPECTED
agents_are() {
	[[ $(json ".agents | $1" agents) == "$2" ]]
}

jobs_are() {
	[[ $(squeue --noheader --format=%T | sort | xargs) == "$1" ]]
}

no_jobs() {
	jobs_are ""
}

# The coordinator sees the nodes' processes, though they do not see its.
sleepers_are() {
	[[ $(pgrep --count --exact --full 'sleep 600') == "$1" ]]
}

no_workers() {
	! pgrep --exact --full 'dacli worker' >/dev/null
}

is_off() {
	! (: <>"/dev/tcp/$1/22") 2>/dev/null
}

is_ready() {
	! is_off "$1" && [[ $(sinfo --noheader --nodes="$1" --partition=main --format=%t) == idle ]]
}

# Slurm would take five minutes to notice, so it is told, as a site's health check would tell it.
cut_power() {
	echo off >"$RIG/$1/power"
	wait_until is_off "$1"
	scontrol update nodename="$1" state=down reason=off
}

restore_power() {
	echo on >"$RIG/$1/power"
	wait_until is_ready "$1"
}
