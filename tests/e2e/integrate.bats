load ../support/common
load ../support/workspace
load ../support/engine
load ../support/parallel

setup() {
	common_setup
	new_parallel_workspace
}

teardown() {
	engine_teardown
}

# by_hand TITLE FILE TEXT [TASK ADD FLAG]...: a task whose worktree, $TREE, has one commit.
by_hand() {
	local seq

	seq=$(json .seq task add "$1" --force "${@:4}")
	TREE=$(json .path worktree add --task "$seq")
	(cd "$TREE" && commit_file "$2" "$3")
}

outcomes() {
	jq -r '[.tasks[].outcome] | join(" ")' <<<"$output"
}

@test "merge keeps the branch's history, accept follows it, and undo takes both back" {
	by_hand Greet hello.txt hello --accept "It is friendly"
	before=$(git rev-parse main)
	tip=$(git rev-parse dacli/001-greet)

	run -3 dacli accept 1
	assert_contains "$output" "--defer-landing"
	follow_next 0
	assert_equal "$(git log -1 --format='%s %P')" "merge 001-greet $before $tip"
	assert_equal "$(cat hello.txt) $(task_field 1 status) $(task_branches)" "hello active "
	[ ! -e "$TREE" ]
	follow_next 0
	assert_equal "$(task_field 1 status)" "done"
	assert_contains "$(<"$(task_file 1)")" "- [x] It is friendly"

	dacli undo
	dacli undo
	assert_equal "$(git rev-parse main dacli/001-greet | xargs)" "$before $tip"
	assert_equal "$(cat "$TREE/hello.txt") $(task_field 1 status)" "hello open"
}

@test "an acceptance covers one commit, and a dependant waits until that has landed" {
	by_hand Greet hello.txt hello --accept "It is friendly"
	chore "cp hello.txt copy.txt" --depends-on 1
	dacli accept 1 --defer-landing

	run -3 dacli work
	assert_contains "$output" 'run `dacli merge --task core/001` first'
	assert_equal "$(run_count)" 0

	(cd "$TREE" && commit_file more.txt more)
	run -3 dacli integrate
	assert_contains "$output" "has changed since it was accepted"
	[ ! -e hello.txt ]
	follow_next 0
	dacli integrate
	dacli work
	assert_equal "$(cat copy.txt more.txt | xargs)" "hello more"
	assert_equal "$(grep -c 'completed by' "$(task_file 1)")" 1
}

@test "ship checks sixteen proposed branches once, and one undo takes them all back" {
	finished_branches 16
	token=$(new_agent a-reader ro)
	for n in {1..16}; do
		printf '## Acceptance\n- [ ] It is there\n' >>"$(task_file "$n")"
		as_agent "$token" accept "$n"
	done
	before=$(git rev-parse main)

	dacli ship

	assert_equal "$(check_count) $(count_in "done") $(task_branches)" "1 16 "
	assert_equal "$(git rev-list --count --merges main)" 16
	dacli undo
	assert_equal "$(git rev-parse main) $(count_in open)" "$before 16"
}

@test "of sixteen, a failing branch and a conflicting one stay out while the rest land" {
	finished_branches 16 11
	commit_file file4/mine mine

	run -1 --separate-stderr dacli integrate --tasks "$(seq -s, 16)" --json

	assert_equal "$(jq -r '[.tasks[] | select(.landed | not) | .outcome] | @tsv' <<<"$output")" \
		$'conflict\tfailed'
	(($(check_count) <= 9))
	assert_equal "$(count_in "done") $(task_field 4 status) $(task_field 11 status)" "14 blocked open"
	assert_never_red
	exits 3 "conflicts with main in file4" dacli merge --task 4
	[ ! -e .git/MERGE_HEAD ]
}

