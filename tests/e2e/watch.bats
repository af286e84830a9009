load ../support/common
load ../support/engine
load ../support/parallel
load ../support/terminal

setup() {
	common_setup
	new_parallel_workspace
}

teardown() {
	resume agents
	term_close
	engine_teardown
}

MODES='#{alternate_on} #{cursor_flag} #{wrap_flag}'

# The shell's prompt is last on the screen, after a line that matches.
at_prompt_after() {
	term_screen | grep . | tail -2 | tr '\n' '|' | grep -qE "$1\|ready>\|$"
}

has_rows() {
	(($(term_screen | grep -c .) == $1))
}

@test "watch follows the workspace through resizing, and shows hostile and wide text as text" {
	chore '"$SHARED/pause" agents; touch a # 日本語のとても長いタイトルです、まだまだ続きます'
	chore Plain
	term_open 120 12
	term_run 'dacli watch'
	term_await '^Nothing is running'

	dacli ask $'Wipe\e[2J it?' --about 2
	start dacli spawn --task 1 --grant rw --claim .
	term_await '^  question  core/002  Plain  Wipe\\x1b\[2J it\?$'
	term_await "^ +dacli answer [0-9A-Z]{26} '<answer>'$"
	term_await '^  core/001  .*日本語.*\.\.\.  obedient  waiting +[0-9m]+s?  +[0-9.]+ MiB$'
	assert_contains "$(term_screen -e)" $'\e[36mdacli answer'

	term resize-window -x 8 -y 1
	term_await '^1 for\.\.\.$'
	term resize-window -x 40 -y 6
	term_await '^  core/001  .*waiting +[0-9m]+s?$'
	wait_until has_rows 6
	resume agents
	finish 0
	term_await '^1 for you  0 agents'
}

@test "watch gives the terminal back at q, a signal and Ctrl-Z, and honours NO_COLOR" {
	# In a script, because an interactive shell would mend the modes itself.
	cat >../watcher <<-'END'
		trap : INT QUIT
		ulimit -c 0
		before=$(stty -g)
		NO_COLOR=1 sh -c 'echo $$ >../pid; exec dacli watch'
		echo "exit $?, $([ "$(stty -g)" = "$before" ] && echo restored)"
	END
	term_open 80 20

	for ending in q:0 C-c:130 "C-\\:131" TERM:143; do
		term_run 'sh ../watcher'
		term_await 'q quits'
		wait_until term_state_is "$MODES" '1 0 1'
		assert_lacks "$(term_screen -e)" $'\e'
		if [[ $ending == TERM:* ]]; then kill "$(<../pid)"; else term send-keys "${ending%:*}"; fi
		wait_until at_prompt_after "exit ${ending#*:}, restored"
		term_state_is "$MODES" '0 1 1'
	done

	term_run 'dacli watch'
	term_await 'q quits'
	term send-keys C-z
	wait_until at_prompt_after 'Stopped +dacli watch'
	term_state_is "$MODES" '0 1 1'
	term_run fg
	term_await 'q quits'
	chore Later
	term_await '1 open'
}

@test "work --width shows every agent below its progress, and leaves only the progress" {
	chore '"$SHARED/pause" agents; touch one' --claim one
	chore '"$SHARED/pause" agents; touch two' --claim two
	term_open 120 40
	term_run 'dacli work --width 2'
	term_await '^  core/001 .* touch one  obedient  turn 1/3 '
	term_await '^  core/002 .* touch two  obedient  turn 1/3 '

	term resize-window -x 40 -y 40
	term_await '^  core/002 .*\.\.\.  turn 1/3 +[0-9m]+s?$'
	term resize-window -x 120 -y 40
	term send-keys C-z
	wait_until at_prompt_after 'Stopped +dacli work --width 2'
	assert_lacks "$(term_screen)" "for you  "

	term_run 'fg; echo exit $?'
	term_await '^0 for you  2 agents'
	resume agents
	wait_until at_prompt_after 'exit 0'
	assert_equal "$(count_in "done")" 2
	assert_lacks "$(term_screen -S -)" "for you  "
}
