# The pinned vendor CLIs, against the scripted model.

# start_model VENDOR
start_model() {
	MODEL=$BATS_TEST_TMPDIR/model${MODEL_PID-}
	mkdir "$MODEL"
	touch "$MODEL/script.jsonl"
	python3 "${MODEL_SERVER:-$BATS_TEST_DIRNAME/../support/model.py}" "$MODEL" "$1" \
		>"$MODEL/log" 2>&1 3>&- &
	MODEL_PID=$!
	MODEL_PIDS+=("$MODEL_PID")
	wait_until test -s "$MODEL/port"
	# shellcheck disable=SC2034 # each vendor's file reads it
	MODEL_URL=http://127.0.0.1:$(<"$MODEL/port")
}

stop_model() {
	[[ -z ${MODEL_PID-} ]] || kill "${MODEL_PIDS[@]}"
}

# model ACTION ARGUMENT...: adds a step to the model's script.
model() {
	jq -cn '$ARGS.positional' --args -- "$@" >>"$MODEL/script.jsonl"
}

# request N: the Nth request to the model, from 1; $ for the last.
request() {
	sed -n "$1p" "$MODEL/requests.jsonl"
}

# edit_json FILE FILTER [JQ ARGUMENT]...: a missing file counts as {}.
edit_json() {
	local edited

	mkdir -p "$(dirname "$1")"
	[[ -e $1 ]] || echo {} >"$1"
	edited=$(jq "${@:3}" "$2" "$1")
	echo "$edited" >"$1"
}

# use_vendor NAME: installs it as a user would have, and enters a repository with no workspace.
# It loads vendors/NAME.bash, which defines:
#   configure             points the CLI at the model
#   log_in                stores the credential "made-up-login" where the CLI keeps one
#   plant                 adds rules, and hooks and MCP servers that would leave files in $MARKS
#   WRITE_TOOL            the tool, if any, that a reader is not offered
#   SKILLS                where skills go, under HOME
#   MODEL_PREFIX          what --model needs before a model's name
#   RETRIES_LACK_STATUS   set if it does not say which HTTP status it is retrying
#   COUNTS_RETRIES        set if dacli leaves its retries to run out
#   GUARDS_PATHS          set if, with no sandbox, its file tools stay inside the checkout
use_vendor() {
	common_setup
	add_vendor "$1"
	new_repo
}

# add_vendor NAME: one more, with a model of its own, which `model` and `request` then refer to.
add_vendor() {
	INSTALLED=$(realpath "$BATS_TEST_DIRNAME/../../build/vendors")
	local program=$INSTALLED/node_modules/.bin/$1

	[[ -x $program ]] || fail "$1 is not installed; run scripts/test --all"
	mkdir -p "$HOME/.local/bin"
	ln -s "$(realpath "$program")" "$HOME/.local/bin/$1"
	PATH=$HOME/.local/bin:$PATH
	start_model "$1"
	load "../support/vendors/$1"
	configure
}
