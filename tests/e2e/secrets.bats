load ../support/common
load ../support/agents
load ../support/workspace
load ../support/secrets

SECRETS="$ANY_TOKEN|made-up-"

setup() {
	agents_setup
	mkdir ~/.claude
	echo '{"claudeAiOauth": {"accessToken": "made-up-access-1", "email": "me1@example.com"}}' \
		>~/.claude/.credentials.json
}

teardown() {
	end_background
}

# vendor_agent NAME <BODY: a script with Claude Code's login at $login, and its token in $key.
vendor_agent() {
	{
		echo 'login=~/.claude/.credentials.json; key=$(jq -r .claudeAiOauth.accessToken $login)'
		cat
	} | script_agent "$1" --harness claude
}

@test "what an agent prints or files has no token, login, key or proxy password" {
	echo '{"model": "small-model-1", "env": {"ANTHROPIC_API_KEY": "made-up-key-2"}}' >~/.claude/settings.json
	vendor_agent leaker <<-'EOF'
		cat $login ~/.claude/settings.json; echo "$HTTPS_PROXY"
		printf %.24s "$DACLI_AGENT"; echo noise >&2; echo "$DACLI_AGENT" | cut -c25-
		sed -i s/access-1/refreshed-4/ $login
		dacli note add finding "Key $key $DACLI_AGENT" --body "$(cat $login)"
		cat $login
		dacli run --cmd "echo $key" || echo "refused: $?"
		echo "I need $DACLI_AGENT and $key" >~/blocked.txt
		echo "$key"; exit 1
	EOF

	HTTPS_PROXY=http://me:made-up-pass-3@127.0.0.1:9 run spawn_writer

	assert_lacks "$output" made-up-
	assert_nowhere "$SECRETS"
	assert_contains "$(run_field reason)" "status 1: [redacted]"
	assert_equal "$(run_field blocker)" "I need [redacted] and [redacted]"
	run -0 transcript
	for kept in me1@example.com small-model-1 'me:[redacted]@127.0.0.1' $'[redacted]noise\n[redacted]' "refused: 3"; do
		assert_contains "$output" "$kept"
	done
	grep -rq 'Key \[redacted\] \[redacted\]' .dacli/projects
	grep -q made-up-refreshed-4 ~/.claude/.credentials.json
}

@test "what a probe prints has no login or proxy password" {
	script_agent teller --harness claude --behavioral-preflight codex-exec-json-v2 <<-'EOF'
		echo "1.0 $HTTPS_PROXY $(cat ~/.claude/.credentials.json 2>/dev/null)"
	EOF
	export HTTPS_PROXY=http://me:made-up-pass-3@127.0.0.1:9

	run dacli runtime doctor --runtime teller

	assert_contains "$output" '"accessToken": "[redacted]"'
	assert_lacks "$output" made-up-
	assert_nowhere "$SECRETS"
}

@test "a token that is pasted outside any run is redacted, by its shape or its hash" {
	token=$(dacli agent spawn --grant rw)
	old=$(new_agent a-old ro)
	other=$(sha256sum <<<other | cut -c1-48)

	exits 0 "was redacted" dacli note add finding "Use $token" --body "or $old, not $other"
	exits 0 "" dacli task add "Try $token"
	run dacli task check 2 --all --verify "echo $token"
	assert_contains "$output" "holds a secret"

	assert_nowhere "$ANY_TOKEN|$old"
	grep -rq "or \[redacted\], not $other" .dacli/projects
}

