# bats file_tags=sweep
# Calls every declared command with hostile values: see tests/support/sweep.py.
load ../support/common
load ../support/workspace
load ../support/examples

setup() {
	common_setup
	new_workspace
	CANARY=$BATS_TEST_TMPDIR/canary
	ln -s "$CANARY" link
	commit_all "Link out of the repository"
	prepare_all_examples >/dev/null
	script_agent idle </dev/null
	dacli config default_runtime idle

	git init -q "$HOME/acme/skills.git"
	git config --global "url.$HOME/.insteadOf" https://github.com/
}

# sweep CALLER
sweep() {
	local path

	for path in "${!OWN_CALL[@]}"; do
		printf '%s\t%s\n' "$path" "${OWN_CALL[$path]}"
	done | python3 -B "$BATS_TEST_DIRNAME/../support/sweep.py" "$1" "$CANARY"
}

@test "no command lends a reader a read, a write, an execution or a push" {
	sweep ro
}

@test "no command lends a writer a read, a write, an execution or a push" {
	sweep rw
}

@test "no value from the operator leaves the workspace, or reaches git or gh as an option" {
	sweep operator
}
