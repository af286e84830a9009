# prepare.bash FOLDER: makes the templates there, and prints "NAME<tab>TEMPLATE<tab>ARGUMENTS" for
# each mutating command. A command with no case below gets the example from its declaration.
set -euo pipefail
FOLDER=$1
HUB_OWNER=$PPID
BATS_TEST_DIRNAME=$(dirname "$0")
exec 3>&1 5>&2 >"$FOLDER/log" 2>&1

# The support files are written for bats.
bats_require_minimum_version() { :; }
run() {
	local code=0

	"${@:2}" || code=$?
	[[ $1 == "-$code" ]]
}
trap '(($? == 0)) || sed "s/^/# /" "$FOLDER/log" >&5' EXIT

# shellcheck source=tests/support/common.bash
source "$BATS_TEST_DIRNAME/../support/common.bash"
# shellcheck source=tests/support/workspace.bash
source "$BATS_TEST_DIRNAME/../support/workspace.bash"
# shellcheck source=tests/support/examples.bash
source "$BATS_TEST_DIRNAME/../support/examples.bash"
# shellcheck source=tests/support/github.bash
source "$BATS_TEST_DIRNAME/../support/github.bash"

declare -A COVERED=()

# case_for NAME ARGUMENTS: the command runs in a copy of the current template.
case_for() {
	COVERED[$1]=yes
	printf '%s\t%s\t%s\n' "$1" "${BATS_TEST_TMPDIR##*/}" "$2" >&3
}

# The first word of its name chooses the judge; see sweep.py.
template() {
	BATS_TEST_TMPDIR=$FOLDER/$1
	common_setup
}

# The agent changes, adds and removes a file, and the operator has uncommitted work.
prepare_long() {
	template "$1"
	new_repo
	rm -r .git/hooks
	echo old | tee old.txt >mine.txt
	dacli init
	commit_all "Add files"
	echo edited >mine.txt
	dacli project add Core
	dacli config sandbox_env IDLE
	script_agent fixer <<-EOF
		[ -z "\$IDLE" ] || exit 0
		mkdir -p new; echo new >new/new.txt; rm -f old.txt; ${2-}
		echo 42 >answer.txt; echo finished
	EOF
}

prepare_long long-new
case_for work "work 'Fix the answer' --verify ./check.sh"

prepare_long long-task
dacli task add "Fix the answer" --verify ./check.sh
case_for supervise "supervise --task 1 --grant rw"
case_for spawn "spawn --task 1 --grant rw --claim ."

prepare_long long-loop
dacli task add "Fix the answer" --verify ./check.sh
case_for loop loop

prepare_long long-held "echo true >>check.sh"
run -3 dacli work "Fix the answer" --verify ./check.sh
case_for approve "approve 1"

prepare_long stepped-landed
dacli work "Fix the answer" --verify ./check.sh
rm -r .dacli/worktrees/_*
case_for "undo of a landing" "undo $(json '.[0].op' history)"

prepare_worktree() {
	template "worktree-$1"
	new_workspace repo
	rm -r .git/hooks
	echo .env >>.git/info/exclude
	dacli task add "Fix the answer"
	[[ $1 != none ]] || return 0
	tree=$(dacli worktree add --task 1)
	echo unsaved | tee "$tree/answer.txt" "$tree/draft.txt" >"$tree/.env"
}

prepare_worktree none
case_for "worktree add" "worktree add --task 1"
prepare_worktree edited
case_for "worktree remove" "worktree remove --task 1"
prepare_worktree removed
dacli worktree remove --task 1
case_for "undo of a removal" "undo $(json '.[0].op' history)"

prepare_long long-branch
dacli task add "Fix the answer" --verify ./check.sh
dacli spawn --task 1 --grant rw --claim .
case_for merge "merge --task 1"
case_for integrate "integrate --tasks 1"
case_for ship "ship --tasks 1"

