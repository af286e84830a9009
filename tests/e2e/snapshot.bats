load ../support/common
load ../support/engine

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

change() {
	dacli work "${1:-Change it}" --verify "${2:-true}" --max-turns 1
}

@test "deletes, renames, modes and links inside the repository all land" {
	new_workspace
	commit_file gone.txt gone
	commit_file was-file x
	commit_file was-folder/x x
	script_agent mover <<-'END'
		rm -r gone.txt was-file was-folder
		mkdir docs was-file
		echo y | tee was-file/y >was-folder
		mv answer.txt docs/moved.txt
		chmod -x check.sh
		ln -s ../check.sh docs/link
	END

	run -0 change

	assert_equal "$(git ls-tree -r --format='%(objectmode) %(path)' main | grep -v gitignore | xargs)" \
		"100644 check.sh 120000 docs/link 100644 docs/moved.txt 100644 was-file/y 100644 was-folder"
	assert_equal "$(git status --porcelain)" ""
}

@test "what the agent's test runs compiled is left out, and does not break its claim" {
	new_workspace
	mkdir src
	printf '\177ELF old' >src/old.bin
	commit_all "Add a binary"
	script_agent builder <<-'END'
		mkdir __pycache__ src/testdata
		echo 42 | tee answer.txt >__pycache__/a.pyc
		printf '\177ELF' | tee program src/a.o src/testdata/sample >wanted
		mv src/old.bin src/moved.bin
		ln -s a.o src/b.so.1; ln -s b.so.1 src/b.so; ln -s ../wanted src/link
	END

	run -0 dacli work "Build it" --verify true --claim answer.txt,src,wanted

	assert_contains "$output" "left out the compiled __pycache__/a.pyc, program, src/a.o, src/b.so, src/b.so.1;"
	assert_equal "$(git show --name-only --no-renames --format= main | xargs)" \
		"answer.txt src/link src/moved.bin src/old.bin src/testdata/sample wanted"
}

@test "a build folder that git does not ignore is left out, so trunk still builds elsewhere" {
	new_workspace
	printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(p NONE)' 'include(CTest)' \
		'add_test(NAME answer COMMAND grep 42 ../answer.txt)' >CMakeLists.txt
	commit_all "Build with CMake"
	script_agent builder <<-'END'
		echo 42 >answer.txt
		cmake -B build
	END

	run -0 dacli work "Answer" --verify 'cmake -B build && make -C build test' --claim answer.txt

	assert_contains "$output" "left out the compiled build/CMakeCache.txt,"
	assert_equal "$(git show --name-only --format= main)" answer.txt
	cmake -B build
}

@test "a build folder is known by an ignored mark too, and sources beside a mark land" {
	new_workspace
	mkdir old
	touch old/kept
	echo /out/CMakeCache.txt >>.gitignore
	commit_all "Add a folder"
	script_agent builder <<-'END'
		mkdir -p out target/debug new fixtures/built
		for dir in out old new fixtures/built; do
			echo 1 | tee $dir/CMakeCache.txt >$dir/a
		done
		echo 1 | tee new/CMakeLists.txt target/CACHEDIR.TAG >target/debug/a.d
		ln -s a out/link
	END

	run -0 change

	assert_equal "$(git show --name-only --format= main | xargs)" \
		"fixtures/built/CMakeCache.txt fixtures/built/a new/CMakeLists.txt new/a old/a"
}

@test "a link that leaves the repository is refused, and the work is kept" {
	new_workspace
	script_agent linker <<<'ln -s /etc/passwd a; ln -s ../x b; ln -s .git/config c'

	run -1 change

	for link in a b c; do
		assert_contains "$output" "$link (a link that leaves the repository)"
	done
	assert_equal "$(git show "refs/dacli/runs/$(last_run):a")" /etc/passwd
	assert_equal "$(git ls-files a b c)" ""
}

aside_patch() {
	echo "$PWD/.dacli/runs/$(last_run)/aside.patch"
}

@test "a change that is stashed when its run is cut short is kept, and one that was set aside is not" {
	new_workspace
	share_folder
	script_agent stasher <<<'echo "$DACLI_RUN" >answer.txt; git stash -q; "$SHARED/pause" stashed'

	for signal in TERM KILL; do
		start dacli spawn --task "$(dacli task add "$signal" --json | jq -r .id)" --grant rw --claim .
		await_pause stashed
		kill "-$signal" "$PID"
		wait "$PID" || true
		dacli wait || true
		assert_equal "$(git show "refs/dacli/runs/$(last_run):answer.txt")" "$(last_run)"
		rm "$SHARED/stashed.paused"
	done

	resume stashed
	run -1 change
	assert_contains "$output" "what the agent left in git's stash is kept only in $(aside_patch)"
	git apply "$(aside_patch)"
	assert_equal "$(<answer.txt)" "$(last_run)"
}

