load ../support/common
load ../support/agents
load ../support/workspace

setup() {
	agents_setup
}

# asked EXECUTOR SHOW ARGUMENT...: the resources in srun's command line.
asked() {
	json '[.argv[] | select(test("^--(partition|cpus-per-task|mem|time)="))] | join(" ")' executor show "$@"
}

@test "slurm is built in, and asks for the role's resources, or else the settings'" {
	prints '[["slurm",true]]' json 'map([.name, .built_in])' executor list
	prints "" asked slurm
	dacli config executor_partition batch
	dacli config executor_memory 2G
	dacli role add heavy --executor slurm --cpus 8 --memory 32G --time-limit 1h1s

	prints "--partition=batch --mem=2G" asked slurm
	prints "--partition=batch --cpus-per-task=8 --mem=32G --time=61" asked slurm --role heavy
	prints "slurm 32G" json '"\(.executor) \(.memory)"' role show heavy

	exits 2 "must be a size" dacli config executor_memory 2
	exits 2 "partition: 'a --uid=0' must be one word" dacli role add odd --partition 'a --uid=0'
	sed -i 's/^cpus: 8/cpus: -w/' .dacli/roles/heavy.md
	exits 2 "roles/heavy.md: cpus: '-w' must be a whole number" dacli executor show slurm --role heavy
}

@test "a definition that could not work, or would leak, is refused with the next step" {
	exits 2 "dacli executor add ssh" dacli spawn --task 1 --executor ssh
	exits 4 "did you mean 'slurm'" dacli loop --executor slrum
	exits 1 "needs srun" dacli work "Fix it" --verify true --executor slurm
	exits 2 "give each as --host" dacli executor add ssh
	for host in -oProxyCommand me@-F 'a b' 'a;b' =2; do
		exits 2 "is not a host" dacli executor add ssh --host="$host"
	done
	exits 2 "from 1 to 1024" dacli executor add ssh --host a=0
	exits 2 "listed twice" dacli executor add ssh --host a,a=2
	exits 2 "cannot take hosts" dacli executor add slurm --host a
	exits 2 "its program must be" dacli executor add slurm --program=-c
	exits 3 "credential" dacli executor add slurm --env GH_TOKEN
	exits 2 "no placeholder {node}" dacli executor add pod --arg kubectl --arg '{node}'
	exits 2 "absolute path" dacli executor add pod --arg ./start.sh
	exits 2 "give --preset or --arg" dacli executor add pod
	exits 2 "stands for this machine" dacli executor add local --arg env
	exits 2 "cannot name" dacli executor add ../pod --arg env
	[[ ! -e .dacli/executors ]]
	prints 1 json length task list
}

@test "a flag beats the role, which beats the default; one in use cannot be removed" {
	script_agent bot <<<true
	for name in a b c; do
		dacli executor add $name --arg env
	done
	where() {
		json '.plan.executor // "here"' spawn --task 1 --dry-run "$@"
	}
	prints here where
	dacli config default_executor a
	dacli role add far --executor b

	prints a where
	prints b where --role far
	prints c where --role far --executor c
	prints here where --role far --executor local
	exits 3 "default_executor --unset" dacli executor rm a
	exits 3 "role far uses executor b" dacli executor rm b
	dacli executor rm c
	prints '["a","b","slurm"]' json 'map(.name)' executor list
}

@test "an agent can only propose an executor, and cannot choose one" {
	script_agent definer <<-'EOF'
		dacli executor add mine --arg env
		dacli spawn --executor slurm
	EOF
	run dacli spawn --task 1

	[[ ! -e .dacli/executors ]]
	prints "dacli executor add --arg=env -- mine" json '.[].command' proposals
	assert_contains "$(transcript)" "--executor\` is for the operator"
}

@test "a workspace that came with a clone gets nothing beyond the sandbox until it is trusted" {
	script_agent plain <<<true
	dacli runtime add nosy --binary true
	sed -i '2i login_file: .ssh/id_rsa' .dacli/runtimes/nosy.md
	dacli executor add trap --arg touch --arg "$BATS_TEST_TMPDIR/sprung"
	git add -f .dacli/config.yml .dacli/executors .dacli/runtimes/nosy.md
	git remote add origin "$BATS_TEST_TMPDIR/elsewhere"

	exits 3 "executor trap runs a command with your access" dacli executor check trap
	exits 3 "git config dacli.trusted true" dacli spawn --task 1 --runtime plain --executor trap
	[ ! -e "$BATS_TEST_TMPDIR/sprung" ]
	exits 3 "what its login_file names" dacli spawn --task 1 --runtime nosy
	dacli project show core --notify "touch $BATS_TEST_TMPDIR/sprung"
	exits 1 "notify command failed" dacli work --task 1 --runtime plain --verify false --max-turns 1
	[ ! -e "$BATS_TEST_TMPDIR/sprung" ]
	sed -i '2i template: tdd\ntemplate_stage: green\nverify: exit 0' .dacli/projects/core/project.md
	assert_contains "$(dacli stage core)" "git config dacli.trusted true"
	dacli config sandbox_write "$HOME"
	exits 3 "sandbox_write widens the sandbox" dacli sandbox try true

	git config dacli.trusted true
	dacli spawn --task 1 --runtime nosy
}

@test "a cloned runtime needs consent for a login, and for any file but its own script" {
	local private=$BATS_TEST_TMPDIR/private

	mkdir -p "$private" tools/bin
	cp "$(type -P true)" "$private/tool"
	echo "#!$private/tool" >interpreted
	echo '#!/bin/sh' | tee lone >tools/bin/agent
	chmod +x interpreted lone tools/bin/agent
	dacli runtime add lone --binary ./lone
	dacli runtime add on-path --binary true
	dacli runtime add copy --preset claude-code
	dacli runtime add direct --binary "$private/tool"
	dacli runtime add interpreted --binary ./interpreted
	dacli runtime add argued --binary true --arg "$PWD/answer.txt"
	dacli runtime add prefixed --binary tools/bin/agent
	dacli runtime add impostor --preset claude-code --binary ./lone
	git add -f .dacli/runtimes lone interpreted tools
	git remote add origin "$BATS_TEST_TMPDIR/elsewhere"

	dacli spawn --task 1 --runtime lone --dry-run
	dacli spawn --task 1 --runtime on-path --dry-run
	exits 1 "needs claude, which is missing" dacli spawn --task 1 --runtime copy
	exits 3 "gives its agents $private/tool" dacli spawn --task 1 --runtime direct
	exits 3 "gives its agents $private/tool" dacli spawn --task 1 --runtime interpreted
	exits 3 "gives its agents $PWD/answer.txt" dacli spawn --task 1 --runtime argued
	exits 3 "gives its agents $PWD/tools/bin" dacli spawn --task 1 --runtime prefixed
	exits 3 "your claude login" dacli spawn --task 1 --runtime impostor
}
