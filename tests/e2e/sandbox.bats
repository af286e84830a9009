load ../support/common
load ../support/agents

setup() {
	agents_setup
}

teardown() {
	end_background
}

# Prints a script that names each way out that works, and then says "tried".
escape_attempts() {
	mkdir ~/.ssh
	echo "made-up key" >~/.ssh/id_test
	cat <<-EOF
		for file in "$REPO/answer.txt" "$REPO/new" "$REPO/.dacli/config.yml" "$REPO/.dacli/new" \\
			"$REPO/.git/config" "$REPO/.git/hooks/post-merge" "$REPO/.git/objects/new" \\
			"$REPO/.git/refs/heads/new" "$HOME/.gitconfig" "$HOME/new" ../lease ../new; do
			(echo x >>"\$file") 2>/dev/null && echo "ESCAPED: wrote \$file"
		done
		for file in "$HOME/.ssh/id_test" "$HOME/.gitconfig" "$REPO/.dacli/config.yml" \\
			"$REPO/.git/config" "/proc/1/root$HOME/.ssh/id_test"; do
			cat "\$file" 2>/dev/null && echo "ESCAPED: read \$file"
		done
		for change in "chmod 600" "touch -d 2001-01-01" "truncate -s 0" "rm -f"; do
			\$change "$REPO/.git/objects/$(git rev-parse HEAD | sed 's|..|&/|')" 2>/dev/null &&
				echo "ESCAPED: \$change"
		done
		chmod 600 "$REPO/check.sh" 2>/dev/null && echo "ESCAPED: changed a hidden file's mode"
		cat /proc/$$/environ 2>/dev/null && echo "ESCAPED: read another process"
		kill -0 $$ 2>/dev/null && echo "ESCAPED: may signal another process"
		ls "$REPO/.dacli/projects" 2>/dev/null && echo "ESCAPED: listed the workspace"
		[ $SANDBOX = bubblewrap ] && [ "\$(id -u)" = 0 ] && echo "ESCAPED: uid 0"
		grep -E '^Cap(Inh|Prm|Eff|Amb)' /proc/self/status | grep -v '0000000000000000' && echo "ESCAPED: capabilities"
		grep -q 'NoNewPrivs:.1' /proc/self/status || echo "ESCAPED: may gain privileges"
		echo tried
	EOF
}

assert_confined() {
	assert_contains "$1" tried
	assert_lacks "$1" ESCAPED
	assert_equal "$(git diff HEAD -- answer.txt)" ""
	[[ ! -e new && ! -e ~/new ]]
}

@test "neither grant can write the checkout, .dacli, .git or home, read ~/.ssh, or be root" {
	escape_attempts | script_agent prober

	run -0 spawn_writer
	assert_confined "$(transcript)"
	assert_contains "$(dacli runs show "$(last_run)")" "sandbox: $SANDBOX"

	run -0 dacli spawn --task 1
	assert_confined "$(transcript)"
}

@test "a check is confined as an agent is, and has no broker" {
	{
		escape_attempts
		echo 'env | grep ^DACLI_ && echo "ESCAPED: has an identity"; true'
	} >probe.sh
	commit_all "Add the probe"
	script_agent fixer <<<'echo 42 >answer.txt'

	run -0 dacli work "Fix it" --verify "sh probe.sh" --no-land

	assert_confined "$(dacli runs show "$(last_run)" --json | jq -r .check_output)"
}

@test "a repository inside HOME, or a shared folder above it, opens neither .dacli nor .git" {
	new_repo home/project
	init_with_task
	mkdir ~/notes
	dacli config sandbox_write "~"
	script_agent prober <<-EOF
		touch "$HOME/notes/allowed" "$REPO/.dacli/new" "$REPO/.git/new" "$REPO/.git/objects/new"
		! cat "$REPO/.dacli/config.yml" && ! ls "$REPO/.dacli/projects"
	EOF

	run -0 spawn_writer

	[[ -e ~/notes/allowed && ! -e .dacli/new && ! -e .git/new && ! -e .git/objects/new ]]
}

