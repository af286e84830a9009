# Numbered high, so that the other examples keep their tasks.
prepare_task_examples() {
	local tasks=projects/core/tasks

	put "$tasks/blocked/801-held-up.md" "id: t-801" "owner: a-gone" <<<"# Held up"
	put_task 802-milestone <<<"# Milestone"
	put_task 803-part "parent: [[t-802-milestone]]" <<<"# Part"
	put_task 804-large "estimate: {optimistic: 9, probable: 9, pessimistic: 9}" \
		<<<$'# Large\n## Acceptance\n- [ ] a.c reads\n- [ ] b.c writes'
}

prepare_task_examples
# shellcheck disable=SC2034
OWN_CALL+=(["task unblock"]="task unblock 801" ["task reopen"]="task reopen 801 --reason Again"
	["task takeover"]="task takeover 801 --force --reason Gone" ["task rm"]="task rm 803"
	["task aggregate"]="task aggregate 802" ["task decompose"]="task decompose 804"
	["project rm"]="project rm core --force")
