load ../support/common
load ../support/workspace

setup() {
	common_setup
}

# Leaves the clones ours and theirs, which track a workspace with one task, and enters theirs.
two_clones() {
	new_repo ours
	dacli init --gitignore-workspace=false
	dacli project add Core
	dacli task add Base
	commit_all Workspace
	git clone -q . ../theirs
	cd ../theirs || return
}

# refer NAME: a task, a note and a pending event that name task 002 by its number alone.
refer() {
	put_task "$1" "depends_on: [002:SS]" "parent: [[2]]" "blocked_by: [[core/002]]" <<<"# $1"
	put "projects/core/notes/refs/$1.md" "id: r-$1" "about: [[002]]" <<<"# $1"
	put "events/2020/01/01/E$1-a-x-comment.md" "id: E$1" "event_kind: comment" "created_by: a-x" \
		"about: [[002]]" <<<"from $1"
}

# Each clone files task 002 and refers to it. Theirs is the younger.
diverge() {
	cd ../ours || return
	OLDER=$(json .id task add "$1")
	refer 010-ours
	commit_all Ours
	cd ../theirs || return
	YOUNGER=$(json .id task add "$2")
	refer 020-theirs
	commit_all Theirs
}

assert_references_hold() {
	local name id

	for name in "010-ours $OLDER" "020-theirs $YOUNGER"; do
		read -r name id <<<"$name"
		prints "$id:SS" task_field "$name" "depends_on[]"
		prints 2 grep -cF "[[$id]]" ".dacli/projects/core/tasks/open/$name.md"
		prints 1 grep -cF "[[$id]]" ".dacli/projects/core/notes/refs/$name.md"
		prints "$id" json ".[] | select(.id == \"E$name\") | .about" events tail
	done
	prints "$OLDER" task_field 2 id
	prints "$YOUNGER" task_field 21 id
	prints "no problems found" dacli doctor
}

@test "two clones each add task 002, then merge: both survive with their edges, and one command renumbers" {
	two_clones
	diverge "Parse dates" "Print receipts"
	git branch dacli/002-print-receipts
	git pull -q --no-rebase --no-edit
	assert_contains "$(dacli doctor)" "collided-seq: "

	before=$(tree_digest)
	exits 0 "would remove .dacli/projects/core/tasks/open/002-print-receipts.md" \
		dacli doctor --fix --dry-run
	assert_equal "$(tree_digest)" "$before"

	run -0 dacli doctor --fix
	assert_contains "$output" "renumbered: core/002-print-receipts to core/021-print-receipts"
	assert_references_hold
	prints dacli/021-print-receipts git branch --list "dacli/*" --format "%(refname:short)"
	prints "" git diff --name-only -- .dacli/events

	rm -r .dacli/build
	prints "2 applied, 0 left" dacli sync
	assert_contains "$(dacli task show 21)" "a-x: from 020-theirs"
	assert_lacks "$(dacli task show 2)" "from 020-theirs"
	prints "no problems found" dacli doctor --fix
}

@test "two clones each add task 002, then rebase: the references still hold" {
	two_clones
	diverge "Parse dates" "Print receipts"
	git pull -q --rebase
	dacli doctor --fix
	assert_references_hold
}

@test "two clones each add task 002 with the same title: the merge conflict becomes two tasks" {
	two_clones
	diverge "Parse dates" "Parse dates"
	git branch dacli/002-parse-dates
	mkdir -p .dacli/runs/01MBBKKFAAXQ7QC0JWWNBRRNCJ
	echo "task: $YOUNGER" >.dacli/runs/01MBBKKFAAXQ7QC0JWWNBRRNCJ/invocation.txt
	run -1 git -c merge.conflictStyle=diff3 pull -q --no-rebase --no-edit

	run -0 dacli doctor --fix
	assert_contains "$output" "renamed: branch dacli/002-parse-dates to dacli/021-parse-dates"
	commit_all Merge
	assert_references_hold
}

@test "a branch that either of two namesakes could own is left, with the command to move it" {
	two_clones
	diverge "Parse dates" "Parse dates"
	git branch dacli/002-parse-dates
	run -1 git pull -q --no-rebase --no-edit
	run -0 dacli doctor --fix
	assert_contains "$output" "git branch -m dacli/002-parse-dates dacli/021-parse-dates"
	git rev-parse --verify dacli/002-parse-dates
}

@test "renumbering takes no branch from a namesake in another project, and strands none" {
	new_workspace
	put_task 001-first <<<"# First"
	put_task 001-same <<<"# Same"
	dacli project add Web
	put projects/web/tasks/open/001-same.md "id: t-3" <<<"# Same"
	put projects/web/tasks/open/002-same.md "id: t-4" <<<"# Same"
	git branch dacli/001-same
	mkdir -p .dacli/runs/01MBBKKFAAXQ7QC0JWWNBRRNCJ
	echo "task: t-3" >.dacli/runs/01MBBKKFAAXQ7QC0JWWNBRRNCJ/invocation.txt
	run -0 dacli doctor --fix
	assert_contains "$output" "core/001-same to core/003-same"
	prints dacli/001-same git branch --list --format='%(refname:short)' 'dacli/*'

	dacli undo
	git branch dacli/web/001-same
	run -0 dacli doctor --fix
	assert_contains "$output" "branch dacli/web/001-same to dacli/001-same"
	prints $'dacli/001-same\ndacli/003-same' git branch --list --format='%(refname:short)' 'dacli/*'
}

