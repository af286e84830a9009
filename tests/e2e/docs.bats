load ../support/common
load ../support/workspace
load ../support/docs

setup() {
	common_setup
	PROJECT=$BATS_TEST_DIRNAME/../..
}

prepare_backlog() {
	dacli project add Core --verify 'make test'
	for title in "Open the file" "Parse the header" "Scroll down" "Write a manual" "Count lines"; do
		dacli task add "$title" --accept "src/read.c reads pages" --accept "src/write.c writes pages" \
			--estimate 4,9,20
	done
	dacli task add "Wrap long rows" --depends-on 5 --estimate 1,2,3 --priority must
	dacli task add "Show the last page" --accept "It is shown" --accept "It has a footer" \
		--estimate 1,2,3
	dacli note add finding "The pager skips a row" --about 7
	dacli role add senior --grant rw --summary "Takes what others cannot"
}

scene_vague() {
	dacli task add "Handle errors" --accept "A missing file exits 1"
}

scene_landed() {
	dacli work --task 7
}

# Its agent runs until it is told something.
scene_listening() {
	script_agent listener <<-'EOF'
		grep -q lexer || until dacli whoami 2>&1 | grep -q lexer; do sleep 0.05; done
	EOF
	dacli config default_runtime listener
}

scene_proposed() {
	script_agent proposer <<<"dacli shortcut add lint --command 'make lint' --effect read"
	dacli spawn --task 1 --runtime proposer --grant rw --claim src
}

scene_roles() {
	dacli role rm senior
	dacli role add builder --scope 'src/**'
	dacli role add writer --scope docs --escalate-to builder
}

scene_diverged() {
	git add -f .dacli/{config.yml,.gitignore,projects,agents}
	git commit -qm Workspace
	git clone -q . ../ours
	put_task 008-parse-dates "created: 2020-01-01T00:00:00Z" <<<"# Parse dates"
	git add -f .dacli/projects
	git commit -qm "Add a task"
	cd ../ours || return
	git config pull.rebase false
	dacli task add "Print receipts"
	put_task 009-email-receipts "depends_on: [008]" <<<"# Email receipts"
	git branch dacli/008-print-receipts
	commit_all "Add two tasks"
}

scene_cloned() {
	dacli ship --record-branch dacli-record
	git clone -q . ../clone
	cd ../clone || return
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
@test "every block of the docs that is marked to run succeeds, and prints what it shows" {
	prepare_repository
	export EDITOR='sed -i s/page/pages/'

	# The README's blocks follow one another. Any other starts from the backlog.
	cp -a "$REPO" ../no-tasks
	cd ../no-tasks
	printf 'test:\n\tgrep -qr more src\n' >Makefile
	commit_all "Test for more"
	script_agent claude-code-rw <"$PROJECT/tests/support/docs_agent.sh"
	dacli config default_runtime claude-code-rw
	for block in "$BLOCKS"/README.md:*; do
		run_block "$block"
		rm "$block"
	done
	assert_equal "$(git log --oneline --grep Dacli-Task | wc -l)" 3

	cd "$REPO"
	prepare_backlog
	rm "$BLOCKS"/*:{github,cluster}*
	run_in_copies "$BLOCKS"/*
}
