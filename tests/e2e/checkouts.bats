#!/usr/bin/env bats
# Checkouts that are ready to use: the setup command, .worktreeinclude and submodules.

load ../support/common
load ../support/engine

setup() {
	common_setup
}

landed_files() {
	git show --name-only --format= main | xargs
}

# The submodule lib, which has the submodule lib/deep. Their origins are then out of reach.
add_submodules() {
	local origins=$BATS_TEST_TMPDIR/origins name

	for name in deep lib; do
		git init -q -b main "$origins/$name"
		(cd "$origins/$name" && commit_file "$name.txt" "$name 1")
	done
	git config --global protocol.file.allow always
	(cd "$origins/lib" && git submodule -q add ../deep && commit_all "Add deep")
	git submodule -q add "$origins/lib"
	git submodule -q update --init --recursive
	commit_all "Add lib"
	rm -rf "$origins"
}

# Ignored files, of which .env and deps/ are asked for.
add_includes() {
	commit_file .gitignore .dacli/ .env deps/ private
	commit_file .worktreeinclude .env /deps .dacli untracked
	mkdir -p deps/{a,b,still,.git} private
	echo a >deps/a/index
	echo b >deps/b/index
	touch -r deps/a/index deps/b/index
	echo key | tee .env deps/still/index deps/.git/config private/key >untracked
	ln -s "$REPO/private" deps/link
}

@test "setup runs confined before the agent and each check, and what it writes does not land" {
	new_workspace
	commit_file .gitignore .dacli/ built/
	commit_file lock.txt old
	commit_file prepare '#!/bin/sh -e' "test ! -e built && ! cat '$REPO/answer.txt' || exit" \
		'mkdir built; echo tool >built/tool; echo new | tee lock.txt generated >edited' \
		'touch "$HOME/left" .git/left'
	dacli project show core --setup ./prepare >/dev/null
	script_agent fixer <<-'END'
		test -e built/tool && test ! -e "$HOME/left" && test ! -e .git/left || exit
		git diff --cached --quiet && echo 42 | tee answer.txt >edited
		echo new >lock.txt
		echo .dacli/ >.gitignore
	END

	run -0 dacli work Fix --verify 'test -e built/tool && ./check.sh'

	assert_contains "$output" "git no longer ignores built/tool"
	assert_equal "$(landed_files)" ".gitignore answer.txt edited"
	dacli sandbox try 'test -e built/tool'
	dacli project add Other >/dev/null
	run -1 dacli sandbox try 'test -e built/tool'
	assert_contains "$output" "none is run; give --project"
	dacli sandbox try --project core 'test -e built/tool'
	dacli project show core --setup '' >/dev/null
	assert_equal "$(dacli project show core --json | jq .setup)" null
}

@test "a setup that fails goes back to the agent only if its change is the cause" {
	new_workspace
	script_agent fixer <<-'END'
		echo 42 >answer.txt
		if grep -q 'setup command.*failed'; then rm broken; else touch broken; fi
	END
	dacli project show core --setup 'echo no registry; exit 7' >/dev/null

	run -1 fix
	assert_contains "$output" "fails on trunk (exit 7)"
	assert_contains "$output" "It printed: no registry"
	assert_equal "$(run_count) $(task_field 1 status)" "0 open"
	run -1 dacli sandbox try true
	assert_contains "$output" 'the setup command `echo no registry; exit 7` failed (exit 7)'
	dacli sandbox try --no-setup true

	dacli project show core --setup 'test ! -e broken' >/dev/null
	run -0 fix --no-land
	assert_equal "$(run_count)" 2

	dacli config check_timeout 1s >/dev/null
	dacli project show core --setup 'test "$(cat answer.txt)" = 42 || sleep 60; false' >/dev/null
	run -1 fix
	assert_contains "$output" "fails on trunk (timed out after 1s)"
	assert_equal "$(run_count)" 2
}