@test "a failed run's partial stash is put back, but not one that the agent went on from" {
	new_workspace
	echo old >other.txt
	git add other.txt
	git commit -qm Other

	script_agent stasher <<<'echo kept >other.txt; sleep 0.02; echo 40 >answer.txt; git stash -q -- answer.txt; exit 1'
	change First
	assert_equal "$(git show main:answer.txt main:other.txt | xargs)" "40 kept"

	dacli runtime rm stasher
	script_agent stasher <<<'echo 1 | tee answer.txt >other.txt; git stash -q; echo 42 >answer.txt; git add -A; exit 1'
	run -0 change Second
	assert_equal "$(git show main:answer.txt main:other.txt | xargs)" "42 kept"
	assert_contains "$output" "what the agent left in git's stash is kept only in"
}

@test "commits on a branch that the agent left are its change, unless the files hold another" {
	new_workspace
	script_agent wanderer <<-'EOF'
		git switch -qc feature
		echo "$DACLI_RUN" >answer.txt
		git commit -qam Answer
		git switch -q main
		[ ! -e second-thoughts ] || echo better >other.txt
	EOF

	run -0 change
	assert_equal "$(git show main:answer.txt)" "$(last_run)"
	assert_lacks "$output" "switched away"

	touch second-thoughts
	git add second-thoughts
	git commit -qm "Think again"
	run -0 change "Change it again"
	assert_equal "$(git diff --name-only main~ main)" other.txt
	assert_contains "$output" "commits that the agent switched away from are kept only in $(aside_patch)"
	git apply "$(aside_patch)"
	assert_equal "$(<answer.txt)" "$(last_run)"
}

@test "commits on a detached HEAD that the agent left are its change, and a stash is kept without secrets" {
	new_workspace
	script_agent drifter <<-'EOF'
		echo "$DACLI_AGENT" >token.txt
		printf '\0\1' >blob.bin
		git stash -qu
		git switch -q --detach
		echo 42 >answer.txt
		git commit -qam Answer
		git switch -q main
	EOF

	run -0 change
	assert_equal "$(git show main:answer.txt)" 42
	git apply "$(aside_patch)"
	assert_equal "$(<token.txt)" "[redacted]"
	cmp blob.bin <(printf '\0\1')
}

@test "the backup of commits that the agent reset is not its change" {
	new_workspace
	script_agent doubter <<-'EOF'
		echo 42 >guess.txt
		git add guess.txt
		git commit -qm Guess -m '@@ -1 +1 @@ is no hunk'
		git mv guess.txt final.txt
		git commit -qm Rename
		git branch backup
		git reset -q --hard HEAD~2
	EOF

	run -1 dacli work Doubt --verify true --max-turns 1
	assert_equal "$(git ls-files final.txt)" ""
	git apply "$(aside_patch)"
	assert_equal "$(<final.txt)" 42
}

@test "a trial that the agent committed on an older commit is not its change" {
	new_workspace
	commit_file newer.txt kept
	script_agent historian <<<'git switch -qc trial HEAD~; echo 42 >answer.txt; git commit -qam Try; git switch -q -'
	script_agent returner <<<'git switch -qc trial HEAD~; echo 42 >answer.txt; git commit -qam Try; git switch -q -; git switch -q trial'

	for agent in historian returner; do
		run -1 dacli work "$agent" --verify true --max-turns 1 --runtime "$agent"
		assert_equal "$(git show main:answer.txt main:newer.txt | xargs)" "41 kept"
		assert_contains "$(<"$(aside_patch)")" +42
	done
}

@test "a run that ends on a visit to an older commit undoes nothing, but a reset does" {
	new_workspace
	commit_file newer.txt kept
	script_agent visitor <<<'echo 42 | tee answer.txt >new-test; git stash -q; git checkout -q HEAD~; exit 1'
	script_agent resetter <<<'git checkout -q HEAD~2; git checkout -q -; git reset -q --hard HEAD~'

	run -0 dacli work Visit --verify true --runtime visitor
	assert_equal "$(git show --name-only --format= main | xargs)" "answer.txt new-test"

	run -0 dacli work Reset --verify true --runtime resetter
	assert_equal "$(git show main:answer.txt main:newer.txt | xargs)" "41 kept"
}

