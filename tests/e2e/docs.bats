load ../support/common
load ../support/workspace

setup() {
	common_setup
	PROJECT=$BATS_TEST_DIRNAME/../..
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

@test "every link in the docs leads to a file" {
	local page target links=0

	for page in "$PROJECT"/*.md "$PROJECT"/docs/*.md; do
		while read -r target; do
			[[ -e ${page%/*}/$target ]] || fail "$page links to $target"
			links=$((links + 1))
		done < <(grep -oP '\]\(\K[^)#:]+(?=[)#])' "$page")
	done
	((links > 10))
}