@test "a change that adds a dependency is pointed to the setup command, and lands with one" {
	new_workspace
	commit_file .gitignore .dacli/ node_modules/
	script_agent adder <<<'echo {} >package.json; echo "require(\"@acme/pad\")" >index.js'

	run -1 dacli work "Pad it" --verify 'test ! -e index.js || node index.js' --max-turns 1 \
		--claim index.js --claim package.json
	assert_contains "$output" 'if `@acme/pad` is a new dependency, have each checkout install it, with `dacli project show core --setup'

	script_agent importer <<<'echo acmepad >requirements-dev.txt; echo "import acmepad" >app.py'
	run -1 dacli work "Trim it" --verify 'test ! -e app.py || python3 app.py' --max-turns 1 --runtime importer
	assert_contains "$output" 'if `acmepad` is a new dependency, have each checkout install it'
	assert_contains "$output" "or:    dacli project show core --setup '<install command>' && dacli work --task core/002"

	dacli project show core --setup 'mkdir -p node_modules/@acme && touch node_modules/@acme/pad.js'
	run -0 dacli work --task 1 --runtime adder
	assert_equal "$(run_count)" 2
}

@test "the setup's script and .worktreeinclude are protected, and an agent's version is not obeyed" {
	new_repo
	commit_file .gitignore .dacli/ .env
	commit_file prepare '#!/bin/sh'
	echo key >.env
	dacli init >/dev/null
	dacli project add Core --setup ./prepare >/dev/null
	script_agent meddler <<<'echo true >>prepare; echo .env >.worktreeinclude'

	run -3 dacli work Meddle --verify 'test ! -e .env'

	assert_contains "$output" "it changes the protected .worktreeinclude, prepare"
}

@test "included files are private copies, of which only the touched or outdated are made again" {
	new_workspace
	add_includes
	commit_file spoil '#!/bin/sh -ex' \
		'test "$(cat .env deps/a/index deps/b/index | xargs)" = "$(cat expected)"' \
		'test "$(ls -A deps | xargs)" = "$(cat listing)"' \
		'test -L deps/link && test ! -e private && test ! -e untracked && test ! -e .dacli || exit' \
		'echo spoilt >>.env; mv deps/a deps/c; mv deps/b deps/a; mv deps/c deps/b; touch deps/new'
	commit_file expected "key a b"
	commit_file listing "a b link still"
	script_agent spoiler <<<'./spoil && touch "$DACLI_RUN" && echo .dacli/ >.gitignore'
	copy=.dacli/worktrees/_1/.git/__pycache__/deps/still/index

	run -0 dacli work First --verify ./spoil --no-land
	assert_equal "$(git diff --name-only main dacli/001-first | grep -v '^0' | xargs)" .gitignore
	assert_equal "$(cat .env deps/a/index | xargs)" "key a"
	copied=$(stat -c '%i %z' "$copy")

	echo B >deps/b/index
	mv deps/link deps/moved
	ln -s moved deps/link
	commit_file expected "key a B"
	commit_file listing "a b link moved still"
	mkdir -p .dacli/worktrees/_9/tree # as a dacli that is killed during a check leaves it
	run -0 dacli sandbox try ./spoil
	assert_equal "$(stat -c '%i %z' "$copy")" "$copied"
	assert_equal "$(find .dacli/worktrees -maxdepth 2 -name tree)" ""

	rm -r deps/moved .env
	run -0 dacli sandbox try 'test ! -L deps/moved && test ! -e .env'
	echo 'deps/a' >.worktreeinclude
	run -0 dacli sandbox try 'ls deps'
	assert_equal "$output" a
}

@test "nothing is included through a link, or over a file that the commit has" {
	new_workspace
	mkdir "$BATS_TEST_TMPDIR/outside"
	commit_file .gitignore .dacli/ .env
	git checkout -qb dacli/001-fix
	ln -s "$BATS_TEST_TMPDIR/outside" conf
	echo tracked >.env
	git add -f conf .env
	git commit -qm "By hand"
	git checkout -q main
	mkdir conf
	echo key | tee .env >conf/.env
	echo .env >.worktreeinclude
	dacli task add Fix >/dev/null
	script_agent reader <<<'grep -x tracked .env'

	run -0 dacli spawn --task 1 --runtime reader

	assert_equal "$(ls -A "$BATS_TEST_TMPDIR/outside")" ""
}