@test "a rebase that stopped part-way undoes nothing, and one at its last commit lands as it is" {
	new_workspace
	commit_file newer.txt kept
	commit_file newest.txt kept
	script_agent rebaser <<<'echo 42 >answer.txt; git rebase --autostash --exec false HEAD~2; echo tried >newer.txt; touch log'
	script_agent amender <<<'echo 1 >check.sh; git rebase --autostash --exec false HEAD~; echo 43 >answer.txt'

	run -0 dacli work Rebase --verify true --runtime rebaser
	assert_equal "$(git show --name-only --format= main | xargs)" "answer.txt log"
	assert_contains "$(<"$(aside_patch)")" +tried

	run -0 dacli work Amend --verify true --runtime amender
	assert_equal "$(git show main:answer.txt)" 43
	assert_contains "$(<"$(aside_patch)")" b/check.sh

	script_agent leaver <<<'git rebase --exec false HEAD~2; git checkout -q main; echo 44 >answer.txt'
	run -0 dacli work Leave --verify true --runtime leaver
	assert_equal "$(git show main:answer.txt)" 44
}

@test "a reset that drops dacli's merge of trunk keeps trunk's commits" {
	new_workspace
	script_agent starter <<<'echo 40 >answer.txt'
	script_agent hard <<<'git reset -q --hard HEAD~; echo 42 >answer.txt'
	script_agent mixed <<<'git reset -q HEAD~; echo 43 >answer.txt'

	run -1 dacli work Hard --verify 'grep 42 answer.txt' --runtime starter --max-turns 1
	commit_file newer.txt kept
	run -0 dacli work --task 1 --runtime hard --max-turns 1
	assert_equal "$(git show main:answer.txt main:newer.txt | xargs)" "42 kept"

	run -1 dacli work Mixed --verify 'grep 43 answer.txt' --runtime starter --max-turns 1
	commit_file newest.txt kept
	commit_file answer.txt conflicting
	echo newest.txt >>.git/info/exclude
	run -0 dacli work --task 2 --runtime mixed --max-turns 1
	assert_equal "$(git show main:answer.txt main:newest.txt | xargs)" "43 kept"
}

@test "a worktree in the checkout does not land as a copy, and its commits count" {
	new_workspace
	script_agent splitter <<-'EOF'
		git worktree add -q --detach .worktrees/fix
		cd .worktrees/fix
		echo 42 | tee answer.txt >notes
		git commit -qam Answer
	EOF

	run -0 change
	assert_equal "$(git show --name-only --format= main)" answer.txt
	assert_contains "$(<"$(aside_patch)")" b/notes
}

@test "a commit that the agent only looked at, yours or a fetched one, is not its change" {
	new_workspace
	git switch -qc draft
	commit_file draft.txt unfinished
	git switch -q main
	script_agent looker <<-EOF
		git checkout -q $(git rev-parse draft)
		git branch look
		git checkout -q -
		git clone -q . ~/other
		echo 42 >~/other/answer.txt
		git -C ~/other -c user.name=Other -c user.email=other@example.com commit -qam Other
		git fetch -q ~/other HEAD:fetched
	EOF

	run -1 change
	assert_lacks "$output" "switched away"
	assert_equal "$(git ls-files draft.txt)" ""
}

@test "a failed run keeps the commits that git gc has packed" {
	new_workspace
	script_agent packer <<<'echo 42 >answer.txt; git commit -qam Answer; git gc -q; exit 1'

	run -0 change
	assert_landed
}

@test "of two branches that the agent left in one second, the one on top is its change" {
	new_workspace
	script_agent stacker <<-'EOF'
		export GIT_COMMITTER_DATE='1800000000 +0000'
		for n in 40 42; do
			git switch -qc "try-$n"
			echo "$n" >answer.txt
			git commit -qam Answer
		done
		git switch -q main
	EOF

	run -0 change
	assert_landed
}

@test "a run that is cut short while it tries trunk keeps its own work and the earlier turns'" {
	new_workspace
	script_agent comparer <<-'EOF'
		if [ -e first.txt ]; then
			echo second | tee answer.txt >new-test
			git stash -q
			git switch -q main
			exit 1
		fi
		echo first >first.txt
	EOF

	run -1 dacli work "Compare" --verify false --max-turns 2
	assert_equal "$(git show "refs/dacli/runs/$(last_run):first.txt")" first
	assert_equal "$(git show "refs/dacli/runs/$(last_run):answer.txt")" second
}

@test "odd file names land as they are" {
	new_workspace
	names=('a b' '-rf' '*' ':(top)x' 'größe' $'new\nline' $'tab\t"quote' $'\xff' 'back\slash')
	printf "echo x >'./%s'\n" "${names[@]}" | script_agent namer

	run -0 change

	for name in "${names[@]}"; do
		assert_equal "$(git show "main:./$name")" x
	done
	assert_equal "$(git status --porcelain)" ""
}

