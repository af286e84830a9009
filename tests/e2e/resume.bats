load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_workspace
}

teardown() {
	engine_teardown
}

# resumable_agent [RESUME ARGS] <BODY: a runtime whose session is ~/.bot/sessions.
resumable_agent() {
	script_agent bot "${@:2}"
	sed -i "1a session_paths: [.bot/sessions]\nresume_args: [${1:---continue}]" .dacli/runtimes/bot.md
}

# record_of N FILE: from the Nth run.
record_of() {
	cat ".dacli/runs/$(json ".[-$1].id" runs list)/$2"
}

@test "a correction resumes the session, and only its regular files carry over" {
	echo secret >"$HOME/private"
	resumable_agent <<-EOF
		if [ "\$1" = --continue ]; then
			echo 42 >answer.txt
			cd && find . ! -type d ! -name .profile -exec grep -H "" {} +
			exit
		fi
		mkdir -p ~/.bot/sessions/deep && echo memory >~/.bot/sessions/deep/log
		echo hook >~/.bot/settings
		ln -s "$HOME/private" ~/.bot/sessions/file && ln -s "$HOME" ~/.bot/sessions/folder
		mkfifo ~/.bot/sessions/pipe
		echo 43 >answer.txt
	EOF

	run -0 dacli work "Fix the answer" --verify '! test -e ~/.bot && ! test -e ../session && ./check.sh'

	assert_contains "$output" "turn 2/3: resuming the session, with only the correction"
	assert_equal "$(record_of 2 transcript.log)" ./.bot/sessions/deep/log:memory
	assert_equal "$(record_of 2 brief.md | head -n 2)" $'\n## Correction, turn 2 of 3'
	assert_contains "$(record_of 2 brief.md)" "the answer is 43"
	assert_contains "$(record_of 2 invocation.txt)" "resumed_run: $(json '.[1].id' runs list)"
	assert_equal "$(find .dacli/worktrees -name session)" ""
}

@test "an answer that came during a turn reaches the next, and later turns resume again" {
	resumable_agent <<-'EOF'
		[ "$1" = --continue ] && echo 42 >answer.txt && exit
		mkdir -p ~/.bot/sessions && touch ~/.bot/sessions/log
		echo "$DACLI_RUN" >answer.txt
		grep -q "A: Forty-two" && exit
		dacli ask "Which number?"
		until dacli threads | grep -q answered; do sleep 0.05; done
	EOF
	asked() { dacli threads | grep -q open; }
	{ wait_until asked && dacli answer "$(json '.[0].id' threads)" Forty-two; } 3>&- &

	run -0 dacli work "Fix the answer" --verify ./check.sh

	assert_contains "$(record_of 2 brief.md)" "A: Forty-two"
	assert_contains "$output" "turn 3/3: resuming the session"
}

@test "a session belongs to one job" {
	resumable_agent <<-'EOF'
		echo "$# $(ls -A ~/.bot/sessions 2>/dev/null)."
		mkdir -p ~/.bot/sessions && touch ~/.bot/sessions/log
		echo 42 >answer.txt && echo "$DACLI_RUN" >run.txt
	EOF
	dacli task add First --verify ./check.sh
	dacli task add Second --verify ./check.sh

	dacli work

	assert_equal "$(record_of 2 transcript.log)" "0 ."
}

@test "a resume that fails falls back to the whole brief, and spends no turn" {
	resumable_agent <<-'EOF'
		[ "$1" != --continue ] || { echo "no such session"; exit 1; }
		[ ! -e ~/.bot ] || exit 9
		mkdir -p ~/.bot/sessions && touch ~/.bot/sessions/log
		if grep -qx 43 answer.txt; then echo 42; else echo 43; fi >new && mv new answer.txt
	EOF

	run -0 fix --max-turns 2

	assert_contains "$output" "turn 2/2: the session did not resume (the agent exited with status 1: no such session), so the whole brief is sent again"
	assert_equal "$(run_count)" 3
	assert_contains "$(record_of 3 brief.md)" "## Reporting"
	assert_contains "$(record_of 3 brief.md)" "the answer is 43"
	assert_landed
}

@test "a session behind a link is none, and so is one of a runtime that cannot resume" {
	mkdir -p "$HOME/sessions" && touch "$HOME/sessions/log"
	resumable_agent <<<"ln -s '$HOME' ~/.bot; echo \$# >answer.txt"
	script_agent plain --usage-format stream-json <<<'echo 43 >answer.txt'

	run -1 fix --max-turns 2 --runtime bot
	assert_contains "$output" "turn 2/2: bot left no session, so the whole brief is sent again"
	run -1 fix --max-turns 2 --runtime plain
	assert_contains "$output" "turn 2/2: plain cannot resume, so the whole brief is sent again"
}

@test "the session's id is passed on, unless it could be taken for a flag" {
	resumable_agent '"--resume={{session}}"' --usage-format stream-json <<-'EOF'
		mkdir -p ~/.bot/sessions && touch ~/.bot/sessions/log
		case $(cat answer.txt) in 41) id=s-1 next=43 ;; 43) id=--yolo next=44 ;; *) next=42 ;; esac
		echo "{\"type\":\"result\",\"session_id\":\"$id\",\"result\":\"ok\"}"
		echo "$1" >>firsts.txt && echo $next >answer.txt
	EOF

	fix

	assert_equal "$(git show main:firsts.txt | xargs)" "--output-format --resume=s-1 --output-format"
}

@test "a rate limit in a resumed turn is retried in the same session, and spends no turn" {
	share_folder
	resumable_agent <<-'EOF'
		mkdir -p ~/.bot/sessions && echo "run" >>~/.bot/sessions/log
		[ "$1" = --continue ] || { echo 43 >answer.txt; exit; }
		! mkdir "$SHARED/once" 2>/dev/null || { echo "Rate limit reached"; exit 1; }
		echo 42 >answer.txt && wc -l <~/.bot/sessions/log
	EOF

	run -0 fix

	assert_contains "$(record_of 2 provider-outcome.txt)" "kind: rate_limit"
	assert_contains "$(record_of 3 invocation.txt)" "supervise_turn: 2/3"
	assert_equal "$(record_of 3 transcript.log)" 3
	assert_equal "$(record_of 3 brief.md)" "$(record_of 2 brief.md)"
	assert_landed
}

@test "a session that is too large is dropped, and the work goes on" {
	resumable_agent <<-'EOF'
		mkdir -p ~/.bot/sessions && cd ~/.bot/sessions && answer=$OLDPWD/answer.txt
		case $(cat "$answer") in
		41) truncate -s 257M log && echo 43 ;;
		43) seq 10001 | xargs touch && echo 44 ;;
		*) echo 42 ;;
		esac >~/next
		cp ~/next "$answer"
	EOF

	run -0 fix

	assert_contains "$output" "session was not kept: it is over 256 MiB"
	assert_contains "$output" "session was not kept: it has over 10000 files"
	assert_contains "$output" "turn 3/3: bot left no session"
	assert_landed
}

@test "a message outlasts a resume that fails" {
	share_folder
	resumable_agent <<-'EOF'
		[ "$1" != --continue ] || exit 1
		if grep -q "It is 42"; then echo 42 >answer.txt; exit; fi
		mkdir -p ~/.bot/sessions && touch ~/.bot/sessions/log
		"$SHARED/pause" first
	EOF
	start dacli work "Fix the answer" --verify ./check.sh --max-turns 2
	await_pause first

	dacli tell "$(last_run)" It is 42
	resume first

	finish 0
}
