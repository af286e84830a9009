load ../support/common

setup() {
	common_setup
	PROJECT=$BATS_TEST_DIRNAME/../..
}

@test "the command reference is what scripts/reference generates" {
	"$PROJECT/scripts/reference" - >generated.md

	diff "$PROJECT/docs/commands.md" generated.md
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