@test "a branch in the way stops the repair before it changes anything" {
	two_clones
	diverge "Parse dates" "Print receipts"
	git branch dacli/002-print-receipts
	git branch dacli/021-print-receipts "$(git commit-tree -m Other "HEAD^{tree}")"
	git pull -q --no-rebase --no-edit
	exits 1 "is in the way" dacli doctor --fix
	prints "" git status --porcelain
}

# record BRANCH [PATH]...: commits .dacli and those paths as the whole tree of a branch.
record() {
	local tree

	tree=$(
		export GIT_INDEX_FILE=$BATS_TEST_TMPDIR/index
		git add -f .dacli "${@:2}" && git write-tree
	)
	git branch "$1" "$(git commit-tree -m Record "$tree")"
}

fresh_clone() {
	git clone -q "$REPO" "$BATS_TEST_TMPDIR/fresh"
	cd "$BATS_TEST_TMPDIR/fresh" || return
}

@test "a fresh clone of a repository with a record branch: one command restores the workspace" {
	new_workspace
	dacli task add Kept
	mkdir -p .dacli/skills/s
	printf 'a\0b' >.dacli/skills/s/tool
	chmod +x .dacli/skills/s/tool
	record dacli-record
	fresh_clone

	before=$(tree_digest)
	exits 0 "would write .dacli/config.yml" dacli init --dry-run
	exits 2 "has its own name" dacli init --name other
	assert_equal "$(tree_digest)" "$before"
	prints "workspace repo restored from origin/dacli-record at $PWD/.dacli" dacli init
	diff -r -x build -x journal -x runs .dacli "$REPO/.dacli"
	[[ -x .dacli/skills/s/tool ]]
	prints "" git status --porcelain
	prints 2 json .seq task add Next
	exits 1 "already a workspace" dacli init
	dacli executor add lab --arg env
	exits 3 "git config dacli.trusted true" dacli executor check lab
}

@test "only regular files of the workspace proper are restored" {
	new_workspace
	mkdir -p .dacli/{runs/r,worktrees/w,.dacli}
	touch .dacli/{.dacli/config.yml,runs/r/x,worktrees/w/x,journal/x} stray
	ln -s ../answer.txt .dacli/link
	record elsewhere stray
	fresh_clone

	exits 0 "not restored from origin/elsewhere" dacli init --record-branch elsewhere
	for path in stray .dacli/{link,.dacli,runs/r,worktrees,journal/x}; do
		[[ ! -e $path ]] || fail "$path was restored"
	done
	prints core json '.[].slug' project list
}

@test "restoring neither replaces a file nor follows a link" {
	new_workspace
	record dacli-record
	fresh_clone
	mkdir -p .dacli/agents ../outside
	echo mine >.dacli/agents/a-root.md
	exits 3 "move it away" dacli init
	rm .dacli/agents/a-root.md
	ln -s ../../outside .dacli/projects
	exits 3 "is a link" dacli init
	prints "" ls ../outside
}

@test "work does not start a second workspace in such a clone, unless init is told to" {
	new_workspace
	record dacli-record
	fresh_clone
	mkdir ../bin
	ln -s "$(type -P true)" ../bin/codex
	PATH=$PATH:$BATS_TEST_TMPDIR/bin exits 3 'run `dacli init` to restore it' \
		dacli work Anything --runtime codex
	[[ ! -e .dacli ]]
	prints "workspace fresh created at $PWD/.dacli" dacli init --restore=false
}

@test "a link that git brings into the workspace is followed only with consent" {
	two_clones
	echo "My secret" >../secret
	dacli task list
	dacli task list # which records that there is no link
	(cd ../ours && mkdir .dacli/prompts && ln -s "$PWD/../secret" .dacli/prompts/git_workflow.md &&
		commit_all Link)
	git pull -q

	exits 3 ".dacli/prompts/git_workflow.md is a link" dacli prompt show git_workflow
	exits 3 "git config dacli.trusted true" dacli task list

	git config dacli.trusted true
	prints "My secret" dacli prompt show git_workflow
	git config --unset dacli.trusted
	exits 3 "is a link" dacli prompt show git_workflow

	git clone -q --bare . ../bare
	git -C ../bare worktree add -q ../linked main
	cd ../linked
	exits 3 "is a link" dacli prompt show git_workflow
}

@test "a journal, a run's record or a submodule that git brings is heeded only with consent" {
	two_clones
	for path in runs/r/proc.txt Build/x worktrees/_1/x; do
		git update-index --add --cacheinfo "100644,$(git rev-parse HEAD:answer.txt),.dacli/$path"
		exits 3 ".dacli/$path is in git" dacli task list
		git reset -q
	done
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),.dacli/skills"
	exits 3 ".dacli/skills is a submodule" dacli task list
	git reset -q

	# Rolled back, this makes a link that git does not track.
	(cd ../ours && printf '7\nlink.md12 40960\n../../secret-\n' >.dacli/journal/pending &&
		git add -f .dacli/journal/pending && git commit -qm Journal)
	git pull -q
	exits 3 ".dacli/journal/pending is in git" dacli task list
	[[ ! -L .dacli/link.md ]]

	git config dacli.trusted true
	dacli task list
	[[ -L .dacli/link.md ]]
}
