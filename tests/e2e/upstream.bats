# What keeps a loop's trunk from following origin. loop.bats has the case in which it does.
load ../support/common
load ../support/engine

setup() {
	common_setup
	new_workspace
	git clone -q . ../theirs
	git remote add origin ../theirs
	git fetch -q
	(cd ../theirs && commit_file answer.txt theirs)
}

@test "uncommitted work, a diverged trunk and a remote that wants a password cost only a warning" {
	echo mine >answer.txt
	run -0 dacli loop
	assert_contains "$output" "trunk does not follow origin: main cannot follow"
	assert_equal "$(<answer.txt) $(git show main:answer.txt)" "mine 41"

	git commit -qam Mine
	run -0 dacli loop
	assert_contains "$output" "main has diverged from origin"
	assert_equal "$(git log -1 --format=%s)" Mine

	stand_in ssh <<<'read -r password </dev/tty || { echo "no terminal" >&2; exit 255; }'
	git remote set-url origin forge.invalid:theirs
	run -0 script -qec "dacli loop" /dev/null </dev/null
	assert_contains "$output" "no terminal"
}

@test "a link that origin adds to the workspace keeps trunk from following until there is consent" {
	(cd ../theirs && mkdir -p fixture/.dacli/runs && touch fixture/.dacli/runs/x &&
		git add -f fixture && git commit -qm Fixture)
	run -0 dacli loop
	assert_contains "$output" "main has followed origin"

	(cd ../theirs && mkdir -p .dacli/prompts && ln -s ~/secret .dacli/prompts/git_workflow.md &&
		git add -f .dacli && git commit -qm Link)
	run -0 dacli loop
	assert_contains "$output" "on the remote, .dacli/prompts/git_workflow.md is a link"
	[[ ! -L .dacli/prompts/git_workflow.md ]]

	git config dacli.trusted true
	run -0 dacli loop
	assert_contains "$output" "main has followed origin"
}
