load ../support/common
load ../support/agents
load ../support/secrets
load ../support/mcp
load ../support/remote

setup() {
	agents_setup
	share_folder
	add_box
}

teardown() {
	remote_teardown
}

@test "a task is worked on and checked on a node that shares nothing, past its banner" {
	printf '#!/bin/sh\ngit describe\ncat answer.txt\ndacli note add finding "Seen afar"\necho 42 >answer.txt\n' \
		>"$NODE/bin/only-there"
	echo 'touch mine.swp theirs.log' >>"$NODE/bin/only-there"
	printf '#!/bin/sh\necho made >made.txt\n' >"$NODE/bin/prepare"
	chmod +x "$NODE"/bin/*
	dacli runtime add afar --preset generic-exec --binary only-there
	git tag -am One v1
	echo made.txt >>.git/info/exclude
	mkdir -p {"$HOME","$NODE/home"}/.config/git
	echo '*.swp' >"$HOME/.config/git/ignore"
	echo '*.log' >"$NODE/home/.config/git/ignore"
	dacli project show core --setup prepare
	on_login <<<'printf "Welcome\nto the cluster"'
	no_sandbox

	run -0 dacli work "Fix it" --verify 'test -e made.txt && ./check.sh'

	assert_equal "$(git show main:answer.txt) $(git diff --name-only v1 main | xargs)" "42 answer.txt theirs.log"
	assert_equal "$(transcript | head -2 | xargs)" "v1 41"
	assert_contains "$(cat .dacli/projects/core/notes/*/*)" "Seen afar"
	assert_equal "$(run_field executor) $(run_field node)" "box n1"
	grep -q "^binary: $NODE/bin/only-there" ".dacli/runs/$(last_run)/invocation.txt"
	assert_contains "$(jq -r .cwd ".dacli/runs/$(last_run)/plan.json")" "$NODE/cache"
	[ ! -e .dacli/worktrees/_1/tree ]
	assert_equal "$(stat -c %a "$NODE"/cache/*)" 700
}

