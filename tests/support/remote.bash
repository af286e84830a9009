# An executor, "box", that stands for another machine: it has a HOME of its own, and sees neither
# the repository nor the operator's HOME.

# In a workspace. It becomes the default.
add_box() {
	NODE=$BATS_TEST_TMPDIR/node
	mkdir -p "$NODE/home" "$NODE/bin"
	cat >"$NODE/start" <<-EOF
		#!/bin/sh
		export HOME=$NODE/home PATH=$NODE/bin:$NODE/home/.local/bin:$PATH SLURMD_NODENAME=n1
		export ASAN_OPTIONS=$ASAN_OPTIONS UBSAN_OPTIONS=$UBSAN_OPTIONS
		echo \$\$ >>$NODE/jobs
		. $NODE/profile
		bwrap --dev-bind / / --tmpfs $REPO --tmpfs $HOME --chdir / \\
			sh -c 'echo \$\$ >$NODE/worker; exec "\$@"' sh "\$@"
	EOF
	chmod +x "$NODE/start"
	on_login </dev/null
	dacli executor add box --arg "$NODE/start" --cache "$NODE/cache" >/dev/null
	dacli config default_executor box >/dev/null
}

remote_teardown() {
	end_background
	dacli kill --all --grace 1 >/dev/null 2>&1 || true
}

# on_login <SCRIPT: what the node does before it starts a worker.
on_login() {
	cat >"$NODE/profile"
}

# node_git <CASES: what the node's git does first, by its arguments. $git is the real one.
node_git() {
	printf '#!/bin/sh\ngit=%s\ncase "$*" in\n%s\nesac\nexec $git "$@"\n' "$(type -P git)" "$(cat)" \
		>"$NODE/bin/git"
	chmod +x "$NODE/bin/git"
}

job_count() {
	wc -l <"$NODE/jobs"
}

agent_is() {
	[[ $(dacli agents --json | jq -r '.agents[0].state') == "$1" ]]
}

# A process that nobody has reaped yet has ended too.
has_ended() {
	[[ $(ps -o stat= -p "$1") != [!Z]* ]]
}

# stranded_files RUN: the names in its snapshot, fetched from where its outcome says that it is.
stranded_files() {
	[[ $(<".dacli/runs/$1/outcome.md") =~ in\ the\ repository\ (.*):\ at\ ([^,]*), ]] &&
		git fetch -q "${BASH_REMATCH[@]:1}" && git ls-tree --name-only FETCH_HEAD
}
