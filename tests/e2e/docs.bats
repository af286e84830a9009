load ../support/common
load ../support/workspace

setup() {
	common_setup
	PROJECT=$BATS_TEST_DIRNAME/../..
}

docs() {
	python3 -B "$PROJECT/tests/support/docs.py" "$@"
}

# A repository whose runtimes are one script, which writes, reviews or votes as its brief asks.
prepare_repository() {
	new_repo
	mkdir src
	echo 'int page;' >src/pager.c
	echo TODO >"my docs"
	printf 'test:\n\ttest -s src/pager.c\n' >Makefile
	commit_all "Add a pager"
	echo .dacli/ >>.git/info/exclude
	dacli init --gitignore-workspace=false
	for name in claude-code codex gemini; do
		script_agent "$name" --usage-format stream-json <"$PROJECT/tests/support/docs_agent.sh"
	done
	dacli config default_runtime claude-code
}

prepare_backlog() {
	dacli project add Core --verify 'make test'
	for title in "Open the file" "Parse the header" "Scroll down" "Write a manual" "Count lines"; do
		dacli task add "$title" --accept "src/read.c reads pages" --accept "src/write.c writes pages" \
			--estimate 4,9,20
	done
	dacli task add "Wrap long rows" --depends-on 5
	dacli task add "Show the last page" --accept "It is shown" --accept "It has a footer"
	dacli note add finding "The pager skips a row" --about 7
	dacli role add senior --grant rw --summary "Takes what others cannot"
}

@test "the command reference and the trust table are what scripts/reference generates" {
	for page in commands trust; do
		"$PROJECT/scripts/reference" - "$page" >generated.md
		diff "$PROJECT/docs/$page.md" generated.md
	done
}

@test "a command that changes anything declares its effect, and says if undo cannot reach it" {
	mutating='.needs_rw or .gate or (.options | any(.name == "dry-run"))'

	prints '[]' json "map(select(($mutating) and (.effect | not)).path)" help
	assert_contains "$(dacli kill --help)" "It cannot be undone: "
	assert_contains "$(dacli run --help)" "It cannot be undone: "
	assert_contains "$(dacli work --help)" "does not take back the tokens spent"
	assert_lacks "$(dacli task rm --help)" undo
}

@test "the docs link to files and headings that exist, and quote commands and flags that do" {
	prints "" docs links
	prints "" docs names < <(dacli help --json)
}

# bats test_tags=sweep
@test "every call of dacli in a shell block, or quoted in the README, is well formed" {
	new_workspace
	docs calls >found
	(($(wc -l <found) > 100))

	# An unknown caller is refused after the command line is checked, and before anything is done.
	exits 2 "must be a whole number" as_agent nobody work --width many
	while IFS=$'\t' read -r place arguments; do
		status=0
		output=$(eval "as_agent nobody $arguments" 2>&1 </dev/null) || status=$?
		[[ $status == 0 || $output == *DACLI_AGENT* ]] || fail "$place: dacli $arguments" "$output"
	done <found
}

# bats test_tags=sweep
@test "every block of the docs that is marked to run succeeds" {
	mkdir blocks
	docs scripts blocks
	prepare_repository
	cp -a "$REPO" ../no-tasks
	prepare_backlog
	cd ..
	export EDITOR='sed -i s/page/pages/'

	# The README's blocks follow one another. Any other starts from the backlog.
	(cd no-tasks && bash -ex <(cat ../blocks/README.md:*))
	assert_equal "$(git -C no-tasks log --oneline --grep Dacli-Task | wc -l)" 3
	rm blocks/README.md:*
	for block in blocks/*; do
		cp -a "$REPO" "$block.d"
		output=$(cd "$block.d" && bash -ex "../../$block" 2>&1 </dev/null) || fail "$block" "$output"
	done
}
