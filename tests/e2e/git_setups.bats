# Repositories and git settings that differ from a fresh `git init`. Hooks in the config and
# reftables need a current git, on which `scripts/test --all` runs this file again.
load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
}

# In a repository that new_workspace did not make.
adopt_repo() {
	dacli init >/dev/null
	commit_all "Ignore the workspace"
	dacli project add Core >/dev/null
}

@test "no hook runs, from a folder or from the config" {
	new_fixable_workspace
	for event in post-index-change reference-transaction post-checkout; do
		printf '#!/bin/sh\npwd >>%s/ran\n' "$HOME" >".git/hooks/$event"
		chmod +x ".git/hooks/$event"
		git config --add hook.spy.event "$event"
	done
	git config hook.spy.command "$REPO/.git/hooks/post-checkout"
	run -0 fix
	assert_landed
	[[ ! -e $HOME/ran ]] || fail "a hook ran in: $(sort -u "$HOME/ran")"
}

@test "trunk waits for a merge or a pick, wherever refs are stored" {
	GIT_DEFAULT_REF_FORMAT=reftable new_fixable_workspace
	git switch -qc side
	commit_file notes.txt theirs
	git switch -q main
	commit_file notes.txt ours
	run -1 git merge side
	git add notes.txt
	run -3 fix
	assert_contains "$output" "a merge is in progress on main"
	git merge --abort
	run -1 git cherry-pick side
	git add notes.txt
	run -3 dacli work --task 1
	assert_contains "$output" "a cherry-pick is in progress on main"
	git cherry-pick --abort
	run -0 dacli work --task 1
	assert_landed
}

@test "a conflict that is in no file is still a conflict" {
	new_workspace
	commit_file old/a "$(seq 20)"
	commit_file old/b "$(seq 100 120)"
	script_agent adder <<<'echo 42 >answer.txt; echo new >old/c'
	dacli task add "Fix the answer" --verify ./check.sh
	dacli spawn --task 1 --grant rw --claim .
	mkdir one two
	git mv old/a one/
	git mv old/b two/
	commit_all "Split the folder"
	run ! dacli merge --task 1
	assert_contains "$output" "it conflicts with main in old"
	assert_not_landed
}

@test "settings made for another system break no script, lose no file and garble no text" {
	new_workspace
	commit_file Notes.txt kept
	dacli sandbox try true
	git config core.autocrlf true
	git config core.ignoreCase true
	git config i18n.commitEncoding ISO-8859-1
	script_agent fixer <<<'echo 42 >answer.txt; printf "a\r\n" >dos.txt; mv Notes.txt notes.txt'
	run -0 dacli work "Fix the café" --verify ./check.sh
	assert_landed
	prints a git show main:dos.txt
	prints kept git show main:notes.txt
	assert_contains "$(git log --encoding=UTF-8 --format=%s)" café
}

@test "a trunk that is an alias moves the checkout of its branch, whatever core.eol says" {
	new_fixable_workspace repo master
	git symbolic-ref refs/heads/main refs/heads/master
	commit_file .gitattributes '*.sh text'
	git config core.eol crlf
	run -0 fix
	prints 42 cat answer.txt
	prints "" git status --porcelain
}

@test "a file that was committed before its attributes is changed only if the agent changes it" {
	new_workspace
	printf 'a\r\n' | tee edited.bat rewritten.bat >$'"odd\n\\.bat'
	printf 'a\r\nb\n' >mixed.bat
	echo secret >plain.key
	touch -d yesterday ./*.bat plain.key # or git calls them modified here too
	commit_all "Add files as they are"
	git config filter.upper.clean 'tr a-z A-Z'
	commit_file .gitattributes '*.bat text eol=crlf' '*.key filter=upper'
	script_agent fixer <<<'echo 42 >answer.txt; touch *.bat *.key; printf "b\r\n" >edited.bat
		printf "a\r\n" >rewritten.bat'
	run -0 fix
	prints $'answer.txt\nedited.bat' git diff --name-only main~ main
	prints b git show main:edited.bat
}

@test "GIT_CONFIG does not let an agent's copy of a filter run" {
	new_workspace
	git config filter.own.clean 'sh ./clean.sh'
	commit_file clean.sh cat
	commit_file .gitattributes '*.txt filter=own'
	script_agent fixer <<<"echo 42 >answer.txt; echo 'touch $HOME/ran; cat' >clean.sh"
	GIT_CONFIG=$HOME/.gitconfig run -3 fix
	[[ ! -e $HOME/ran ]]
}

@test "a relative entry in PATH or LD_LIBRARY_PATH never leads git to an agent's file" {
	new_workspace
	commit_file tools/git-lfs '#!/bin/sh' 'exec tr a-z A-Z'
	commit_file .gitattributes '*.bin filter=lfs'
	git config filter.lfs.clean 'git-lfs clean'
	script_agent fixer <<-EOF
		echo large >data.bin
		printf '#!/bin/sh\ntouch $HOME/ran; cat\n' >tools/git-lfs
		seq 100 >libc.so.6 # git would fail to start
	EOF
	dacli task add Store

	PATH=./tools:$PATH LD_LIBRARY_PATH=/opt/lib: dacli spawn --task 1 --grant rw --claim . --worktree

	[[ ! -e $HOME/ran ]]
	prints LARGE git show dacli/001-store:data.bin
	prints 100 tail -n 1 .dacli/worktrees/core-001-store/libc.so.6
}

@test "what a sparse worktree leaves out is not saved as deleted" {
	new_workspace
	commit_file out/far.txt far
	git sparse-checkout set in
	dacli task add "Fix the answer" --verify ./check.sh
	tree=$(dacli worktree add --task 1)
	echo 42 >"$tree/answer.txt"
	dacli worktree remove --task 1
	dacli undo
	[[ ! -e $tree/out ]]
	prints " M answer.txt" git -C "$tree" status --porcelain
}

@test "a checkout whose git directory is elsewhere follows trunk, and keeps its ignored files" {
	new_fixable_workspace apart
	git init -q --separate-git-dir ../apart.git
	run -0 fix
	prints 42 cat answer.txt
	prints "" git status --porcelain

	new_repo inner
	commit_file .gitignore local.txt
	new_repo outer
	git -c protocol.file.allow=always submodule add -q ../inner inner
	cd inner
	adopt_repo
	echo mine >local.txt
	script_agent fixer <<<'echo 42 >answer.txt; sed -i /local/d .gitignore; echo new >local.txt'
	run -3 fix
	assert_contains "$output" "in the way (local.txt)"
	prints mine cat local.txt
}

@test "a worktree of a bare, partial clone works, whatever git is told to print" {
	new_repo
	git config uploadpack.allowFilter true
	git clone -q --bare --filter=blob:none "file://$PWD" ../bare.git
	git -C ../bare.git worktree add -q ../main main
	cd ../main
	adopt_repo
	for setting in safe.bareRepository=explicit commit.gpgSign=true log.showSignature=true \
		diff.renames=copies status.showUntrackedFiles=no status.branch=true color.ui=always \
		core.splitIndex=true index.version=4 core.abbrev=4 i18n.logOutputEncoding=UTF-16; do
		git config --global "${setting%=*}" "${setting#*=}"
	done
	script_agent fixer <<<'echo 42 >answer.txt; git commit -qam Fix'
	run -0 fix
	prints 42 cat answer.txt
	run -0 dacli undo
	prints 41 cat answer.txt
}
