# The pinned vendor CLIs, against the scripted model.

start_model() {
	MODEL=$BATS_TEST_TMPDIR/model
	mkdir "$MODEL"
	touch "$MODEL/script.jsonl"
	python3 "$BATS_TEST_DIRNAME/../support/model.py" "$MODEL" >"$MODEL/log" 2>&1 3>&- &
	MODEL_PID=$!
	wait_until test -s "$MODEL/port"
	MODEL_URL=http://127.0.0.1:$(<"$MODEL/port")
}

stop_model() {
	[[ -z ${MODEL_PID-} ]] || kill "$MODEL_PID"
}

# model ACTION ARGUMENT...: adds a step to the model's script.
model() {
	jq -cn '$ARGS.positional' --args -- "$@" >>"$MODEL/script.jsonl"
}

# request N: the Nth request to the model, from 1; $ for the last.
request() {
	sed -n "$1p" "$MODEL/requests.jsonl"
}

configure_claude() {
	mkdir "$HOME/.claude"
	jq -n --arg url "$MODEL_URL" '{apiKeyHelper: "echo made-up-key",
		env: {ANTHROPIC_BASE_URL: $url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"}}' \
		>"$HOME/.claude/settings.json"
}

configure_codex() {
	mkdir "$HOME/.codex"
	cat >"$HOME/.codex/config.toml" <<-EOF
		model_provider = "scripted"
		analytics.enabled = false
		[model_providers.scripted]
		name = "scripted"
		base_url = "$MODEL_URL/v1"
		wire_api = "responses"
	EOF
}

# use_vendor NAME: installs it as a user would have, and enters a repository with no workspace.
use_vendor() {
	local program=$BATS_TEST_DIRNAME/../../build/vendors/node_modules/.bin/$1

	[[ -x $program ]] || fail "$1 is not installed; run scripts/test --all"
	common_setup
	mkdir -p "$HOME/.local/bin"
	ln -s "$(realpath "$program")" "$HOME/.local/bin/$1"
	PATH=$HOME/.local/bin:$PATH
	start_model
	"configure_$1"
	new_repo
}