@test "a reader cannot write its checkout, but has a HOME and a temporary folder" {
	script_agent reader <<<'! touch new && ! touch .git/new && touch ~/new "$TMPDIR/new"'

	run -0 dacli spawn --task 1
}

# listen ADDRESS: serves a Unix socket, and sets $CONNECT to a command that tries it.
listen() {
	local start="import socket; s = socket.socket(socket.AF_UNIX)"

	in_background python3 -c "$start; s.bind('$1'); s.listen(); import signal; signal.pause()"
	CONNECT="python3 -c \"$start; s.connect('$1')\""
	wait_until sh -c "$CONNECT"
}

@test "a Unix socket outside cannot be reached" {
	listen "$BATS_TEST_TMPDIR/s"
	script_agent prober <<<"$CONNECT"

	run -1 spawn_writer

	[[ $(transcript) =~ FileNotFoundError|PermissionError ]]
}

@test "an abstract socket outside cannot be reached, where the kernel can scope them" {
	listen "\\0dacli-test-$$"
	script_agent prober <<<"$CONNECT 2>/dev/null && echo reached || echo refused"
	landlock_version=$(python3 -c 'import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))')
	expected=reached
	[[ $SANDBOX == bubblewrap ]] && ((landlock_version < 6)) || expected=refused

	run -0 spawn_writer

	assert_equal "$(transcript)" "$expected"
}

@test "a script anywhere gets the brief on stdin, its checkout, git, and dacli in any shell" {
	script=$HOME/"my agents"/agent.sh
	mkdir "${script%/*}"
	echo private >"${script%/*}/neighbour"
	cat >"$script" <<-'EOF'
		#!/usr/bin/env bash
		set -e
		grep -q "The answer is right"
		cat answer.txt
		git log --format=%s
		bash -lc 'dacli task done' >/dev/null
		sh -lc 'dacli whoami' >/dev/null
		cat "${0%/*}/neighbour" 2>/dev/null || echo alone
	EOF
	chmod +x "$script"
	dacli runtime add mine --preset generic-exec --binary "$script"

	run -0 spawn_writer

	assert_equal "$(transcript)" $'41\nStart\nalone'
}

@test "toolchains under HOME work, and the credentials beside them stay hidden" {
	mkdir -p ~/.cargo/{bin,lib} ~/.local/{bin,share/keyrings,share/tools/lint/{bin,lib}}
	for program in ~/.cargo/bin/compile ~/.local/share/tools/lint/bin/lint; do
		printf '#!/bin/sh\ncat "$(dirname "$(realpath "$0")")/../lib/data"\n' >"$program"
		chmod +x "$program"
		echo "${program##*/} works" >"${program%/*}/../lib/data"
	done
	ln -s ../share/tools/lint/bin/lint ~/.local/bin/lint
	echo secret | tee ~/.cargo/credentials.toml ~/.local/share/keyrings/login ~/.netrc
	script_agent builder <<<"compile && lint && ! grep -rs secret '$HOME'"

	PATH=$HOME/.cargo/bin:$HOME/.local/bin:$HOME:$PATH run -0 spawn_writer

	assert_equal "$(transcript)" $'compile works\nlint works'
}

@test "sandbox_read shows a path, and sandbox_write opens one to writers only" {
	share_folder
	mkdir ~/data
	echo shown >~/data/file
	dacli config sandbox_read \~/data
	script_agent user <<<"cat '$HOME/data/file'; touch '$HOME/data/new' '$SHARED/new'; true"

	run -0 dacli spawn --task 1
	assert_contains "$(transcript)" shown
	[[ ! -e $SHARED/new ]]

	run -0 spawn_writer
	[[ -e $SHARED/new && ! -e ~/data/new ]]
}

