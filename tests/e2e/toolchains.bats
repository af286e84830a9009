load ../support/common
load ../support/projects

setup() {
	common_setup
	new_workspace
}

# write FILE LINE...
write() {
	mkdir -p "${1%/*}"
	printf '%s\n' "${@:2}" >"$1"
}

# Runs each command that $output advises.
follow_advice() {
	local advice

	advice=$(sed -n 's/.*to allow it: //p' <<<"$output")
	[[ -n $advice ]] || fail "no advice in: $output" || return
	bash -ec "$advice"
}

@test "a project gets its tool's cache to read and add to, wherever that was moved" {
	export CARGO_HOME=$HOME/rust
	write ~/rust/registry/cache/hub/dep-1.0.0.crate crate
	write ~/rust/credentials.toml 'token = "hunter2"'
	write ~/rust/config.toml '[registries.hub]' 'index = "sparse+https://me:hunter2@hub.example/"' \
		'token = "hunter2"'
	run -0 dacli sandbox try 'test ! -e ~/.cargo/registry'
	write crates/app/Cargo.toml '[package]'

	builds 'cd ~/.cargo/registry/cache/hub && grep crate dep-1.0.0.crate && mkdir new; cd "$OLDPWD"; test -d ~/.cargo/registry/cache/hub/new'

	assert_sealed .cargo/registry
	run -0 dacli sandbox try 'cat ~/.cargo/config.toml'
	assert_equal "$output" $'[registries.hub]\nindex = "sparse+https://hub.example/"'
}

@test "version managers find their installs, and variables name mirrors without logins" {
	write ~/.asdf/installs/lua/5/lua asdf
	write ~/.tool-versions 'lua 5'
	write ~/.volta/tools/user/platform.json volta
	write ~/.local/share/mise/installs/zig/1/zig mise
	write ~/.config/mise/config.toml '[env]' 'X = "hunter2"' '[tools]' 'zig = "1"'

	GOPROXY=https://me:hunter2@go.example,direct run -0 dacli sandbox try 'cat ~/.tool-versions \
		$ASDF_DATA_DIR/installs/lua/5/lua $VOLTA_HOME/tools/user/platform.json \
		$MISE_DATA_DIR/installs/zig/1/zig ~/.config/mise/config.toml; echo $GOPROXY'

	assert_equal "$(xargs <<<"$output")" "lua 5 asdf volta mise [tools] zig = 1 https://go.example,direct"
}

@test "a failed check names what it was denied, and following the advice makes it pass" {
	write ~/kept/file kept
	write "$HOME/test data/input" input
	write ~/.config/tool/rc rc
	mkdir ~/out
	dacli config sandbox_read \~/kept
	export FLAVOUR=plain
	command="cat '$HOME/test data/input' ~/.config/tool/rc; a=\$?; touch '$HOME/out/new' && : \${FLAVOUR?} && exit \$a"
	script_agent fixer <<<'echo 42 >answer.txt'

	run -1 dacli work "Fix the answer" --verify "$command" --max-turns 1
	assert_contains "$output" "$HOME/test data/input is hidden in the sandbox"
	assert_contains "$output" "dacli config sandbox_write --add '~/out'"
	follow_advice
	run -1 dacli sandbox try "$command"
	assert_contains "$output" "dacli config sandbox_env --add FLAVOUR"
	follow_advice

	run -0 dacli sandbox try "$command"
	assert_equal "$output" $'input\nrc'
	assert_contains "$(dacli config sandbox_read)" \~/kept
	run -2 dacli config max_turns --add 2
}

@test "a command line that configure prints is no denial, so a failing check keeps its turns" {
	command='echo "checking for a race-free mkdir -p... /bin/mkdir -p"; grep -q 42 answer.txt'
	script_agent learner <<<'if grep 43 answer.txt; then echo 42; else echo 43; fi | tail -1 >new; mv new answer.txt'

	run -0 dacli work "Fix the answer" --verify "$command"

	assert_contains "$output" "turn 2/3"
	assert_lacks "$output" "in the sandbox"
	assert_equal "$(git show main:answer.txt)" 42
}

@test "a check's colours are dropped, and reveal no secret that they split" {
	key=dac11a9e7701$(printf 'ab3de6%.0s' {1..6})

	run -0 dacli sandbox try "printf '\\033[1;32m\\033[Kok\\033(B\\033[m \\033[2J ${key:0:3}\\033[0m${key:3} \\033[3'"

	assert_equal "$output" 'ok \x1b[2J [redacted] \x1b[3'
}

@test "a Python environment that git does not ignore is left out, links and all, but not the sources beside it" {
	script_agent builder <<-'END'
		echo 42 >answer.txt
		for dir in .venv tool .; do
			python3 -m venv --without-pip $dir
			(cd $dir/lib/python*/site-packages && touch package.py)
		done
		touch .venv/LICENSE tool/main.py tool/lib/helper.py
	END

	run -0 dacli work "Fix the answer" --verify 'grep -q 42 answer.txt'

	assert_equal "$(git show --name-only --format= main | xargs)" "answer.txt tool/lib/helper.py tool/main.py"
}

