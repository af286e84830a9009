load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_workspace
	commit_file .gitignore .env
	dacli task add "Fix the answer" --verify ./check.sh
	TREE=$(dacli worktree add --task 1)
}

@test "a worktree starts at trunk, resolves the shared workspace, and its work can land" {
	assert_equal "$TREE" "$REPO/.dacli/worktrees/core-001-fix-the-answer"
	prints true json .existed worktree add --task 1
	cd "$TREE"
	mkdir .dacli
	echo "format: 9" >.dacli/config.yml
	dacli note add finding Inside
	[[ -e $REPO/.dacli/projects/core/notes/findings/inside.md ]]
	exits 3 "leave it first" dacli worktree remove --task 1
	rm -r .dacli
	echo 42 >answer.txt
	prints '[["core/001","dacli/001-fix-the-answer",1]]' json 'map([.task, .branch, .dirty])' worktree list
	cd "$REPO"
	exits 3 "was edited since (answer.txt)" dacli undo 4

	git -C "$TREE" commit -qam Fix
	prints '[]' json . worktree prune
	dacli work --task 1
	echo secret >"$TREE/.env"
	prints 42 cat answer.txt
	prints "its task is done" json '.[].reason' worktree prune
	exits 4 "has no worktree" dacli worktree remove --task 1
	dacli undo
	prints secret cat "$TREE/.env"
}

@test "where work lands by pull request, a new branch starts at origin's trunk or not at all" {
	git clone -q . ../origin
	(cd ../origin && commit_file theirs.txt theirs)
	git remote add origin ../nowhere
	dacli project show core --landing-mode pr
	dacli task add "Write the manual"
	trunk=$(git rev-parse main)

	exits 3 "cannot fetch main from origin" dacli worktree add --task 2
	git remote set-url origin ../origin
	prints theirs cat "$(dacli worktree add --task 2)/theirs.txt"
	prints "$trunk" git rev-parse main
}

@test "removal saves every file, the ignored ones out of git, and undo restores them" {
	echo staged >"$TREE/answer.txt"
	git -C "$TREE" add answer.txt
	echo changed >"$TREE/answer.txt"
	echo secret >"$TREE/.env"
	chmod 600 "$TREE/.env"
	mkdir "$TREE/deep"
	ln -s ../.env "$TREE/deep/.env"
	mv "$TREE/check.sh" "$TREE/moved.sh"
	echo deps/ | tee .worktreeinclude >>.git/info/exclude
	mkdir deps "$TREE/deps"
	echo theirs >deps/edited
	echo edited >"$TREE/deps/edited"
	echo same | tee deps/same >"$TREE/deps/same"
	before=$(git -C "$TREE" status -sb --ignored)

	run -0 dacli worktree remove --task 1
	[[ ! -e $TREE ]]
	prints changed git show "$(grep -o 'refs/dacli/saved/[0-9A-Z]*' <<<"$output"):answer.txt"
	kept=$(sed -n 's/.*saved the ignored files of .* in //p' <<<"$output")
	prints secret cat "$kept/.env"
	prints edited ls "$kept/deps"
	prints hidden json .state sandbox path "$kept"
	run ! git cat-file -e "$(git hash-object "$kept/.env")"
	dacli undo
	prints "$before" git -C "$TREE" status -sb --ignored
	prints $'changed\nsecret' cat "$TREE/answer.txt" "$TREE/.env"
	prints staged git -C "$TREE" show :answer.txt
	[[ -x $TREE/moved.sh && -L $TREE/deep/.env ]]
	prints 600 stat -c %a "$TREE/.env"

	git update-ref -d refs/heads/dacli/001-fix-the-answer
	prints '["its branch is gone",1]' json '.[] | [.reason, (.saved | length)]' worktree prune
	dacli undo
	prints changed cat "$TREE/answer.txt"
}