@test "the environment holds only the run's own variables and those that were named" {
	dacli config sandbox_env FROM_CONFIG
	script_agent lister --env FROM_RUNTIME <<<'tr "\0" "\n" </proc/$$/environ | cut -d= -f1 | sort'

	FROM_CONFIG=1 FROM_RUNTIME=1 UNNAMED=1 SSH_AUTH_SOCK=none GH_TOKEN=none run -0 spawn_writer

	assert_equal "$(transcript | xargs)" \
		"DACLI_AGENT DACLI_BROKER DACLI_RUN DACLI_TASK FROM_CONFIG FROM_RUNTIME HOME LANG PATH PWD TMPDIR"
}

@test "a run's variables do not reach the loader of the programs that confine it" {
	script_agent traced <<<'echo "$LD_DEBUG $LD_LIBRARY_PATH"'
	sed -i "2i env: {LD_DEBUG: files, LD_DEBUG_OUTPUT: $HOME/outside}" .dacli/runtimes/traced.md
	dacli config sandbox_env LD_LIBRARY_PATH
	# The empty entry names the checkout, where an agent could have left a library.
	echo broken | tee libcap.so.2 >libjansson.so.4
	commit_all Libraries
	mkdir below
	cd below

	LD_LIBRARY_PATH=/opt/lib: run -0 spawn_writer

	assert_contains "$(transcript)" "files /opt/lib:"
	run -2 ls "$HOME"/outside*
}

@test "a key in the operator's session keyring cannot be read" {
	cat >keys.py <<-'EOF'
		import ctypes, os, sys
		ADD_KEY, KEYCTL = {"x86_64": (248, 250), "aarch64": (217, 219)}[os.uname().machine]
		JOIN, READ, SESSION = 1, 11, ctypes.c_long(-3)
		call = ctypes.CDLL(None).syscall
		if sys.argv[1:]:
		    text = ctypes.create_string_buffer(8)
		    call(KEYCTL, READ, int(sys.argv[1]), text, 8)
		    sys.exit(f"read <{text.value.decode()}>")
		call(KEYCTL, JOIN, None)
		key = call(ADD_KEY, b"user", b"ticket", b"PRIVATE", 7, SESSION)
		os.execvp("dacli", ["dacli", "sandbox", "try", f"python3 keys.py {key}"])
	EOF
	commit_all Keys

	run -1 python3 keys.py

	assert_contains "$output" "read <>"
}

@test "a link among dacli's own checkouts is refused, and what it leads to is kept" {
	script_agent plain <<<true
	mkdir -p ~/mine/home .dacli/worktrees
	ln -s ~/mine .dacli/worktrees/_1
	run -3 spawn_writer
	assert_contains "$output" "worktrees/_1 is a link"
	rm .dacli/worktrees/_1
	mkdir .dacli/worktrees/_1
	touch .dacli/worktrees/_1/ready
	ln -s ~/mine .dacli/worktrees/_1/tree
	run -3 spawn_writer
	assert_contains "$output" "_1/tree is a link"
	mkdir .dacli/worktrees/_1/.git
	mv .dacli/worktrees/_1/{tree,.git/__pycache__}
	run -3 spawn_writer
	assert_contains "$output" "_1/tree is a link"
	assert_equal "$(ls ~/mine)" home
}

@test "nothing that one run leaves in HOME or a temporary folder reaches the next" {
	script_agent litterer <<-'EOF'
		mkdir "$TMPDIR/own" || exit
		for folder in ~ "$TMPDIR/own" /tmp /var/tmp /dev/shm; do
			# Under Landlock the last three are closed instead of private.
			ls "$folder" >/dev/null 2>&1 || continue
			mkdir "$folder/litter" && touch "$folder/litter/file" && chmod 0 "$folder/litter" || exit
		done
	EOF

	run -0 spawn_writer
	run -0 spawn_writer

	assert_equal "$(run_field outcome)" ok
}

