load ../support/common
load ../support/agents
load ../support/vendors

setup() {
	use_vendor codex
}

teardown() {
	stop_model
}

@test "apply_patch is also a command in Codex's shell" {
	printf '*** Begin Patch\n*** Update File: answer.txt\n@@\n-41\n+42\n*** End Patch\n' >fix.patch
	commit_all "Add the patch"
	model shell 'cat fix.patch | apply_patch'

	run -0 dacli work "Fix the answer" --verify ./check.sh --max-turns 1

	assert_equal "$(git show main:answer.txt)" 42
}