# Its origin is in the template, and hub_world.py serves that.
prepare_hub() {
	prepare_long "$1"
	dacli task add "Fix the answer" --verify ./check.sh
	dacli spawn --task 1 --grant rw --claim .
	new_github
	dacli github link core
	rm -r "$HUB" "$ORIGIN/hooks"
	git remote set-url origin ../remotes/acme/widgets.git
}

prepare_hub hub-offered
case_for "pr land" "pr land --task 1"
prepare_hub hub-branch
git -C "$ORIGIN" branch -D dacli/001-fix-the-answer
case_for pr "pr --task 1"
case_for "github release" "github release core v1 --draft"
case_for report "report Broken --repo acme/widgets"

template stepped-commit
new_workspace repo
git switch -qc topic
echo 42 >answer.txt
case_for commit "commit 'Fix the answer'"

template long-panel
new_workspace repo
dacli task add "Fix the answer"
script_agent judge <<<'dacli note add finding "verdict: confirmed" --body "It holds"'
case_for verify "verify --task 1 --panel judge --claim Holds"
case_for "verify, two seats at once" "verify --task 1 --panel judge,judge --claim Holds"

# The server keeps what the first run filed, so a second issue would show as another number.
for verb in link push sync; do
	template "stepped-github-$verb"
	new_workspace repo
	rm -r .git/hooks
	dacli task add "Fix the answer"
	start_github
	hub "add_repo('acme/widgets'); add_issue(repo, 'Wrap long lines')"
	git remote add origin https://github.com/acme/widgets.git
	[[ $verb == link ]] || dacli github link
	case_for "github $verb" "github $verb"
done

template stepped-merge
new_workspace repo
put_task 001-first "created: 2020-01-01T00:00:00Z" <<<"# First"
put_task 001-second "created: 2021-01-01T00:00:00Z" <<<"# Second"
git switch -qc dacli/001-second
case_for doctor "doctor --fix"

template stepped-leftovers
new_workspace repo
rm -r .git/hooks
declare -A OWN_CALL=()
# shellcheck source=tests/support/examples/cleanup.bash
source "$BATS_TEST_DIRNAME/../support/examples/cleanup.bash"
put events/2024/06/06/01J00000000000000000000892-a-root-claim.md "id: 01J00000000000000000000892" \
	"event_kind: claim" "about: t-891" </dev/null
for path in "${!OWN_CALL[@]}"; do
	# shellcheck disable=SC2086
	case_for "$path" "${OWN_CALL[$path]} --apply-safe $(json .plan ${OWN_CALL[$path]} --dry-run)"
done

template stepped-empty
new_repo
rm -r .git/hooks
echo "# TODO: count from 1" >pager.py
echo "*.o" >.gitignore
commit_all "Add a pager"
case_for init "init --roster software"
case_for adopt "adopt --todos"
case_for new "new Pager --goal 'Show a long file one screen at a time' --stack rust"

template examples
new_workspace repo
rm -r .git/hooks
prepare_all_examples
rm -r .dacli/worktrees/_*
git init -q ../skills
cp -r ~/.claude/skills/imported ../skills
(cd ../skills && commit_all Skills)
git config --global "url.$BATS_TEST_TMPDIR/skills.insteadOf" https://github.com/acme/skills.git
put projects/core/tasks/done/881-quoted.md "id: t-881" "origin: external:web" <<<"# Quoted"
for kind in aggregate decompose "acceptance migrate"; do
	call=${OWN_CALL["task $kind"]}
	# shellcheck disable=SC2086
	case_for "task $kind" "$call --apply $(json .plan $call --dry-run)"
done
case_for "task check" "task check 1 --n 1 --verify true"
case_for "taint clear" "taint clear 881 --reason Read"
case_for "runs prune" "runs prune --keep $(($(json length runs list) - 1))"
dacli status

while IFS=$'\t' read -r path call; do
	[[ -n ${COVERED[$path]-} ]] || case_for "$path" "${OWN_CALL[$path]-$call}"
done < <(calls_of '.options | any(.name == "dry-run")')