@test "a folder that configure built in is left out, unless it holds the sources too" {
	script_agent builder <<-'END'
		echo 42 >answer.txt
		mkdir _build vendored own
		touch _build/config.status _build/config.h vendored/config.status vendored/configure
		touch own/config.status own/configure.ac
	END

	run -0 dacli work "Fix the answer" --verify 'grep -q 42 answer.txt'

	assert_equal "$(git show --name-only --format= main | xargs)" \
		"answer.txt own/config.status own/configure.ac vendored/config.status vendored/configure"
}

@test "a failed agent names the program that it could not see" {
	write ~/lint '#!/bin/sh'
	chmod +x ~/lint
	PATH=$PATH:$HOME
	script_agent linter <<<lint
	dacli task add "Lint the code" >/dev/null

	run -1 dacli spawn --task 1
	follow_advice

	run -0 dacli spawn --task 1
}

@test "no advice opens a credential, HOME, the workspace, or a shared cache for writing" {
	write ~/.ssh/config host
	write ~/.cargo/credentials.toml token
	write ~/.cargo/registry/cache/hub/dep.crate crate
	write ~/app/.env secret
	write ~/private/notes notes
	chmod 600 ~/private/notes
	ln -s .ssh ~/harmless

	for path in ~ ~/.. ~/.ssh/config ~/harmless ~/.cargo ~/.cargo/registry/cache ~/app ~/private . .dacli /usr; do
		assert_equal "$path $(dacli sandbox path "$path" --json | jq -c '[.remedy, .why_not != null]')" \
			"$path [null,true]"
	done
	MY_KEY=1 run -1 dacli sandbox try "cat ~/.ssh/config '$PWD/answer.txt'; : \${MY_KEY?}"
	assert_contains "$output" "$HOME/.ssh/config is hidden in the sandbox, and should stay so"
	assert_contains "$output" "MY_KEY is dropped"
	assert_lacks "$output" "dacli config"
	run -4 dacli sandbox path ~/missing
}

@test "a folder that is opened under HOME is linked, and dacli writes nothing through the link" {
	write ~/.config/pip/pip.conf '[global]' 'index-url = https://me:pw@mirror.example'
	write ~/.cache/old old
	dacli config sandbox_write \~/.config
	dacli config sandbox_read \~/.cache

	run -0 dacli sandbox try 'touch ~/.config/new && mkdir -p ~/.cache/own'

	[[ -e ~/.config/new && ! -e ~/.cache/own ]]
	assert_contains "$(<~/.config/pip/pip.conf)" me:pw
	assert_equal "$(dacli sandbox path ~/.config)" "$HOME/.config is writable"
}

@test "under Landlock, what a tool seeks above the checkout is readable unless it holds a login" {
	hide_bwrap
	write ./Cargo.toml '[package]' 'jsonwebtoken = "9"'
	write ./setup.cfg '[upload]'
	commit_all "Add the manifests"
	echo 'password = hunter2-not-committed' >>setup.cfg
	write ../.cargo/config.toml '[registry]' 'token = "hunter2"'
	write ./private hunter2
	ln -s private pyproject.toml

	run -1 dacli sandbox try "cd '$PWD'; cat Cargo.toml '${PWD%/*}/.cargo/config.toml' pyproject.toml setup.cfg"

	assert_contains "$output" '[package]'
	assert_contains "$output" "credentials.toml"
	assert_lacks "$output" hunter2
}

@test "a Python environment works from its copy, and an editable package is the run's own" {
	write src/nested.py ''
	write ./flat.py ''
	write ./.worktreeinclude .venv/
	write ./.gitignore .dacli/ .venv/
	commit_all "Add the packages"
	write .venv/pyvenv.cfg 'home = /bin'
	write .venv/bin/tool "#!$PWD/.venv/bin/python" 'echo "path=${PYTHONPATH//$PWD/@}"'
	write .venv/lib/python3/site-packages/nested.pth "$PWD/src" /usr 'import os'
	write .venv/lib/python3/site-packages/__editable___flat_finder.py '' "MAPPING = {'flat': '$PWD/flat'}"
	chmod +x .venv/bin/tool
	ln -s "$BASH" .venv/bin/python
	write .venv/bin/activate "VIRTUAL_ENV=\"$PWD/.venv\" OTHER=$PWD/.venv2"

	run -0 dacli sandbox try '.venv/bin/tool; cat .venv/bin/tool .venv/bin/activate | sed "s,$PWD,@,"'

	assert_contains "$output" "path=@/src:@"
	assert_contains "$output" "VIRTUAL_ENV=\"@/.venv\" OTHER=$PWD/.venv2"
	assert_contains "$output" '#!@/.venv/bin/python'
	run -0 bash -c 'PATH=$PWD/.venv/bin:$PATH dacli sandbox try "$0"' 'command -v tool; tool'
	assert_contains "$output" $'/tree/.venv/bin/tool\npath=@/src:@'

	echo PRIVATE | tee ~/diary >~/python-notes
	ln -sf ~/python-notes .venv/bin/python
	write venv/pyvenv.cfg 'home = /bin'
	write venv/bin/python "#!$HOME/diary"
	commit_all "Add what poses as an environment"
	write venv/untracked PRIVATE
	run -1 dacli sandbox try "cat $HOME/diary $HOME/python-notes $PWD/venv/untracked"
	assert_lacks "$output" PRIVATE
}