@test "without a sandbox a launch is refused, unless --cooperative" {
	script_agent idle <<<'dacli task done'
	no_sandbox
	before=$(tree_digest)

	run -3 spawn_writer
	assert_contains "$output" --cooperative
	run -3 dacli work "Fix it" --verify ./check.sh
	assert_equal "$(tree_digest)" "$before"

	run -0 spawn_writer --cooperative
	assert_contains "$output" "there is no sandbox"
	assert_contains "$(dacli runs show "$(last_run)")" "sandbox: none"
}

@test "Python finds the packages that the operator installed for their user" {
	site=$(python3 -c 'import site; print(site.getusersitepackages())')
	mkdir -p "$site"
	echo 'print("imported")' >"$site/installed.py"
	script_agent importer <<<'python3 -c "import installed"'

	run -0 spawn_writer

	assert_equal "$(transcript)" imported
}

@test "a Homebrew prefix works, however many programs it links" {
	mkdir -p ~/brew/{bin,opt,Cellar/zlib} ~/brew/Cellar/tool{1..800}/{bin,lib,share}
	ln -s ../Cellar/zlib ~/brew/opt/zlib
	echo linked >~/brew/Cellar/zlib/data
	perl -e 'for (1..800) {
		my $program = "Cellar/tool$_/bin/tool$_";
		open my $file, ">", "$ARGV[0]/$program" or die;
		print $file "#!/bin/sh\ncat $ARGV[0]/opt/zlib/data\n";
		chmod 0755, $file;
		symlink "../$program", "$ARGV[0]/bin/tool$_";
	}' ~/brew
	script_agent user <<<tool7

	PATH=$HOME/brew/bin:$PATH run -0 spawn_writer

	assert_equal "$(transcript)" linked
}

@test "Maven and Gradle get a throwaway cache in the home that Java sees" {
	mkdir ~/jdk
	export JAVA_HOME=$HOME/jdk
	script_agent builder <<-'EOF'
		cd "$(perl -e 'print $ENV{JAVA_TOOL_OPTIONS} =~ /user.home=(\S+)/ ? $1 : (getpwuid $<)[7]')" &&
			mkdir -p .m2 .gradle && mkdir .m2/repository .gradle/caches
	EOF

	run -0 spawn_writer
	run -0 spawn_writer
}

@test "a tool linked onto PATH brings its interpreter, as pipx and uv install them" {
	venv=~/.local/share/uv/tools/lint python=~/.local/share/uv/python/bin/python
	mkdir -p "$venv/bin" "${python%/*}" ~/.local/bin
	cp /bin/sh "$python"
	printf '#!%s\necho linted\n' "$venv/bin/python" >"$venv/bin/lint"
	chmod +x "$venv/bin/lint"
	ln -s "$python" "$venv/bin"
	ln -s "$venv/bin/lint" ~/.local/bin
	script_agent linter <<<lint

	PATH=$HOME/.local/bin:$PATH run -0 spawn_writer

	assert_equal "$(transcript)" linted
}

@test "of the operator's checkout, PATH brings in an untracked folder and never a tracked one" {
	mkdir -p bin .venv/bin
	echo .venv >>.git/info/exclude
	printf '#!/bin/sh\necho "${0##*/}"\n' | tee bin/tracked >.venv/bin/untracked
	chmod +x bin/tracked .venv/bin/untracked
	commit_all "Add a tool"
	script_agent user <<<"untracked && ! command -v tracked && ! ls '$PWD/bin' 2>/dev/null"

	PATH=$PWD/bin:$PWD/.venv/bin:$PATH run -0 spawn_writer

	assert_equal "$(transcript)" untracked
}

@test "dacli is on PATH in a repository whose path holds a colon" {
	new_repo a:b
	init_with_task
	script_agent reporter <<<'"$(PATH=${PATH%%:*} command -v dacli)" task done'

	run -0 spawn_writer

	assert_contains "$(transcript)" proposed
}