@test "ignored files neither land nor reach the check" {
	new_workspace
	commit_file .gitignore .dacli/ '*.o'
	script_agent builder <<<'echo 42 >answer.txt; touch a.o b.o; git add -f b.o; git commit -qm Force'

	run -0 change "Build it" 'test ! -e a.o && test ! -e b.o'

	assert_equal "$(git show --name-only --format=)" answer.txt
	assert_contains "$output" "added to git are ignored, and so kept only in $(aside_patch)"
	git apply "$(aside_patch)"
	assert_equal "$(echo ./*.o)" ./b.o

	script_agent tidier <<<'echo 43 | tee answer.txt >c.o; git add -f c.o; rm c.o'
	run -0 dacli work Tidy --verify true --runtime tidier
	assert_lacks "$output" "are ignored"

	script_agent mover <<<'git mv answer.txt answer.t.o'
	run -0 dacli work Move --verify true --runtime mover
	assert_contains "$output" "added to git are ignored"
	assert_contains "$(<"$(aside_patch)")" b/answer.t.o
}

@test "an agent that only looks with git costs no second sandbox" {
	new_workspace
	script_agent looker <<<'git status; echo forty-two >answer.txt; git status; git diff'

	ASAN_OPTIONS=detect_leaks=0 strace -qq -f -o ~/trace -e trace=execve dacli work Look --verify true

	assert_contains "$(<~/trace)" '"status"'
	assert_lacks "$(<~/trace)" '"put-back"'
}

@test "an agent whose check fails is told what its change left out" {
	new_workspace
	commit_file .gitignore .dacli/ '*.log'
	script_agent learner <<-'EOF'
		! grep -q 'exempt them in .gitignore' || echo '!sample.log' >>.gitignore
		echo 42 | tee answer.txt >sample.log
		git add -f sample.log
	EOF

	run -0 dacli work "Add a sample" --verify 'test -e sample.log'

	assert_contains "$output" "turn 2/3"
	assert_equal "$(git show main:sample.log)" 42

	# Now the ignored file is all that it changes.
	git revert -n HEAD && git checkout HEAD answer.txt && git commit -qm "Drop the sample"
	dacli work "Add it again" --verify 'test -e sample.log'
	assert_equal "$(git show main:sample.log)" 42
}

@test "a nested repository lands as plain files, and a name that git refuses is reported" {
	new_workspace
	script_agent nester <<<'git init -q lib; echo x >lib/a; git -C lib add a; mkdir .GIT; touch .GIT/x; rm -rf .git'

	run -0 change

	assert_contains "$output" "git cannot store some of the agent's files"
	assert_equal "$(git show --name-only --format=)" lib/a
}

@test "unreadable files and folders land, and a FIFO is left out" {
	new_workspace
	script_agent hider <<<'mkdir -p d/e; echo x | tee f >d/e/g; mkfifo pipe; chmod 0 f d/e/g d/e d .'

	run -0 change

	assert_equal "$(git show --name-only --format= | xargs)" "d/e/g f"
	assert_equal "$(cat f d/e/g | xargs)" "x x"
}

@test "a submodule that the agent left alone is not changed" {
	new_fixable_workspace
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),vendor"
	git commit -qm "Add a submodule"

	run -0 fix

	assert_equal "$(git show --name-only --format=)" answer.txt
}

@test "nothing that a run or a check left is visible to the next" {
	new_workspace
	commit_file .gitignore .dacli/ 'junk*'
	commit_file lib/kept.txt kept
	commit_file litter '#!/bin/sh -ex' \
		'test -z "$(git status --porcelain --ignored; find . -type d -empty ! -path "./.git/*")"' \
		'test ! -e "$HOME/junk" && test ! -e "$TMPDIR/junk" && test ! -e .git/junk || exit' \
		'test "$(cat lib/kept.txt)" = kept && test -w lib/kept.txt && test -w lib || exit' \
		'mkdir empty junk-dir; touch junk junk-dir/x lib/junk "$HOME/junk" "$TMPDIR/junk" .git/junk' \
		'chmod a-w lib/kept.txt lib'
	script_agent litterer <<<'./litter && touch "$DACLI_RUN"'
	spoil='./litter && chmod u+w lib/* && cp -p lib/kept.txt "$TMPDIR/old" && echo lost >lib/kept.txt && touch -r "$TMPDIR/old" lib/kept.txt && chmod u+w lib && mv lib junk-lib'

	run -0 change First "$spoil"
	assert_equal "$(evidence .failed_before)" false
	run -0 change Second "$spoil"

	assert_equal "$(git show main:lib/kept.txt)" kept
	assert_equal "$(find .dacli/worktrees -name home)" ""
}

