# bats file_tags=sweep
load ../support/common
load ../support/workspace
load ../support/examples

setup() {
	common_setup
	new_workspace
}

# All that an undo must restore. Events count as queries see them, and identities unless retired.
# Left out: tombstones, which keep numbers taken, what a run leaves on record or on its branch, and
# the loop's counts.
state() {
	find . \( -name .git -o -path './.dacli/worktrees/_*' -o -name removed -o -regex \
		'./.dacli/\(build\|journal\|events\|agents\|runs\|loop\)' \) -prune -o ! -type d \
		-printf '%p %m %l\n' -type f -exec sha256sum {} + | sort
	grep -rL '^\(retired: true\|task:\)' .dacli/agents 2>/dev/null | sort || true
	grep -r '' .dacli/runs --include='*-transfer.txt' --include='handoff*' 2>/dev/null || true
	git rev-parse main
	dacli events tail --limit 999 2>/dev/null | grep -vE ' (retraction|reinstatement|exit|run) ' | tr -s ' '
	dacli events pending 2>/dev/null || true
}

same_state() {
	local now

	now=$(state)
	[[ $now == "$1" ]] || fail "$path: the state differs after $2" "$(diff <(echo "$1") - <<<"$now")"
}

latest() {
	local op

	read -r op _ <<<"$(dacli history --limit 1)"
	echo "${op:-0}"
}

# undo_last COUNT: the newest first. So twice over, it brings all of them back in their order.
undo_last() {
	local last op

	last=$(latest)
	for ((op = last; op > last - $1; op--)); do
		dacli undo "$op" >/dev/null
	done
}

# round_trip CALL BEFORE: runs it, undoes it, undoes the undo, and undoes it for good.
round_trip() {
	local after first count output

	first=$(latest)
	output=$(eval "dacli $1" 2>&1) || true
	count=$(($(latest) - first))
	((count)) || fail "\`$1\` recorded nothing; give it an example that acts: $output" || return
	after=$(state)
	undo_last "$count"
	same_state "$2" undo
	undo_last "$count"
	same_state "$after" "undoing the undo"
	undo_last "$count"
}

# The calls that act, where the example only looks or is refused.
own_calls() {
	git init -q ../skills
	cp -r ~/.claude/skills/imported ../skills
	git -C ../skills add .
	git -C ../skills commit -qm Skill
	put projects/core/tasks/done/881-quoted.md "id: t-881" "origin: external:web" <<<"# Quoted"
	dacli task add Twice
	cp "$(find .dacli -name '*-twice.md')" .dacli/projects/core/tasks/blocked/
	git config --global "url.$BATS_TEST_TMPDIR/skills.insteadOf" https://github.com/acme/skills.git
	OWN_CALL+=(["taint clear"]="taint clear 881 --reason Read")
	OWN_CALL+=([doctor]="doctor --fix" ["task check"]="task check 1 --n 1 --verify true")
	for path in aggregate decompose "acceptance migrate"; do
		OWN_CALL["task $path"]+=" --apply \$(json .plan ${OWN_CALL["task $path"]} --dry-run)"
	done
	for path in cleanup "branches prune" reconcile "events reconcile"; do
		OWN_CALL["$path"]+=" --apply-safe \$(json .plan ${OWN_CALL[$path]} --dry-run)"
	done
}

# sweep CONDITION: of the undoable commands, those that a jq condition selects.
sweep() {
	prepare_all_examples
	own_calls
	mapfile -t calls < <(calls_of ".effect and (.irreversible | not) and .path != \"undo\" and .path != \"init\" and ($1)")
	((${#calls[@]} >= 20))
	before=$(state)

	for call in "${calls[@]}"; do
		path=${call%%$'\t'*}
		round_trip "${OWN_CALL[$path]-${call#*$'\t'}}" "$before"
	done
}

@test "the commands that make a workspace can be undone, and so can their undo" {
	new_repo fresh
	for path in init adopt "new Pager --goal 'Shows one page of a text at a time' --stack python"; do
		round_trip "$path" "$(state)"
	done
}

@test "every undoable command before 'ru' can be undone, and so can its undo" {
	sweep '.path < "ru"'
}

@test "every undoable command from 'ru' on can be undone, and so can its undo" {
	sweep '.path >= "ru"'
}