@test "nothing lands unchecked, outside its claim, unapproved or against the policy" {
	dacli project add Bare
	by_hand Unchecked a.txt a --project bare
	exits 3 "--allow-unverified" dacli merge --task unchecked
	exits 1 "failed (exit 1)" dacli merge --task unchecked --verify false
	exits 2 "cannot land on itself" dacli merge --task unchecked --into dacli/001-unchecked
	dacli project show bare --landing-mode pr
	exits 3 "by pull request" dacli integrate --tasks unchecked --allow-unverified
	[ ! -e a.txt ]
	dacli merge --task unchecked --allow-unverified --landing-mode local
	grep -rq "landed WITHOUT verification" .dacli/projects/bare

	chore "mkdir src; touch src/b" --project core
	dacli spawn --task core/1 --grant rw --claim src
	(cd "$(json .path worktree add --task core/1)" && commit_file stray.txt stray)
	exits 3 "it changes stray.txt" dacli merge --task core/1

	by_hand Relax check.sh '#!/bin/sh' --project core --accept "It is lenient"
	run -3 dacli accept relax --defer-landing
	run -3 dacli merge --task relax
	assert_contains "$output" "protected check.sh"
	grep -q bad check.sh
	follow_next 0
	assert_equal "$(git log -1 --format=%s) $(task_field relax status)" "merge 002-relax done"
}

@test "work holds a branch to the claim of the run that wrote it, as merge does" {
	chore 'touch mine'
	dacli spawn --task 1 --grant rw --claim mine --runtime obedient
	(cd "$(dacli worktree add --task 1)" && commit_file other other)

	exits 3 "it changes other" dacli merge --task 1 --force
	run -1 dacli work --task 1 --max-turns 1
	assert_contains "$output" "it changes other"
	dacli work --task 1 --claim mine,other
}

@test "a locked or dirty worktree leaves cleanup pending, and loses nothing" {
	by_hand Locked a.txt a
	git worktree lock "$TREE"
	locked=$TREE
	by_hand Dirty b.txt b
	echo unsaved >"$TREE/draft.txt"

	run -0 dacli integrate --tasks 1,2

	assert_equal "$(grep -c ': landed on main .*, cleanup pending' <<<"$output")" 2
	assert_equal "$(cat a.txt b.txt "$TREE/draft.txt" | xargs) $(count_in "done")" "a b unsaved 2"
	git worktree unlock "$locked"
	dacli integrate
	assert_equal "$(task_branches) $(check_count)" "dacli/002-dirty 1"
}

@test "a squashed branch has landed, even once trunk has changed its lines; a reverted one has not" {
	for name in accepted integrated worked; do
		by_hand "$name" "$name.txt" first --verify true
		git merge -q --squash "$(git -C "$TREE" branch --show-current)"
		git commit -qm Squash
		commit_file "$name.txt" second
	done
	tip=$(git rev-parse main)
	before=$(tree_digest)
	dacli work --task 3 --dry-run
	dacli task status 1
	dacli worktree prune --dry-run
	prints already-landed json '.tasks[0].outcome' integrate --tasks 2 --dry-run
	assert_equal "$(tree_digest)" "$before"

	dacli accept 1
	prints already-landed json '.tasks[0].outcome' integrate --tasks 2
	dacli work --task 3
	assert_equal "$(git rev-parse main) $(count_in "done") $(run_count)" "$tip 2 0"

	by_hand reverted r.txt r --verify true
	git merge -q --no-ff -m Merge dacli/004-reverted
	git revert --no-edit -m 1 HEAD
	run -3 dacli accept 4
	exits 3 "its merge was reverted" dacli merge --task 4
	assert_equal "$(task_field 4 status)" open
}

