# For the tests that run the examples in the docs. Load it after common and workspace.

docs() {
	python3 -B "${BASH_SOURCE[0]%/*}/docs.py" "$@"
}

# A repository whose runtimes are one script, which writes, reviews or votes as its brief asks.
# The examples are in $BLOCKS.
prepare_repository() {
	BLOCKS=$BATS_TEST_TMPDIR/blocks
	mkdir "$BLOCKS"
	docs scripts "$BLOCKS"
	new_repo pager
	mkdir src
	echo 'int page;' >src/pager.c
	echo TODO >"my docs"
	printf 'test:\n\ttest -s src/pager.c\n' >Makefile
	commit_all "Add a pager"
	echo .dacli/ >>.git/info/exclude
	dacli init --gitignore-workspace=false
	for name in claude-code codex gemini; do
		script_agent "$name" --usage-format stream-json <"${BASH_SOURCE[0]%/*}/docs_agent.sh"
	done
	dacli config default_runtime claude-code
}

# run_block FILE: it succeeds here, and prints what the page shows.
run_block() {
	local printed shown=$BLOCKS/.${1##*/}

	printed=$(bash -eo pipefail "$1" 2>&1 </dev/null) || fail "${1##*/} failed" "$printed" || return
	[[ -s $shown ]] || return 0
	docs compare "$shown" <<<"$printed" || fail "${1##*/} printed" "$printed"
}

# run_in_copies FILE...: runs each in a copy of the repository, after the function scene_SCENE.
run_in_copies() {
	local block scene n=0

	for block; do
		scene=${block##*:}
		(
			BATS_TEST_TMPDIR=$BATS_TEST_TMPDIR/$n
			common_setup
			cp -a "$REPO" .
			cd "${REPO##*/}" || exit
			[[ -z $scene ]] || "scene_$scene" >/dev/null
			run_block "$block"
		)
		n=$((n + 1))
	done
}
