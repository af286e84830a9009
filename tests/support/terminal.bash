# A real terminal: a private tmux server. Load it after common.

term() {
	tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@" 3>&-
}

# term_open COLUMNS ROWS [SHELL...]: with bash by default. The prompt must be "ready>".
term_open() {
	(($# > 2)) || set -- "$@" env 'PS1=ready> ' bash --norc
	term new-session -d -x "$1" -y "$2" "${@:3}"
	term_await '^ready>'
}

term_close() {
	[[ ! -S $BATS_TEST_TMPDIR/tmux ]] || term kill-server || true
}

term_run() {
	term send-keys -l "$1" \; send-keys Enter
}

term_screen() {
	term capture-pane -p "$@"
}

term_shows() {
	term capture-pane -p 2>/dev/null | grep -qE "$1"
}

# term_await PATTERN: waits for a line of the screen to match.
term_await() {
	wait_until term_shows "$1" || fail "$(term capture-pane -p)"
}

term_state_is() {
	[[ $(term display-message -p "$1") == "$2" ]]
}