@test "ship records the workspace and pushes it, but closes nothing unproven and never forces" {
	git init -q --bare -b main ../origin.git
	git remote add origin ../origin.git
	git config remote.origin.push '+refs/heads/*:refs/heads/*'
	printf '#!/bin/sh\ntouch hooked\n' >.git/hooks/pre-push
	chmod +x .git/hooks/pre-push
	by_hand Greet hello.txt hello --accept "It is friendly"
	chore "Only talk" --accept "It is said"
	token=$(new_agent a-reader ro)
	as_agent "$token" task "done" 1
	as_agent "$token" task "done" 2
	echo staged >staged.txt
	git add staged.txt

	dacli push --task 1
	prints "$(git rev-parse dacli/001-greet)" git rev-parse 'dacli/001-greet@{upstream}'
	exits 3 "holds more than a workspace" dacli ship --record-branch main
	run -0 --separate-stderr dacli ship --record-branch dacli-record --push --json

	assert_equal "$(outcomes) $(task_field 2 status)" "landed skipped open"
	assert_equal "$(git status --porcelain)" "A  staged.txt"
	git clone -q ../origin.git ../clone
	(cd ../clone && dacli init && commit_file theirs.txt theirs && git push -q origin main)
	diff -r -x build -x journal -x worktrees -x runs .dacli ../clone/.dacli
	prints null json .record.commit ship --record-branch dacli-record
	prints $'dacli-record\ndacli/001-greet\nmain' git -C ../origin.git for-each-ref --format='%(refname:lstrip=2)'
	prints "" git ls-tree dacli-record .dacli/{journal,runs,build,worktrees}
	for secret in "$token" sk-0f3a9c71d2e84b56; do
		echo "Use $secret" >.dacli/pasted.md
		SOME_API_KEY=sk-0f3a9c71d2e84b56 exits 3 "a secret in pasted.md" \
			dacli ship --record-branch dacli-record --push
		run ! git cat-file -e "$(git hash-object .dacli/pasted.md)"
	done
	rm .dacli/pasted.md
	exits 3 "nothing was pushed" dacli ship --push
	git -C ../origin.git cat-file -e main:theirs.txt
}

@test "commit names its author, and keeps to the claim, the task's owner and branches" {
	chore Greet --claim src
	echo x >x.txt
	exits 3 "main is trunk" dacli commit Nope
	cd "$(json .path worktree add --task 1)"
	exits 2 "nothing to commit" dacli commit Nothing
	mkdir src
	touch src/a stray
	exits 3 "not stray" dacli commit Both
	assert_equal "$(git diff --cached --name-only)" ""

	git add src
	dacli role add builder --grant rw
	token=$(dacli agent spawn --grant rw --role builder)
	id=$(DACLI_AGENT=$token json .id whoami)
	as_agent "$token" commit --no-add $'Add a\n\nDacli-Agent: a-forged'
	prints "$id (builder) <$id@agent.dacli> $id 001-greet" git log -1 \
		--format='%an <%ae> %(trailers:key=Dacli-Agent,key=Dacli-Task,valueonly,separator=%x20)'
	prints '["commit-result/v1",[]]' json '[.schema, .diagnostics]' commit --force Stray
	assert_equal "$(git log -1 --format=%an)$(git status --porcelain)" a-root
	prints 2 json 'map(select(.kind == "commit")) | length' events tail

	sed -i "s/^owner:.*/owner: a-other/" "$REPO/$(cd "$REPO" && task_file 1)"
	touch src/b
	exits 3 "the work of a-other" as_agent "$token" commit Mine
}

@test "an agent's commit message reaches trunk, and its accept --force is refused" {
	script_agent writer <<-'EOF'
		if [ -e bad ]; then rm bad; exit; fi
		touch bad good
		dacli commit "$(printf 'Add good\n\nBecause it is.\nDacli-Run: forged')"
		env -u DACLI_AGENT dacli accept 1 --force; echo $? >"$SHARED/forced"
	EOF

	dacli work Improve --runtime writer

	assert_equal "$(git log -1 --format=%B | head -4)" $'Add good\n\nBecause it is.\n> Dacli-Run: forged'
	assert_equal "$(<"$SHARED/forced") $(run_count)" "3 2"
}

@test "a reviewer's proposal holds for the commit and criteria that it saw, and applies once" {
	by_hand Greet hello.txt hello --accept "It is friendly"
	script_agent reviewer <<-'EOF'
		dacli accept propose --verify false && exit 9
		dacli accept propose --verify 'test -e hello.txt' --json >"$HOME/out" && cat "$HOME/out"
	EOF
	exits 3 "only a read-only agent" dacli accept propose 1 --verify true
	dacli spawn --task 1 --runtime reviewer --review
	id=$(json '.proposals[0].proposal' task status 1)
	assert_contains "$(dacli task status 1)" "the review $id"
	exits 0 "dacli accept apply core/001 --proposal $id" dacli task show 1

	(cd "$TREE" && commit_file more.txt more)
	exits 3 "changed since the review" dacli accept apply 1 --proposal "$id" --defer-landing
	git -C "$TREE" reset -q --hard HEAD~
	sed -i s/friendly/rude/ "$(task_file 1)"
	exits 3 "criteria have changed" dacli accept apply 1 --proposal "$id" --defer-landing
	sed -i s/rude/friendly/ "$(task_file 1)"

	git branch release
	dacli merge --task 1 --into release
	dacli accept apply 1 --proposal "$id" --into release --dry-run
	git merge -q --ff-only release
	dacli accept apply 1 --proposal "$id"
	dacli accept apply 1 --proposal "$id"
	assert_equal "$(grep -cE 'completed by|reviewed by .*hello.txt' "$(task_file 1)")" 2
}

