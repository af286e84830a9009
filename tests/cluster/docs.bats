# The examples in the docs whose scene is "cluster".
load ../support/common
load ../support/workspace
load ../support/cluster
load ../support/docs

scene_cluster() {
	node_agent claude-code-rw <"$BATS_TEST_DIRNAME/../support/docs_agent.sh"
	dacli config default_runtime claude-code-rw
}

@test "the examples that use a cluster succeed, and land their task" {
	common_setup
	prepare_repository
	dacli project add Core --verify 'make test'
	dacli task add "Wrap long rows" --accept "They wrap"

	run_in_copies "$BLOCKS"/*:cluster

	for copy in ../[0-9]*/pager; do
		assert_contains "$(git -C "$copy" log -1)" Dacli-Task
	done
	wait_until no_jobs
}
