# A task with an issue and a slice, a role with a scope, and a branch on GitHub to promote.
prepare_release_examples() {
	local tasks=projects/core/tasks/blocked issue

	issue=$(hub "add_issue(repo, 'Whole', '## Acceptance\n- [ ] It is whole')")
	put "$tasks/851-whole.md" "id: t-851" "slices: [t-852]" github: "  issue: $issue" \
		"  repo: acme/widgets" <<<"# Whole"
	put "$tasks/852-first-slice.md" "id: t-852" "parent: [[t-851]]" "slice_generation: 1" \
		"parent_generation: 0" "slice_pr: 99" <<<"# First slice"
	put roles/scoped.md "scope: [docs]" </dev/null
	git -C .git/origin.git fetch -q "$PWD" dacli/841-ready:next
}

prepare_release_examples
# shellcheck disable=SC2034
OWN_CALL+=(["slice add"]="slice add --task 851 --title Part --accept Works"
	[escalate]="escalate Licence --about 1" ["slice reconcile"]="slice reconcile --task 851"
	["task acceptance migrate"]="task acceptance migrate 851")
