# Choosing between bubblewrap and Landlock. sandbox.bats has what each of them promises.
load ../support/common
load ../support/agents

setup() {
	agents_setup
	script_agent prober <<<"! touch '$HOME/new' && echo 42 >answer.txt"
}

backend_used() {
	dacli runs show "$(last_run)" | sed -n 's/^sandbox: //p'
}

@test "where user namespaces are denied, Landlock confines, even with --cooperative" {
	denied=(bwrap --unshare-user --disable-userns --dev-bind / / --)

	run -0 "${denied[@]}" dacli work "Fix it" --verify ./check.sh --cooperative
	assert_equal "$(backend_used) $(git show main:answer.txt)" "landlock 42"

	DACLI_LANDLOCK_ABI=1 run -3 "${denied[@]}" dacli spawn --task 1
	[[ $output == *"bwrap: "*namespace*"Linux 5.19"*--cooperative* ]]
}

@test "with no sandbox too, a branch that the agent left is its change" {
	script_agent wanderer <<<'git switch -qc feature; echo 42 >answer.txt; git commit -qam Answer; git switch -q main'

	DACLI_LANDLOCK_ABI=1 run -0 bwrap --unshare-user --disable-userns --dev-bind / / -- \
		dacli work "Fix it" --verify ./check.sh --cooperative --runtime wanderer
	assert_equal "$(git show main:answer.txt)" 42
}

@test "the sandbox setting pins a back end, and nothing stands in for it" {
	run -2 dacli config sandbox none
	dacli config sandbox landlock
	mkdir tmp
	TMPDIR=$PWD/tmp run -0 spawn_writer
	assert_equal "$(backend_used)" landlock
	rmdir tmp

	dacli config sandbox bubblewrap
	hide_bwrap
	run -3 spawn_writer --cooperative
	assert_contains "$output" "config sandbox auto"
}

@test "runtime doctor exposes a sandbox that does not confine" {
	mkdir ~/bin
	printf '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done\nshift\nexec "$@"\n' >~/bin/bwrap
	chmod +x ~/bin/bwrap

	PATH=$HOME/bin:$PATH run -0 dacli runtime doctor

	assert_contains "$output" "incompatible: the sandbox does not prevent writing a read-only file"
}

@test "under Landlock, Python's multiprocessing is told the one setting that it needs" {
	locking='python3 -c "import multiprocessing; multiprocessing.Lock()"'
	dacli config sandbox landlock

	run -1 dacli sandbox try "$locking"
	assert_contains "$output" "to allow it: dacli config sandbox_write --add /dev/shm"
	dacli config sandbox_write --add /dev/shm
	dacli sandbox try "$locking"
}