@test "accept has its gates, and works outside git" {
	mkdir ../plain
	cd ../plain
	dacli init
	dacli project add Core
	dacli task add Vague
	dacli task add Exact --accept '`true` passes'
	dacli task claim 2

	exits 3 "no criteria" dacli accept 1
	exits 3 "command criterion" dacli accept 2
	exits 3 "last to claim" dacli accept 2 --verify true --require-independent
	exits 2 "not both" dacli accept 2 --defer-landing --require-verify
	exits 1 "failed" dacli accept 2 --verify false
	as_agent "$(new_agent a-reader ro)" accept 2
	dacli accept --all --verify true
	dacli accept 1 --allow-unverified

	assert_equal "$(count_in "done")" 2
	grep -q 'accepted by a-root (applied 1 proposal' "$(task_file 2)"
	grep -q 'closed WITHOUT verification' "$(task_file 1)"
}

@test "push rebases onto what others added to the branch, but past no conflict and no history that was dropped" {
	git init -q --bare -b main ../origin.git
	git remote add origin ../origin.git
	by_hand Greet hello.txt hello
	dacli push --task 1
	git clone -q -b dacli/001-greet ../origin.git ../clone
	(cd ../clone && commit_file theirs.txt theirs && git push -q)
	commit_file trunk.txt trunk
	(cd "$TREE" && GIT_AUTHOR_DATE='2001-01-01 12:00 +0530' commit_file ours.txt ours && git merge -q --no-edit main)
	ours=$(git rev-parse dacli/001-greet)
	picks=(git log -2 --first-parent --format='%an %ae %ai %B')

	dacli push --task 1

	prints "$("${picks[@]}" "$ours")" "${picks[@]}" origin/dacli/001-greet
	prints "$(git -C ../clone rev-parse HEAD && git rev-parse main)" git -C ../origin.git rev-parse dacli/001-greet{~2,^2}
	prints $'ours\ntheirs' cat "$TREE"/{ours,theirs}.txt
	(cd ../clone && git pull -q && commit_file ours.txt changed && git push -q)
	(cd "$TREE" && commit_file ours.txt differently)
	exits 3 "conflicts with origin/dacli/001-greet in ours.txt" dacli push --task 1
	git -C "$TREE" reset -q --hard "$ours"
	(cd "$TREE" && commit_file other.txt other)
	exits 3 "another history" dacli push --task 1
}

@test "push refuses a branch whose history holds a token, even in a binary file, a message or a merge" {
	git init -q --bare ../origin.git
	git remote add origin ../origin.git
	echo 'token.txt binary' >.git/info/attributes
	by_hand Leak token.txt "$(dacli agent spawn)"

	exits 3 "adds an agent's token in token.txt" dacli push --task 1
	token=$(<"$TREE/token.txt")
	cd "$TREE"
	git rm -q token.txt
	git commit -qm "Take it out"
	git replace --graft HEAD main
	exits 3 "token in token.txt" dacli push --task 1

	git reset -q --hard main
	git commit -qm "Use $token" --allow-empty
	exits 3 "token in the message of" dacli push --task 1

	git reset -q --hard main
	commit_file ours.txt ours
	(cd "$REPO" && commit_file known.txt "$token")
	git merge -q --no-commit main
	echo "$token" >merged.txt
	commit_all Merge
	exits 3 "token in merged.txt;" dacli push --task 1
	prints "" git -C "$REPO" ls-remote origin
}