@test "nested submodules are filled at their recorded commits, and edits in them are saved" {
	new_workspace
	add_submodules
	(cd lib && commit_file lib.txt "lib 2")
	filled='test "$(cat lib/lib.txt lib/deep/deep.txt | xargs)" = "lib 1 deep 1" &&
		test -z "$(git status --porcelain)" && git submodule update --init --recursive &&
		git -C lib/deep log -1'
	script_agent editor <<<"$filled && echo 42 | tee answer.txt lib/new >lib/deep/deep.txt"

	run -0 dacli work Fix --verify "$(tr -d '\n\t' <<<"$filled")"

	saved=refs/dacli/runs/$(last_run)
	assert_contains "$output" "inside the submodule lib/deep do not land; your clone of it has them at $saved"
	assert_equal "$(landed_files)" answer.txt
	assert_equal "$(git -C lib show "$saved:new") $(git -C lib/deep show "$saved:deep.txt")" "42 42"
	assert_equal "$(cat lib/lib.txt lib/deep/deep.txt | xargs)" "lib 2 deep 1"

	commit_all "Move lib"
	git -C lib submodule -q deinit deep
	run -0 dacli sandbox try 'grep "lib 2" lib/lib.txt && rmdir lib/deep'
	assert_contains "$output" "the submodule lib/deep is empty, because you have not initialised it"
}

@test "eight detached writers at once all start, each with its submodule" {
	new_workspace
	add_submodules
	script_agent copier <<<'cp lib/deep/deep.txt "copy-$(git branch --show-current | cut -c9)"'
	for n in {1..8}; do
		dacli task add "Copy $n" >/dev/null
	done

	for n in {1..8}; do
		start dacli spawn --task "$n" --runtime copier --grant rw --claim "copy-$n" --worktree --detach
	done
	for pid in "${STARTED[@]}"; do
		finish 0 "$pid"
	done
	run -0 dacli wait

	for n in {1..8}; do
		assert_equal "$(git show "dacli/00$n-copy-$n:copy-$n")" "deep 1"
		assert_equal "$(<".dacli/worktrees/core-00$n-copy-$n/copy-$n")" "deep 1"
	done
}

@test "a worktree is set up too, and can be removed until its submodule is used" {
	new_workspace
	add_submodules
	add_includes
	dacli project show core --setup 'git rev-parse HEAD >deps/built' >/dev/null
	dacli task add Fix >/dev/null

	tree=$(dacli worktree add --task 1)
	assert_equal "$(cd "$tree" && cat .env deps/built lib/deep/deep.txt | xargs)" \
		"key $(git rev-parse main) deep 1"
	(cd "$tree" && commit_file answer.txt 42)
	run -0 dacli worktree remove --task 1

	run -0 dacli worktree add --task 1
	assert_contains "$output" "the setup command was not run, because the branch differs from trunk"
	[ ! -e "$tree/deps/built" ]
	echo mine >"$tree/lib/deep/deep.txt"
	run -3 dacli worktree remove --task 1
}

@test "a large checkout is put right after renames, and follows every kind of change" {
	new_workspace
	mkdir -p many one/sub two/sub gone/deep
	touch many/{1..1000} gone/deep/file swap
	echo 1 | tee one/sub/same >mode
	echo 2 >two/sub/same
	commit_file spoil '#!/bin/sh -ex' \
		'git read-tree HEAD; test -z "$(git status --porcelain --ignored)"' \
		'test -z "$(find . -type d -empty ! -path "./.git/*")"' \
		'mv one three; mv two one; mv three two; mv one/sub many; rm many/7; echo x >many/8'
	commit_all "Add many"
	run -0 dacli sandbox try ./spoil
	run -0 dacli sandbox try ./spoil

	git config core.fileMode false
	git rm -qr gone swap
	git update-index --chmod=+x mode
	git commit -qm Change
	commit_file swap/file new

	run -0 dacli sandbox try ./spoil
}

@test "a check that needs the operator's packages stops after one turn, and says how to bring them" {
	new_fixable_workspace
	commit_file .gitignore .dacli/ node_modules
	mkdir -p node_modules/.bin
	cp check.sh node_modules/.bin/runner
	printf '%s\n' '# see #1' ./node_modules 'node_modules  # deps' ' node_modules' "$REPO/node_modules" \
		'/a\ #b' $'crlf\r' $'# CR alone\rnode_modules\r' >.worktreeinclude

	run -1 dacli work "Fix the answer" --verify 'PATH=node_modules/.bin:$PATH runner'
	assert_equal "$(grep -o 'worktreeinclude:[0-9]* ' <<<"$output" | tr -dc 0-9)" 23458
	assert_contains "$output" ":8 matches nothing, since it ends in CR alone"
	assert_contains "$output" "run \`echo node_modules >>$REPO/.worktreeinclude\`"
	echo node_modules >>.worktreeinclude
	run -0 dacli work

	assert_landed
	assert_equal "$(run_count)" 1
}
