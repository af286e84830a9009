# With the real git-lfs, which must be in $GIT_BIN.
load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
}

@test "a large file lands as a pointer, and a push sends its content" {
	new_workspace
	git init -q --bare ../origin.git
	git remote add origin "file://$BATS_TEST_TMPDIR/origin.git"
	git config remote.origin.mirror true
	commit_file early.bin "from before LFS"
	git lfs install
	git lfs track '*.bin'
	git add .gitattributes
	git commit -qm "Keep large files apart"
	script_agent fixer <<<'echo 42 >answer.txt; echo large >data.bin'

	run -0 fix
	assert_contains "$(git show main:data.bin)" "oid sha256:"
	prints "from before LFS" git show main:early.bin
	dacli ship --push

	git clone -q -b main "$(git remote get-url origin)" ../copy
	prints large cat ../copy/data.bin
}
