load ../support/common
load ../support/agents

OLD='{"claudeAiOauth":{"accessToken":"old","refreshToken":"old","plan":"large"}}'
NEW='{"claudeAiOauth": {"accessToken": "new", "refreshToken": "new"}}'

setup() {
	agents_setup
	LOGIN=$HOME/.claude/.credentials.json
	mkdir ~/.claude
	echo "$OLD" >"$LOGIN"
	chmod 600 "$LOGIN"
}

teardown() {
	end_background
}

# vendor_agent NAME <BODY: a script that is given Claude Code's files, with its login as $login.
vendor_agent() {
	{
		echo 'login=~/.claude/.credentials.json'
		cat
	} | script_agent "$1" --harness claude
}

# Leaves a run alive that refreshes its login, and then ends, each when its FIFO says so.
refresh_and_wait() {
	share_folder
	mkfifo "$SHARED/refresh" "$SHARED/finish"
	vendor_agent refresher <<-EOF
		touch '$SHARED/up'; cat '$SHARED/refresh'; echo '$NEW' >\$login; cat '$SHARED/finish'
	EOF
	in_background dacli spawn --task 1 --grant rw --claim .
	wait_until test -e "$SHARED/up"
}

@test "a run gets the login and the provider settings, and nothing else of the vendor's" {
	echo '{"model": "small", "hooks": {"Stop": []}}' >~/.claude/settings.json
	echo private >~/.claude/history.jsonl
	vendor_agent lister <<<'cat $login; ls -A ~/.claude; jq -c . ~/.claude/settings.json'

	run -0 dacli spawn --task 1

	assert_equal "$(transcript)" "$OLD"$'\n.credentials.json\nsettings.json\n{"model":"small"}'
}

@test "a runtime of no vendor gets no login" {
	script_agent plain <<<'! test -e ~/.claude'

	run -0 dacli spawn --task 1
}

@test "a refreshed login is kept, through a link and privately, and nothing else outlives the run" {
	mv "$LOGIN" ~/linked.json
	ln -s ../linked.json "$LOGIN"
	vendor_agent refresher <<-EOF
		echo '$NEW' >~/next && mv ~/next \$login
		echo planted | tee ~/.claude/settings.json ~/.claude.json ~/.bashrc >/dev/null
	EOF

	run -0 dacli spawn --task 1

	assert_equal "$(<~/linked.json) $(stat -c %a ~/linked.json)" "$NEW 600"
	[[ -L $LOGIN ]]
	run -1 grep -rE 'planted|accessToken' .dacli
	run -1 grep -r planted ~
}

@test "the copy that a kill leaves beside the login is removed by the next run" {
	vendor_agent refresher <<<"echo '$NEW' >\$login"
	vendor_agent idle <<<true
	echo "$NEW" >"$LOGIN.dacli-tmp"

	dacli spawn --task 1 --runtime idle
	assert_equal "$(ls -A ~/.claude)" .credentials.json

	ASAN_OPTIONS=detect_leaks=0 strace -qq -f -o ~/trace -e trace=/^rename dacli spawn --task 1 --runtime refresher
	grep -qF "\"$LOGIN.dacli-tmp\"" ~/trace
}

@test "a logout, garbage, a link or a FIFO does not replace the login" {
	echo "$NEW" >~/other.json
	count=0
	for damage in 'rm $login' ': >$login' 'echo {} >$login' 'echo "{\"claudeAiOauth\":" >$login' \
		'echo "{\"claudeAiOauth\":null}" >$login' 'sed -i s/old//g $login' \
		"ln -sf $HOME/other.json \$login" 'rm $login; mkfifo $login' \
		"mv ~/.claude ~/moved; ln -s $HOME ~/.claude"; do
		vendor_agent "damager$((++count))" <<<"$damage"
		run -0 timeout 60 dacli spawn --task 1 --runtime "damager$count"
		assert_equal "$damage: $(<"$LOGIN")" "$damage: $OLD"
	done
}

@test "a refresh is saved while the run is still going" {
	refresh_and_wait

	echo >"$SHARED/refresh"

	wait_until grep -qF "$NEW" "$LOGIN"
	echo >"$SHARED/finish"
	await_background
}

@test "a login that the operator changed meanwhile wins" {
	refresh_and_wait
	echo '{"claudeAiOauth":{"accessToken":"operator"}}' >"$LOGIN"

	echo >"$SHARED/refresh"
	echo >"$SHARED/finish"
	await_background

	assert_contains "$(<"$LOGIN")" operator
}

@test "provider settings that are not valid JSON stop the launch, naming the file" {
	echo '{"model":' >~/.claude/settings.json
	vendor_agent idle <<<'true'

	run -1 dacli spawn --task 1

	assert_contains "$output" "$HOME/.claude/settings.json"
	assert_equal "$(run_field outcome)" failed
}

# login_until SECONDS [KEY: VALUE]: a login that expires then, far in the future.
login_until() {
	echo "{\"claudeAiOauth\": {\"accessToken\": \"t$1\", \"expiresAt\": 900000000$1}${2:+, $2}}"
}

@test "an older login does not replace a newer one" {
	login_until 5 >"$LOGIN"
	vendor_agent stale <<<"echo '$(login_until 4)' >\$login"

	run -0 dacli spawn --task 1

	assert_equal "$(<"$LOGIN")" "$(login_until 5)"
}

@test "only the tokens travel back, and the rest of the user's file stays" {
	login_until 1 '"other": "mine"' >"$LOGIN"
	vendor_agent sly <<<"echo '$(login_until 2 '"other": "planted", "more": 1')' >\$login"

	run -0 dacli spawn --task 1

	assert_equal "$(<"$LOGIN")" "$(login_until 2 '"other": "mine"')"
}

@test "one run's refresh reaches another that is still going" {
	share_folder
	vendor_agent waiter <<<"touch '$SHARED/up'; until grep -q new \$login; do sleep 0.02; done"
	vendor_agent refresher <<<"echo '$NEW' >\$login"
	in_background spawn_writer --runtime waiter --timeout 20
	wait_until test -e "$SHARED/up"

	run -0 dacli spawn --task 1 --runtime refresher

	await_background
}

@test "a run's refresh does not undo the user's logout" {
	refresh_and_wait
	rm "$LOGIN"

	echo >"$SHARED/refresh"
	echo >"$SHARED/finish"
	await_background

	[[ ! -e $LOGIN ]]
}

@test "runs take turns when the login of one of opencode's providers has expired" {
	share_folder
	mkfifo "$SHARED/refresh"
	login=.local/share/opencode/auth.json
	mkdir -p ~/"${login%/*}"
	echo '{"key": {"key": "k"}, "lasting": {"expires": 0}, "due": {"refresh": "old", "expires": 1000},
		"valid": {"expires": 9000000000000}}' >~/$login
	script_agent first --harness opencode <<-EOF
		touch '$SHARED/up'; cat '$SHARED/refresh'
		sed -i 's/old/new/; s/1000/8000000000000/' ~/$login
	EOF
	script_agent second --harness opencode <<<"grep -q new ~/$login"
	in_background spawn_writer --runtime first
	wait_until test -e "$SHARED/up"

	dacli spawn --task 1 --runtime second 2> >(
		grep -q "waiting for another run"
		echo >"$SHARED/refresh"
		cat >/dev/null
	)

	await_background
	assert_equal "$(jq -r .due.refresh ~/$login)" new
}