@test "the operator's uncommitted files reach neither the agent nor the check" {
	new_workspace
	echo secret >untracked.txt
	script_agent fixer <<<'test ! -e untracked.txt && echo 42 >answer.txt'

	run -0 change "Fix the answer" 'test ! -e untracked.txt'

	assert_landed
}

@test "attributes that one run set do not shape the next checkout" {
	new_workspace
	commit_file notes.txt plain
	script_agent marker <<<'echo "*.txt text eol=crlf" >.gitattributes; touch notes.txt'
	script_agent reader <<<'od -An -c notes.txt | tr -d " " >seen'

	run -1 dacli work "Mark them" --verify false --max-turns 1 --runtime marker
	run -0 dacli work "Read them" --verify true --runtime reader

	assert_equal "$(cat seen)" 'plain\n'
}

@test "the operator's content filter runs as they have it, never as the agent rewrote it" {
	new_workspace
	commit_file upper.sh '#!/bin/sh' 'exec tr a-z A-Z'
	commit_file .gitattributes '*.up filter=upper'
	git config filter.upper.clean ./upper.sh
	script_agent fixer <<-EOF
		printf '#!/bin/sh\ntouch $BATS_TEST_TMPDIR/ran; cat\n' >upper.sh
		echo quiet >new.up
	EOF

	run -3 dacli work "Add a file" --verify true

	assert_contains "$output" "it changes the protected upper.sh"
	[[ ! -e $BATS_TEST_TMPDIR/ran ]]
	assert_equal "$(git show dacli/001-add-a-file:new.up)" QUIET
}

@test "files written inside a submodule are reported as left out" {
	new_workspace
	commit_file .gitmodules '[submodule "vendor"]' 'path = vendor' 'url = ../vendor'
	git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),vendor"
	git commit -qm "Add a submodule"
	script_agent vendorer <<<'echo 42 | tee answer.txt >vendor/patch.c'

	run -0 change "Change it" "test ! -e vendor/patch.c"

	assert_contains "$output" "the submodule vendor is empty, because you have not initialised it"
	assert_contains "$output" "files written inside the empty submodule vendor are not saved"
	assert_equal "$(git show --name-only --format=)" answer.txt
}

@test "a mode lands even where the operator's git overlooks modes" {
	new_workspace
	git config core.fileMode false
	script_agent scripter <<<'echo true >new.sh; chmod +x new.sh'

	run -0 change

	assert_equal "$(git ls-tree --format='%(objectmode)' main new.sh check.sh answer.txt | xargs)" \
		"100644 100755 100755"
}

@test "a sparse checkout hides nothing from the agent, and stays sparse" {
	new_workspace
	commit_file shown/file old
	commit_file absent/file old
	git sparse-checkout set --sparse-index shown
	script_agent editor <<<'sed -i s/old/new/ absent/file; git add -u; git sparse-checkout set shown; echo new >shown/file'

	run -0 change

	assert_equal "$(git show main:absent/file) $(cat shown/file)" "new new"
	assert_equal "$(git status --porcelain)" ""
	[[ ! -e absent ]]
}

@test "a change to .dacli is refused as that, not as outside a claim" {
	new_workspace
	script_agent meddler <<<'mkdir .dacli; touch .dacli/x; echo "!.dacli/" >.gitignore'

	run -1 change

	assert_contains "$output" ".dacli/x (dacli's own workspace)"
}

@test "the agent's git leaves filtered files alone, and edits to them still land" {
	new_workspace
	git config filter.rot13.clean 'tr a-z n-za-m'
	git config filter.rot13.smudge 'tr a-z n-za-m'
	commit_file sub/.gitattributes '*.rot filter=rot13'
	commit_file sub/edited.rot hello
	commit_file sub/kept.rot hello
	echo 'local.rot filter=rot13' >.git/info/attributes
	commit_file local.rot hello
	script_agent resetter <<-'END'
		touch local.rot sub/*.rot
		echo 0 >answer.txt
		git stash -q
		git checkout -q .
		git reset -q --hard
		echo more >>sub/edited.rot
	END

	run -0 change "Change it" "touch sub/*.rot; git diff --exit-code"

	assert_equal "$(git show --name-only --format=)" sub/edited.rot
	assert_equal "$(xargs <sub/edited.rot)" "hello more"
}
