# A done task that has left a landed branch, a ref, a temporary file and a settled event behind.
prepare_cleanup_examples() {
	local run=01J00000000000000000000891

	put projects/core/tasks/done/891-landed.md "id: t-891" <<<"# Landed"
	git branch dacli/891-landed
	git update-ref "refs/dacli/runs/$run" main
	mkdir -p ".dacli/runs/$run"
	printf 'task: t-891\nruntime: bot\n' >".dacli/runs/$run/invocation.txt"
	echo "outcome: ok" >".dacli/runs/$run/outcome.md"
	echo scratch >".dacli/runs/$run/left.tmp"
	put events/2024/06/06/01J00000000000000000000893-a-root-commit.md "id: 01J00000000000000000000893" \
		"event_kind: commit" "about: t-891" "applied: true" </dev/null
	# shellcheck disable=SC2034
	OWN_CALL+=([cleanup]="cleanup --project core" ["branches prune"]="branches prune --project core"
		[reconcile]="reconcile --project core"
		["events reconcile"]="events reconcile --project core --archive-class complete-journal")
}

prepare_cleanup_examples
