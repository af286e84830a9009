# For tests that launch agents and look at what they could do.

# In a repository: a workspace whose task 1 has one prose criterion.
init_with_task() {
	echo .dacli/ >>.git/info/exclude
	dacli init >/dev/null
	dacli project add Core >/dev/null
	dacli task add "Fix the answer" --accept "The answer is right" >/dev/null
}

agents_setup() {
	common_setup
	new_repo "$@"
	init_with_task
}

spawn_writer() {
	dacli spawn --task 1 --grant rw --claim . "$@"
}

# What the newest run printed.
transcript() {
	dacli logs "$(last_run)"
}

run_field() {
	dacli runs list --json | jq -r ".[0].$1"
}

# Makes $SHARED, a folder that the test and its writers both see.
share_folder() {
	SHARED=$BATS_TEST_TMPDIR/shared
	mkdir "$SHARED"
	dacli config sandbox_write "$SHARED" >/dev/null
}

no_sandbox() {
	hide_bwrap
	export DACLI_LANDLOCK_ABI=0
}

# in_background COMMAND...: sets $BACKGROUND, which end_background ends if the test did not.
in_background() {
	: >"$BATS_TEST_TMPDIR/background.log" # now, or a wait could find the last command's words
	"$@" >"$BATS_TEST_TMPDIR/background.log" 2>&1 3>&- &
	BACKGROUND=$!
}

# Returns its exit code.
await_background() {
	local pid=$BACKGROUND

	BACKGROUND=
	wait "$pid"
}

end_background() {
	[[ -z ${BACKGROUND-} ]] || { kill -9 "$BACKGROUND" && await_background 2>/dev/null; } || true
}