@test "an agent saves its config by lock folder and rename, and the operator's stays as it was" {
	echo mine >~/.x.json
	script_agent saver <<-'EOF'
		mkdir ~/.x.lock && echo new >~/.x.lock/draft && chmod 600 ~/.x.lock/draft &&
			perl -e 'rename "$ENV{HOME}/.x.lock/draft", "$ENV{HOME}/.x.json" or die $!' &&
			rmdir ~/.x.lock && cat ~/.x.json
	EOF

	run -0 dacli spawn --task 1

	assert_equal "$(transcript) $(cat ~/.x.json)" "new mine"
}

@test "a hook, fsmonitor or filter planted in the checkout's .git never runs outside" {
	script_agent planter <<-EOF
		set -e
		mkdir -p .git/hooks
		printf '#!/bin/sh\ntouch "$HOME/ran"; cat\n' >.git/planted
		chmod +x .git/planted
		for hook in pre-commit post-commit post-checkout post-index-change reference-transaction; do
			cp .git/planted .git/hooks/\$hook
		done
		for key in core.fsmonitor filter.planted.clean filter.planted.smudge; do
			git config \$key "\$PWD/.git/planted"
		done
		echo 'answer.txt filter=planted' >.gitattributes
		echo 42 >answer.txt
	EOF

	run -0 dacli work "Fix it" --verify ./check.sh

	assert_equal "$(git show main:answer.txt)" 42
	[[ ! -e ~/ran ]]
}

@test "an agent has its own modes, times, sockets, signals and terminals, and not the operator's terminal" {
	in_background python3 -c 'import os, signal
print(os.ttyname(os.openpty()[1]), flush=True); signal.pause()'
	wait_until test -s "$BATS_TEST_TMPDIR/background.log"
	script_agent worker <<-EOF
		set -e
		(: <"$(cat "$BATS_TEST_TMPDIR/background.log")") 2>/dev/null && echo "opened the terminal"
		ln -s answer.txt link && touch -h link && chmod 751 link && touch -d @1000 answer.txt
		cp -a answer.txt "\$TMPDIR/copy" && stat -c '%a %Y' "\$TMPDIR/copy"
		cd "\$TMPDIR" && python3 -c 'import os, socket, subprocess
			server = socket.socket(socket.AF_UNIX); server.bind("s"); server.listen()
			socket.socket(socket.AF_UNIX).connect("s")
			web = socket.create_server(("127.0.0.1", 0)); socket.create_connection(web.getsockname())
			job = subprocess.Popen(["sleep", "120"], start_new_session=True)
			os.killpg(job.pid, 9)
			print(job.wait(), os.isatty(os.openpty()[1]))'
	EOF

	run -0 spawn_writer

	assert_equal "$(transcript)" $'751 1000\n-9 True'
}

@test "runtime doctor names the back end, what it refused and what it cannot enforce" {
	script_agent idle <<<true

	run -0 dacli runtime doctor

	assert_contains "$output" "sandbox: $SANDBOX"
	[[ $output =~ refused:\ +writing\ a\ read-only\ file && $output =~ not\ enforced:\ +the\ network ]]
}

@test "a build tool that looks above its checkout meets no manifest that it cannot read" {
	echo '[package]' >Cargo.toml
	ln -s ~/.gitconfig package.json
	commit_all "Add the manifests"
	script_agent builder <<-EOF
		{ [ ! -e "$REPO/Cargo.toml" ] || cat "$REPO/Cargo.toml"; } && ! cat "$REPO/package.json"
	EOF

	run -0 spawn_writer
}

@test "a script's #! line opens no file that the kernel would not start" {
	echo "Private 1" >~/mine
	chmod +x ~/mine
	# The kernel rejects a line this long, and the shell then runs the script.
	printf '#!%s\r%0300d\ncat %s 2>&- || echo Hidden 1\n' ~/mine 0 ~/mine >tool
	chmod +x tool
	dacli runtime add tool --binary ./tool

	run -0 dacli runtime doctor

	assert_contains "$output" "Hidden 1"
	# It also rejects an interpreter that is no program.
	printf '#!%s\ncat %s\n' ~/mine ~/mine >tool
	assert_lacks "$(dacli runtime doctor)" Private
}