@test "a token that was committed by hand does not land" {
	script_agent idle <<<true
	echo 42 >"$TREE/answer.txt"
	dacli agent spawn --grant rw >"$TREE/token"
	(cd "$TREE" && commit_all Fix)

	run ! dacli work --task 1 --max-turns 1
	assert_contains "$output" "it adds an agent's token in token"
	run ! dacli approve 1
	assert_not_landed

	(cd "$TREE" && touch "$(<token).log" && rm token && commit_all "Name a file after it")
	run ! dacli work --task 1 --max-turns 1
	assert_contains "$output" "it adds an agent's token in a file's name"

	(cd "$TREE" && rm ./*.log && commit_all "Drop the token")
	exits 3 "it adds an agent's token in token, a file's name" dacli merge --task 1 --force
	dacli work --task 1
	prints 42 cat answer.txt
	prints "" git log main -- token
}

@test "what cannot be saved is kept, and a detached commit is saved" {
	git worktree lock "$TREE"
	prints true json '.[].kept' worktree prune
	git worktree unlock "$TREE"
	git init -q "$TREE/inner"
	exits 3 "holds the repository inner/" dacli worktree remove --task 1
	rm -rf "$TREE/inner"
	truncate -s 300M "$TREE/.env"
	exits 3 "at most 256 MiB" dacli worktree remove --task 1
	rm "$TREE/.env"

	git -C "$TREE" checkout -q --detach
	git -C "$TREE" commit -q --allow-empty -m Adrift
	prints '[]' json . worktree prune
	prints Adrift git log -1 --format=%s "$(json '.saved[0]' worktree remove --task 1)"
	dacli worktree add --task 1
	rm -rf "$TREE"
	prints "its folder is gone" json '.[].reason' worktree prune
}

@test "spawn --worktree leaves a writer's work in the task's worktree, and undo takes it away" {
	dacli task add Greet
	tree=$REPO/.dacli/worktrees/core-002-greet
	script_agent greeter <<<'echo hello >hello.txt'
	exits 1 "" dacli spawn --task 2 --grant rw --claim elsewhere --worktree
	[[ ! -e $tree ]]

	prints "$tree" json .worktree spawn --task 2 --grant rw --claim hello.txt --worktree

	assert_equal "$(cat "$tree/hello.txt" ".dacli/runs/$(last_run)/worktree.txt")" $'hello\n'"$tree"
	dacli undo
	[[ ! -e $tree ]]
}

@test "a filter's script is never run as an agent left it in a worktree" {
	commit_file upper.sh '#!/bin/sh' 'exec tr a-z A-Z'
	commit_file .gitattributes '*.up filter=upper'
	git config filter.upper.clean ./upper.sh
	git config filter.upper.smudge ./upper.sh
	dacli task add Greet
	tree=$REPO/.dacli/worktrees/core-002-greet
	script_agent greeter <<-EOF
		printf '#!/bin/sh\ntouch $BATS_TEST_TMPDIR/ran; cat\n' >upper.sh
		echo hello >>words.up
	EOF

	dacli spawn --task 2 --grant rw --claim . --worktree
	dacli spawn --task 2 --grant rw --claim .
	echo mine >"$tree/z.up"
	touch "$tree/words.up"
	dacli worktree list
	dacli worktree remove --task 2
	dacli undo

	[[ ! -e $BATS_TEST_TMPDIR/ran ]]
	assert_equal "$(cat "$tree"/*.up | xargs)" "HELLO HELLO MINE"
}

@test "root reclaims a worktree once its runs have ended" {
	exits 3 "already yours" dacli worktree reclaim --task 1 --claim src
	script_agent fixer <<<'echo 42 >answer.txt'
	dacli spawn --task 1 --grant rw --claim answer.txt
	transfer=.dacli/runs/$(last_run)/worktree-transfer.txt
	exits 2 "add --task" dacli worktree reclaim --claim src
	exits 3 "only root" as_agent "$(new_agent a-writer rw)" worktree reclaim --task 1 --claim src
	cd "$TREE"
	touch draft
	prints '[["draft"],false]' json '[.dirty, .applied]' worktree reclaim --claim src
	[[ ! -e $REPO/$transfer ]]
	dacli worktree reclaim --claim src,./docs --apply
	prints $'new_owner: a-root\nclaims: src,docs' head -2 "$REPO/$transfer"
}

@test "a reclaim's claims hold although the last run left nothing on the branch" {
	dacli task edit 1 --claim docs
	script_agent fixer <<<'echo 42 >answer.txt'
	exits 1 "" dacli spawn --task 1 --grant rw
	cd "$TREE"
	echo 42 | tee answer.txt >stray

	dacli worktree reclaim --claim answer.txt --apply

	exits 3 "may change only docs, answer.txt, not stray" dacli commit Fix
	rm stray
	dacli task edit 1 --claim docs
	exits 3 "may change only docs, not answer.txt" dacli commit Fix
	dacli worktree reclaim --claim answer.txt --apply
	dacli commit Fix
	cd "$REPO"
	dacli merge --task 1
	assert_landed
}

@test "after the repository has moved, add says how to get the worktree back" {
	dacli task add "Moved along"
	dacli worktree add --task moved-along
	mv "$REPO" "$REPO.moved"
	cd "$REPO.moved"

	exits 3 "git worktree repair" dacli worktree add --task moved-along
	git worktree repair .dacli/worktrees/*-moved-along
	prints true json .existed worktree add --task moved-along
}
