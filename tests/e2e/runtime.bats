load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

@test "each preset is added, listed and removed" {
	for preset in claude-code claude-code-rw codex codex-rw; do
		exits 0 "cannot run yet" dacli runtime add "my-$preset" --preset "$preset"
	done
	prints "runtime script added" dacli runtime add script --preset generic-exec --binary ./check.sh

	prints "my-claude-code ro claude false
my-claude-code-rw rw claude false
my-codex ro codex false
my-codex-rw rw codex false
script rw $REPO/check.sh true" json '.[] | "\(.name) \(.max_grant) \(.binary) \(.installed)"' runtime list
	prints "runtime script removed" dacli runtime rm script
	exits 4 "no runtime" dacli runtime rm script
}

@test "list flags replace the preset's, and take values that look like flags" {
	dacli runtime add x --preset codex --mode arg --flag -p --arg --help --arg "a,b" --arg "" \
		--sandbox-ro-arg --ro --env LANG --env TZ --model-flag -m

	prints 'invoke_mode: arg
invoke_args: "[--help, \"a,b\", \"\"]"
model_flag: -m
invoke_flag: -p
sandbox_ro_args: "[--ro]"
env_passthrough: "[LANG, TZ]"' grep -E '^(invoke|model|sandbox|env)_' .dacli/runtimes/x.md
}

@test "runtime add refuses credentials, taken names and bad values" {
	dacli runtime add x --binary sh
	before=$(tree_digest)
	for name in ANTHROPIC_API_KEY AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY ANTHROPIC_BASE_URL \
		ANTHROPIC_BEDROCK_BASE_URL; do
		exits 3 credential dacli runtime add y --binary sh --env "$name"
	done
	run -2 dacli runtime add y --binary sh --env KEY=hunter2
	assert_lacks "$output" hunter2
	exits 1 "already exists" dacli runtime add x --binary sh
	exits 2 "--binary" dacli runtime add y
	exits 2 "choose from claude-code" dacli runtime add y --preset nosuch
	exits 2 "cannot be a file name" dacli runtime add ../y --binary sh
	exits 2 "must be one of stdin" dacli runtime add y --binary sh --mode pipe
	exits 4 "no runtime" dacli runtime rm ../agents/a-root
	assert_equal "$(tree_digest)" "$before"
}

@test "of several runtimes, the only one that is installed needs no naming" {
	dacli task add Look --accept Seen
	dacli runtime add absent --binary no-such-program
	dacli runtime add present --binary sh
	prints present json .plan.runtime spawn --task 1 --dry-run

	dacli runtime add second --binary sh
	exits 2 "give --runtime" dacli spawn --task 1 --dry-run
}

@test "a runtime in use cannot be removed" {
	dacli runtime add x --binary sh
	dacli config default_runtime x
	exits 3 "default runtime" dacli runtime rm x
	dacli config default_runtime --unset
	put roles/fixer.md "runtime: x" </dev/null
	exits 3 "role fixer uses" dacli runtime rm x
}