@test "a snapshot with a secret is saved without it and sent back, and git never stores it" {
	echo ignored >>.git/info/exclude
	vendor_agent leaker <<-'EOF'
		echo 42 >answer.txt
		echo "$key" >ignored
		grep -q "a token or a login" && exit
		{ head -c 3000000 /dev/zero; printf %s "$key"; } >large.bin
		printf 'keep\n%s\n' "$DACLI_AGENT" >tool; chmod +x tool
		mkdir "in-$key"; echo keep >"in-$key/file"
		ln -s "to-$key" link
		git add -A; git commit -qm "$key"
	EOF

	HTTPS_PROXY=http://me:made-up-pass-3@127.0.0.1:9 \
		run -0 dacli work 1 --verify 'echo "$HTTPS_PROXY"; ./check.sh' --max-turns 2

	assert_lacks "$output" made-up-
	assert_nowhere "$SECRETS"
	assert_equal "$(git diff --name-only main~ main)" answer.txt
	saved=$(dacli runs list --json | jq -r '.[-1].saved')
	assert_equal "$(git branch --contains "$saved")" ""
	assert_equal "$(git show "$saved:tool")" $'keep\n[redacted]'
	assert_equal "$(git cat-file -s "$saved:large.bin")" 3000010
	[[ $(git ls-tree -r "$saved") == *in-redacted-*/file*120000*link*100755*tool* ]]
}

@test "redacting follows no link out of the checkout" {
	mkdir docs "$BATS_TEST_TMPDIR/outside"
	echo tracked >docs/key
	git add docs
	git commit -qm Docs
	echo made-up-access-1 >"$BATS_TEST_TMPDIR/outside/key"
	vendor_agent linker <<<"rm -r docs; ln -s '$BATS_TEST_TMPDIR/outside' docs; echo \$key >leak"

	run spawn_writer

	assert_contains "$(run_field reason)" "a token or a login in leak"
	assert_equal "$(<"$BATS_TEST_TMPDIR/outside/key")" made-up-access-1
}

@test "a retired agent is shut out while it runs, and a killed supervisor leaves no secret in git" {
	share_folder
	mkfifo "$SHARED/go"
	vendor_agent waiter <<-EOF
		echo "\$key \$DACLI_AGENT" >leak; rm \$login
		dacli whoami && echo \$DACLI_AGENT >'$SHARED/token'
		cat '$SHARED/go'
		dacli note add finding Late 2>'$SHARED/late'; cat '$SHARED/go'
	EOF
	in_background dacli spawn --task 1 --grant rw --claim .
	wait_until test -s "$SHARED/token"

	dacli agent retire "$(run_field child)"
	: >"$SHARED/go"
	wait_until grep -qs "has been retired" "$SHARED/late"
	end_background
	exits 3 "not valid here" as_agent "$(<"$SHARED/token")" whoami
	script_agent idle <<<true
	dacli wait "$(last_run)" || true
	run -0 dacli spawn --task 1 --runtime idle

	assert_equal "$(git show "$(dacli runs list --json | jq -r '.[-1].saved'):leak")" "[redacted] [redacted]"
	assert_equal "$(git for-each-ref refs/heads/dacli)" ""
	assert_nowhere "$SECRETS"
}

@test "outward reach is named when a runtime is added or examined, and not at a launch" {
	exits 0 "have a shell and the network" dacli runtime add wide --preset codex
	exits 0 "own login can write to your repositories" dacli runtime add hub --preset copilot
	exits 0 "own login can change your Google Cloud" dacli runtime add cloud --preset gemini
	exits 0 "have curl and" dacli runtime add some --preset claude-code '--arg=--allowedTools=Read,Bash(curl:*)'
	run -0 dacli runtime add narrow --preset claude-code '--arg=--allowedTools=Read,Bash(dacli:*)'
	assert_lacks "$output" network
	script_agent shell --arg=--allowedTools=Bash <<<true

	run -0 dacli spawn --task 1 --runtime shell
	assert_lacks "$output" network
	run -0 dacli runtime doctor --runtime shell
	assert_contains "$output" "the sandbox hides your gh"
	mkdir -p ~/.config/gh
	dacli config sandbox_read ~/.config
	run -0 dacli preflight --runtime shell
	assert_contains "$output" "shows them ~/.config/gh"
}
