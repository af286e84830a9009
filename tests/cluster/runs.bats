# What holds on both shipped executors.
load ../support/common
load ../support/agents
load ../support/workspace
load ../support/lifecycle
load ../support/cluster
load ../support/vendors

setup() {
	cluster_setup
	dacli executor add ssh --host n1=2 --host n2=2 >/dev/null
}

teardown() {
	stop_model
	[[ ! -e $BATS_TEST_TMPDIR/dacli ]] || mv "$BATS_TEST_TMPDIR/dacli" "$(node_home n1)/.local/bin"
	cluster_teardown
}

@test "the nodes see neither the coordinator's repository, nor its keys, nor each other's homes" {
	look="ls -d $REPO $HOME /home/alice/.ssh/id_ed25519 $(node_home n2) 2>/dev/null; echo looked"

	prints 5 eval "sh -c '$look' | wc -l"
	prints looked srun --nodelist=n1 --chdir=/ sh -c "$look"
	prints looked ssh -T n1 "$look"
}

@test "an agent and its check run on a node, with broker calls and any bytes, and the work lands" {
	head -c 300000 /dev/urandom >noise
	commit_all "Add noise"
	node_agent fixer <<-'EOF'
		set -e
		dacli note add finding "Seen in $DACLI_RUN"
		cp noise "copy-$DACLI_RUN"
		hostname >"host-$DACLI_RUN"
	EOF
	for executor in slurm ssh; do
		run -0 dacli work "Copy it by $executor" --executor $executor \
			--verify 'hostname | grep -x "n[12]"'

		id=$(last_run)
		cmp noise "copy-$id"
		assert_equal "$(placed "$id" executor) $(placed "$id" node)" "$executor $(<"host-$id")"
		grep -rq "Seen in $id" .dacli/projects .dacli/events
	done
}

@test "logs -f follows a remote run, and kill ends it there and keeps its work" {
	node_agent sleeper <<<'echo "$DACLI_RUN" >half; echo ready; sleep 600'
	for executor in slurm ssh; do
		id=$(detach sleeper --executor $executor --grant rw --claim .)
		in_background dacli logs -f "$id"
		wait_until grep -q ready "$BATS_TEST_TMPDIR/background.log"
		prints "$executor n1" json '.agents[] | "\(.executor) \(.node)"' agents

		dacli kill "$id"

		await_background
		assert_equal "$(of_run "$id" outcome)" killed
		prints "$id" git show "$(sed -n 's/^saved: //p' ".dacli/runs/$id/outcome.md"):half"
		sleepers_are 0
		wait_until no_jobs
	done
}

@test "a coordinator that is killed takes its running agent with it, whose files the node keeps" {
	node_agent sleeper <<<'echo "$DACLI_RUN" >half; setsid sleep 600 & echo ready; sleep 600'
	node_agent idle <<<true
	dacli config executor_partition second
	for executor in slurm ssh; do
		id=$(detach sleeper --executor $executor --grant rw --claim .)
		wait_until has_printed "$id" ready
		wait_until sleepers_are 2

		kill -9 "$(supervisor_of "$id")"

		wait_until sleepers_are 0
		wait_until no_jobs
		wait_until no_workers
		dacli spawn --task 1 --runtime idle --executor $executor
		GIT_SSH_COMMAND='ssh -T' git fetch "$(placed "$id" node):$(placed "$id" cache)" "refs/dacli/runs/$id"
		prints "$id" git show FETCH_HEAD:half
	done
}

@test "no variable and no ssh agent travels, even under a careless ssh_config" {
	cat >"$(node_home n1)/my \$(spy)'s" <<-'EOF'
		#!/bin/sh
		{ env; find /tmp ~/.ssh -type s -path "*agent*" -printf "socket: %p\n"; } >~/environment 2>/dev/null
		exec dacli "$@"
	EOF
	chmod +x "$(node_home n1)/my \$(spy)'s"
	node_agent teller <<<env
	export ANTHROPIC_API_KEY=made-up-secret SLURM_JWT=made-up-secret PLAIN=made-up-secret
	ssh-agent ssh -T n1 'env; find /tmp ~/.ssh -type s -path "*agent*" -printf "socket: %p\n" || true' >control
	grep -q PLAIN=made-up-secret control
	grep -q ^socket: control
	# shellcheck disable=SC2088 # the node's home
	program="~/my \$(spy)'s"
	dacli executor add by-slurm --preset slurm --program "$program" --option --nodelist=n1
	dacli executor add by-ssh --preset ssh --program "$program" --host n1

	for executor in by-slurm by-ssh; do
		rm -f "$(node_home n1)/environment"
		run -0 ssh-agent dacli spawn --task 1 --executor $executor

		seen=$(cat "$(node_home n1)/environment" && transcript)
		assert_contains "$seen" HOME=/home/alice$'\n'
		assert_lacks "$seen" made-up-secret
		assert_lacks "$seen" $'\n'socket:
	done
}

@test "a node with another version, or with no dacli, is refused by name" {
	local theirs

	theirs=$(node_home n1)/.local/bin/dacli
	cp "$theirs" "$BATS_TEST_TMPDIR/dacli"
	perl -pi -e 's/\d(\.\d+\.\d+ protocol )/9$1/g' "$theirs"
	node_agent idle <<<true
	dacli executor add old --preset slurm --option --nodelist=n1
	dacli executor add bare --preset ssh --host n2 --program /opt/dacli

	run dacli spawn --task 1 --executor old
	[[ $status != 0 && $output == *" 9."* ]]
	exits 3 "no worker started" dacli spawn --task 1 --executor bare
	run -1 --separate-stderr dacli executor check ssh --json
	assert_equal "$(jq -c 'map([.host, .ok])' <<<"$output")" '[["n1",false],["n2",true]]'
}

@test "Codex runs on a node with that node's login, and not with the coordinator's" {
	start_model codex
	load ../support/vendors/codex
	for machine in coordinator n2; do
		home=$HOME
		[[ $machine == coordinator ]] || home=$(node_home $machine)
		HOME=$home configure
		echo "requires_openai_auth = true" >>"$home/.codex/config.toml"
		echo "{\"OPENAI_API_KEY\": \"made-up-login-of-$machine\"}" >"$home/.codex/auth.json"
	done
	ln -s "$(realpath "$RIG/project/build/vendors/node_modules/.bin/codex")" "$home/.local/bin/codex"
	dacli config executor_partition second
	model shell 'echo 42 >answer.txt'

	run -0 dacli work "Make it 42" --verify ./check.sh --runtime codex --executor slurm

	prints 42 cat answer.txt
	prints "Bearer made-up-login-of-n2" eval "jq -r .key '$MODEL/requests.jsonl' | sort -u"
	prints "output_tokens: 40" grep ^output_tokens ".dacli/runs/$(last_run)/usage.txt"
	run -1 grep -r made-up-login .dacli
}
