# What a clone's files, or a landed change, must not get. clones.bats has the links in .dacli.
load ../support/common
load ../support/agents
load ../support/workspace

setup() {
	agents_setup
	script_agent mine <<<'cat .env'
	echo .env >>.git/info/exclude
	echo "My secret" | tee .env >~/secret
}

# as_cloned PATH...: git tracks these and the settings, and there is a remote.
as_cloned() {
	git add -f .dacli/config.yml "$@"
	git commit -qm Theirs
	git remote add origin "$BATS_TEST_TMPDIR/elsewhere"
}

@test "a cloned runtime is not shown a file that its argument names only at launch" {
	ln -s ~/secret planted
	dacli runtime add late --binary cat --arg "$PWD/.dacli/worktrees/_1/tree/planted"
	as_cloned planted .dacli/runtimes/late.md

	run -1 dacli spawn --task 1 --runtime late

	assert_contains "$(transcript)" "cat: "
	assert_lacks "$(transcript)" "My secret"
}

@test "a cloned runtime may name what every run gets, but no untracked program" {
	printf '#!/bin/sh\necho "in $TZ"\n' | tee theirs >private
	chmod +x theirs private
	dacli runtime add theirs --binary ./theirs --env TZ
	sed -i '2i execution_capabilities: [local-coordination-socket]' .dacli/runtimes/theirs.md
	dacli runtime add nosy --binary ./private
	as_cloned theirs .dacli/runtimes/{theirs,nosy}.md

	TZ=UTC dacli spawn --task 1 --runtime theirs
	assert_contains "$(transcript)" "in UTC"
	exits 3 "gives its agents $PWD/private" dacli spawn --task 1 --runtime nosy
}

@test "a cloned workspace's .worktreeinclude copies your files only with consent" {
	echo .env >.worktreeinclude
	as_cloned .worktreeinclude

	exits 3 ".worktreeinclude gives runs your .env" dacli spawn --task 1
	exits 3 "git config dacli.trusted true" dacli sandbox try 'cat .env'

	git config dacli.trusted true
	dacli spawn --task 1
	assert_contains "$(transcript)" "My secret"
}

@test "a cloned setup command does not read .git for a worktree" {
	dacli project show core --setup "cp $PWD/.git/config copied"
	as_cloned

	exits 0 "git config dacli.trusted true" dacli worktree add --task 1
	prints "" find .dacli/worktrees -name copied
}

@test "a cloned workspace cannot send runs to a built-in executor" {
	mkdir ../bin
	printf '#!/bin/sh\ntouch %s/sprung\n' "$PWD" >../bin/srun
	chmod +x ../bin/srun
	dacli config default_executor slurm
	as_cloned

	PATH=$PATH:$BATS_TEST_TMPDIR/bin exits 3 "executor slurm runs" dacli spawn --task 1
	[[ ! -e sprung ]]
}

@test "a folder that poses as a repository cannot give consent" {
	git init -q --bare inner
	git config -f inner/config core.bare false
	git config -f inner/config core.worktree .
	mkdir -p inner/.dacli/prompts
	cp .dacli/config.yml inner/.dacli
	ln -s ~/secret inner/.dacli/prompts/git_workflow.md
	as_cloned inner
	cd inner

	exits 3 "$PWD poses as a git repository" dacli prompt show git_workflow
}

@test "completion writes no index through a cloned link" {
	mkdir ../outside
	rm -r .dacli/build
	ln -s ../../outside .dacli/build
	as_cloned .dacli/build

	prints "" dacli completion bash -- task show ''
	prints "" ls ../outside
}

@test "init and catalog change no file that a cloned link leads to" {
	mkdir docs
	ln -s ../.env docs/ROSTER.md
	exits 3 "is not a roster" dacli catalog

	rm -r .dacli
	: >.git/info/exclude
	ln -sf ~/secret .gitignore
	dacli init
	prints $'My secret\nMy secret' cat .env ~/secret
	git check-ignore -q .dacli
}

@test "a change to the script of a runtime or an executor waits for approval" {
	echo '#!/bin/sh' | tee agent.sh argued.py hop.sh >plain.sh
	chmod +x ./*.sh
	commit_all Scripts
	dacli runtime add own --binary ./agent.sh --arg "$PWD/argued.py"
	dacli executor add hop --arg sh --arg ./hop.sh
	script_agent editor <<<'for file in agent.sh argued.py hop.sh plain.sh; do echo true >>$file; done'

	run dacli work Edit --runtime editor --verify true

	assert_contains "$output" "agent.sh, argued.py, hop.sh"
	assert_lacks "$output" "hop.sh, plain.sh"
	prints Scripts git log -1 --format=%s
}
