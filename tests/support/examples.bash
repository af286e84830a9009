# For tests that call every command. Load it after common and workspace.

# Prints "PATH<tab>ARGUMENTS" from the example of each command that a jq condition selects.
calls_of() {
	json ".[] | select($1) | [.path, (.example | ltrimstr(\"dacli \"))] | join(\"\t\")" help
}

# What the examples in the help refer to. The agent's change needs approval.
prepare_examples() {
	dacli task add "Fix the answer" --accept "It is 42"
	dacli task add "Write the manual" --accept "It exists"
	script_agent bot <<<'echo true >>check.sh'
}

# Each file in support/examples makes what its commands' examples need, and may replace an example
# through OWN_CALL[path].
prepare_all_examples() {
	local file

	# shellcheck disable=SC2034
	declare -gA OWN_CALL=()
	prepare_examples
	for file in "$BATS_TEST_DIRNAME"/../support/examples/*.bash; do
		# shellcheck source=/dev/null
		source "$file"
	done
}