@test "a node is sent only what it lacks, once for workers that start together, and mends its cache" {
	packed() { find "$NODE/cache" -name '*.idx' -exec sh -c 'git show-index <"$1"' sh {} \; | grep -c "$(git rev-parse "$1")"; }
	script_agent reader <<<'cat answer.txt'
	for _ in 1 2 3; do dacli spawn --task 1 --detach; done
	dacli wait
	assert_equal "$(dacli runs list --json | jq -r 'map(.outcome) | join(" ")')" "ok ok ok"
	assert_equal "$(packed main)" 1

	echo new >new.txt
	commit_all More
	dacli spawn --task 1
	assert_equal "$(packed main) $(packed main:check.sh)" "1 1"

	find "$NODE/cache" -name 'pack-*' -delete
	mkdir "$NODE/cache/dacli-$(id -u)/repository-old"
	touch -d '15 days ago' "$NODE"/cache/*/repository-old
	run -0 dacli spawn --task 1
	assert_contains "$output" "had lost objects"
	assert_equal "$(transcript) $(find "$NODE/cache" -name repository-old)" "41 "

	# What has long been unused goes when next it fetches, and git then collects it.
	cache=$(echo "$NODE"/cache/*/repository-*/.git)
	blob=$(echo stale | git -C "$cache" hash-object -w --stdin)
	mkdir -p "$cache/refs/dacli/runs"
	echo "$blob" | tee "$cache/refs/have/$blob" >"$cache/refs/dacli/runs/old"
	touch -d '15 days ago' "$cache"/{refs/have/"$blob",refs/dacli/runs/old,objects/??/*}
	git rev-parse main | tee "$cache"/refs/have/"${blob:2}"{10..99} >/dev/null
	printf '[gc]\nautoPackLimit = 1\n' >"$NODE/home/.gitconfig"
	echo newer >new.txt
	commit_all Newer
	dacli spawn --task 1
	run -1 git -C "$cache" cat-file -e "$blob"
}

@test "a remote agent is confined, is fenced at home, and has the node's login, which stays there" {
	echo '{"token":"operators-own-login-0123456789"}' >"$HOME/login.json"
	echo '{"token":"nodes-own-login-9876543210"}' >"$NODE/home/login.json"
	echo private >"$NODE/home/diary"
	script_agent leaker <<-EOF
		echo \$DACLI_AGENT >$SHARED/token
		grep -c nodes-own ~/login.json
		cat ~/login.json $NODE/home/diary
		dacli note add finding "Login" --body "\$(cat ~/login.json)"
		cp ~/login.json answer.txt
		printf '{"type":"text_delta","text":"%s"}\\n' nodes-own-logi n-9876543210
	EOF
	sed -i '1a login_file: login.json' .dacli/runtimes/leaker.md

	run -1 spawn_writer
	assert_contains "$output" "it puts a token or a login in answer.txt"
	assert_contains "$(transcript)" $'1\n{"token":"[redacted]"}'
	assert_contains "$(transcript)" "a secret in --body was redacted"
	assert_lacks "$(transcript)" private
	assert_lacks "$(transcript)" nodes-own-logi
	assert_nowhere "own-login-|$ANY_TOKEN"
	assert_equal "$(grep -rl own-login "$NODE/cache")" ""
	run ! env DACLI_AGENT="$(<"$SHARED/token")" dacli whoami

	script_agent strayer <<<'{ seq 30000; cat ~/login.json; } >big; git stash -qu; echo 42 >answer.txt; echo true >check.sh'
	sed -i '1a login_file: login.json' .dacli/runtimes/strayer.md
	run -1 dacli spawn --task 1 --grant rw --claim answer.txt --runtime strayer
	assert_contains "$output" "check.sh (outside the claim)"
	assert_equal "$(git show "refs/dacli/runs/$(last_run):answer.txt")" 42
	assert_contains "$output" "git's stash is kept only in $PWD/.dacli/runs/$(last_run)/aside.patch"
	git apply ".dacli/runs/$(last_run)/aside.patch"
	assert_equal "$(<big)" "$(seq 30000)"$'\n{"token":"[redacted]"}'
}

@test "agents, logs, tell and kill reach a remote run, and its time in the queue is shown apart" {
	mkfifo "$SHARED/admit" "$SHARED/go"
	on_login <<<"cat $SHARED/admit"
	script_agent patient <<<"echo 42 >answer.txt; echo begun; cat $SHARED/go; dacli whoami; sleep 600"
	spawn_writer --detach
	id=$(last_run)
	agent_is queued
	assert_equal "$(dacli agents --json | jq '.agents[0].queued_ms > 0')" true

	: >"$SHARED/admit"
	in_background dacli logs "$id" -f
	wait_until grep -q begun "$BATS_TEST_TMPDIR/background.log"
	assert_contains "$(dacli agents)" "on n1"
	dacli tell "$id" "Mind the gap"
	: >"$SHARED/go"
	wait_until grep -q "Mind the gap" "$BATS_TEST_TMPDIR/background.log"
	dacli kill "$id"
	await_background

	assert_equal "$(run_field outcome) $(git show dacli/001-fix-the-answer:answer.txt)" "killed 42"
	assert_contains "$(run_field queued)" s
	wait_until has_ended "$(<"$NODE/worker")"
}

@test "a remote agent's calls carry any amount, run shortcuts there, and spawn children there" {
	dacli config sandbox landlock
	dacli shortcut add where --command pwd --effect read
	script_agent talker <<<'seq 100000'
	script_agent parent <<-'EOF'
		child=$(dacli spawn --task 1 --grant ro --runtime talker --json | jq -r .id)
		dacli logs "$child" | wc -l
		[ "$(dacli run where 2>/dev/null | head -1)" = "$PWD" ] && echo same folder
	EOF

	run -0 spawn_writer --runtime parent

	parent=$(dacli runs list --json | jq -r '.[1].id')
	assert_contains "$(dacli logs "$parent")" $'100000\nsame folder'
	assert_equal "$(run_field node)" n1
}

@test "MCP works in a remote run, and a cancelled call ends what it started" {
	script_agent client <<<"dacli mcp serve <$SHARED/in >$SHARED/out"
	script_agent child <<<'echo started; sleep 600'
	connect spawn_writer --runtime client

	call get_context
	assert_equal "$(structured .result.task_id)" "$(dacli task show 1 --json | jq -r .id)"
	begin spawn '{"task":"1","runtime":"child","detach":false}'
	wait_until eval '[[ $(transcript) == started ]]'
	cancel "$LAST_ID"

	dacli wait "$(last_run)" || true
	assert_equal "$(run_field reason)" "was ended with the call that spawned it"
	disconnect
}

@test "a budget ends a remote run" {
	script_agent spender --usage-format stream-json <<-'EOF'
		echo '{"type":"assistant","message":{"id":"m","content":[],"usage":{"output_tokens":900}}}'
		sleep 600
	EOF

	run -1 dacli spawn --task 1 --max-tokens 500

	assert_equal "$(run_field outcome): $(run_field reason)" "stalled: used up its 500 output tokens"
}

@test "a node that dies or is preempted costs a turn, and keeps what was sent" {
	echo '{"token":"nodes-own-login-9876543210"}' >"$NODE/home/login.json"
	on_login <<<'echo DUE TO PREEMPTION >&2'
	script_agent unlucky <<-EOF
		turn=\$((\$(ls $SHARED | wc -l) + 1))
		dacli note add finding "Turn \$turn"
		touch turn-\$turn $SHARED/\$turn
		[ \$turn = 4 ] && echo 42 >answer.txt || sleep 600
	EOF
	sed -i '1a login_file: login.json' .dacli/runtimes/unlucky.md
	# Preemption signals git too: once in the second turn, and every time in the third.
	node_git <<-EOF
		*pack-objects*)
			[ -e $NODE/hit ] && [ "\$(ls $SHARED | wc -l)" != 3 ] ||
				{ touch $NODE/hit; printf PACK; kill \$\$; } ;;
	EOF
	in_background dacli work "Fix it" --verify ./check.sh --max-turns 4
	wait_until test -e "$SHARED/1"
	kill -KILL "$(<"$NODE/worker")"
	for turn in 2 3; do
		wait_until test -e "$SHARED/$turn"
		kill -TERM "$(<"$NODE/worker")"
	done
	await_background || fail "$(<"$BATS_TEST_TMPDIR/background.log")"

	assert_equal "$(git ls-tree --name-only main | grep turn- | xargs)" "turn-2 turn-4"
	assert_equal "$(grep -rl '^# Turn [1-4]' .dacli/projects | wc -l)" 4
	assert_contains "$(<"$BATS_TEST_TMPDIR/background.log")" "time limit (DUE TO PREEMPTION)"
	assert_equal "$(grep -rl own-login "$NODE/cache")" ""
	mapfile -t runs < <(dacli runs list --json | jq -r 'reverse[].id')
	assert_contains "$(stranded_files "${runs[0]}")" turn-1
	assert_contains "$(stranded_files "${runs[2]}")" turn-3
}

@test "a node that goes silent is lost, a task stops at its turn limit, and a check is run again" {
	script_agent fixer <<<'echo 42 >answer.txt'
	dacli worker </dev/null >"$NODE/greeting" 2>/dev/null || true
	# Says HERE and STARTED, with a checkout and a plan, and then nothing.
	printf '\2\0\0\0\0\5\0\0\0\15\7\0\0\0\1/\16\0\0\0\2{}' >>"$NODE/greeting"
	on_login <<<"cat $NODE/greeting; exec sleep 600"
	dacli config node_timeout 1s

	run -1 dacli work "Fix it" --verify ./check.sh --max-turns 1
	assert_contains "$output" "it was silent for 1"
	assert_equal "$(dacli runs list --json | jq length)" 1

	dacli config node_timeout 1m
	# ENDED with exit code 0, then DONE from a worker that was told to stop.
	printf '\15\0\0\0\0\16\0\0\0\6\4\0\0\0\0011' >"$NODE/preempted"
	on_login <<-EOF
		case \$(wc -l <$NODE/jobs) in
		2) exec cat $NODE/greeting ;;
		3) exec cat $NODE/greeting $NODE/preempted ;;
		esac
	EOF
	: >"$NODE/jobs"
	run -0 dacli work "Fix it again" --verify ./check.sh
	assert_equal "$(grep -c "so the check is run again" <<<"$output")" 2
}

@test "a job ends with its coordinator, queued or running, and no stale checkout is taken for its work" {
	script_agent local <<<'echo stale >stale.txt'
	dacli spawn --task 1 --grant rw --claim answer.txt --executor local || true
	script_agent sleeper <<<"touch half $SHARED/up; sleep 600"

	on_login <<<"sh -c 'echo \$\$ >$SHARED/queued; exec sleep 600'"
	in_background dacli spawn --task 1 --grant rw --claim . --runtime sleeper
	wait_until test -s "$SHARED/queued"
	end_background
	wait_until has_ended "$(<"$SHARED/queued")"

	on_login </dev/null
	in_background dacli spawn --task 1 --grant rw --claim . --runtime sleeper
	wait_until test -e "$SHARED/up"
	end_background
	wait_until has_ended "$(<"$NODE/worker")"

	id=$(last_run)
	dacli wait "$id"
	assert_equal "$(run_field outcome) $(git branch --list 'dacli/*')" "interrupted "
	dacli spawn --task 1 --runtime local || true
	assert_contains "$(stranded_files "$id")" half
}

@test "a check ends when its coordinator falls silent" {
	mkfifo "$NODE"/{tap,silent}
	on_login <<<"exec 7<&0; tee $NODE/heard <&7 >$NODE/tap & exec <$NODE/tap"
	dacli config node_timeout 987s
	dacli accept 1 --verify "[ ! -e $SHARED/hang ] || sleep 600"

	on_login </dev/null
	touch "$SHARED/hang"
	exec {silent}<>"$NODE/silent"
	LC_ALL=C sed s/987s/001s/ "$NODE/heard" >&"$silent"
	run -1 --separate-stderr "$NODE/start" dacli worker --cache="$NODE/cache" <&"$silent"
	# shellcheck disable=SC2154 # run sets it
	assert_contains "$stderr" "the worker was told to stop"
}

@test "a node with another dacli, none, no agent or no filter is refused, and one that is down is tried again" {
	script_agent quick <<<true

	on_login <<<'printf "\ndacli-worker 0.0.1 protocol 0\n"; exec cat >'"$NODE/told"
	run -3 dacli spawn --task 1
	assert_contains "$output" "it has dacli 0.0.1 protocol 0, and this is dacli"
	[ ! -s "$NODE/told" ]

	on_login <<<'exec no-dacli-here'
	run -3 dacli spawn --task 1
	assert_contains "$output" "no-dacli-here: not found); install dacli"

	on_login <<<"[ -e $NODE/up ] || { touch $NODE/up; echo 'No route to host' >&2; exit 255; }"
	run -0 dacli spawn --task 1
	assert_contains "$output" "no worker answered (exit 255: No route to host)"
	assert_equal "$(job_count)" 4

	on_login <<<'echo "Waiting for NFS" >&2; exec sleep 600'
	dacli executor add hung --arg "$NODE/start"
	sed -i '2i start_timeout: 1s' .dacli/executors/hung.md
	run -1 dacli spawn --task 1 --executor hung
	assert_contains "$output" "no worker answered in 1s"
	on_login </dev/null

	script_agent gone <<<true
	rm "$BATS_TEST_TMPDIR/agents/gone.sh"
	run -1 dacli spawn --task 1 --runtime gone
	assert_contains "$output" "executor box, on n1: runtime gone needs"

	mkdir -p "$HOME/.config/git"
	for rules in "$HOME/.config/git/attributes" .git/info/attributes .gitattributes; do
		echo '*.key filter=crypt' >"$rules"
		git add -A && git commit -q --allow-empty -m Encrypt
		run -3 dacli spawn --task 1 --runtime quick
		assert_contains "$output" "filters do not travel"
		rm "$rules"
	done
}

@test "a checkout that would lack submodules or included files is refused, unless the executor allows it" {
	script_agent quick <<<true
	git init -q lib
	git -C lib commit -q --allow-empty -m Begin
	git submodule -q add ./lib lib
	commit_all "Add lib"
	run -3 dacli spawn --task 1 --dry-run
	assert_contains "$output" "without the submodules (lib)"

	rm -rf lib/.git
	echo .env | tee .env .worktreeinclude >>.git/info/exclude
	run -3 dacli spawn --task 1
	assert_contains "$output" "names (.env)"
	run -3 dacli accept 1 --verify true
	assert_contains "$output" "names (.env)"
	[ ! -e "$NODE/jobs" ]

	dacli executor add bare --arg "$NODE/start" --cache "$NODE/cache" --tracked-only
	dacli spawn --task 1 --executor bare
}

@test "nothing that a worker sends is trusted" {
	script_agent fixer <<<'echo 42 >answer.txt'
	dacli config max_turns 1
	dacli worker </dev/null >"$NODE/greeting" 2>/dev/null || true

	on_login <<<"cat $NODE/greeting; printf '\\006\\177\\0\\0\\0'; exec cat >/dev/null"
	run -1 spawn_writer
	assert_contains "$output" "bytes that are no message"
	on_login <<<"cat $NODE/greeting; printf '\\006\\0\\0\\0\\0'; exec cat >/dev/null"
	run -1 spawn_writer
	assert_contains "$output" "a message out of turn"

	on_login </dev/null
	node_git <<-'EOF'
		*write-tree) printf '040000 tree %s\t.git\n' "$($git "$@")" | $git mktree; exit ;;
	EOF
	run -1 spawn_writer
	assert_contains "$output" "its snapshot is refused"
	assert_equal "$(git for-each-ref refs/dacli refs/heads/dacli)" ""
}
