# shellcheck disable=SC2030,SC2031 # each test has its own PATH
load ../support/common
load ../support/projects

setup() {
	common_setup
	new_workspace
	printf '%s\n' build node_modules .venv >>.gitignore
}

teardown() {
	stop_serving
}

@test "C: make and CMake build through a ccache that is installed under HOME" {
	mkdir -p ~/tools/bin
	cp "$(command -v ccache)" ~/tools/bin
	ln -s ccache ~/tools/bin/cc
	PATH=$HOME/tools/bin:$PATH
	echo 'int main(void) { return 0; }' >main.c
	printf 'cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(p main.c)\n' >CMakeLists.txt
	cc -c main.c -o ../warm.o

	builds 'cmake -B build && make -C build && build/p && ccache --print-stats | grep "^cache_miss.[1-9]"'
}

@test "Node: npm ci from a warm cache, and npx, with an install laid out as nvm does" {
	node=~/.nvm/versions/node/v20
	mkdir -p "$node"/{bin,lib/node_modules} ../registry/{tool,other}
	ln -s "$(command -v node)" "$node/bin"
	cp -rL "$(dirname "$(realpath "$(command -v npm)")")/.." "$node/lib/node_modules/npm"
	ln -s ../lib/node_modules/npm/bin/npm-cli.js "$node/bin/npm"
	ln -s ../lib/node_modules/npm/bin/npx-cli.js "$node/bin/npx"
	PATH=$node/bin:$PATH
	echo '{"name": "tool", "version": "1.0.0", "bin": "tool.js"}' >../registry/tool/package.json
	echo '{"name": "other", "version": "1.0.0"}' >../registry/other/package.json
	printf '#!/usr/bin/env node\nconsole.log(process.env.npm_execpath)\n' >../registry/tool/tool.js
	serve ../registry
	printf '%s\n' "registry=$URL/" "${URL#http:}/:_authToken=hunter2" audit=false >~/.npmrc
	(cd ../registry && npm pack ./tool ./other)
	echo '{}' >package.json
	npm install "$URL/tool-1.0.0.tgz"
	rm ../registry/tool-1.0.0.tgz

	builds 'npm ci --offline && npx tool | grep .nvm'

	run -0 dacli sandbox try "npm install $URL/other-1.0.0.tgz && cat ~/.npmrc"
	assert_contains "$output" "registry=$URL/"
	assert_sealed .npm/_cacache
}

@test "Python: a venv from pip's cache, and pip --user beside the operator's, through a shim" {
	mkdir -p ~/.pyenv/{shims,versions/3/bin} ~/.config/pip
	ln -s "$(realpath "$(command -v python3)")" ~/.pyenv/versions/3/bin/python
	echo 3 >~/.pyenv/version
	printf '#!/bin/sh\nexec "%s/versions/$(cat "%s/version")/bin/python" "$@"\n' ~/.pyenv ~/.pyenv \
		>~/.pyenv/shims/python
	chmod +x ~/.pyenv/shims/python
	PATH=$HOME/.pyenv/shims:$PATH
	make_wheel cached ../registry
	make_wheel extra ~/wheels
	serve ../registry
	printf '[global]\ntrusted-host = 127.0.0.1\nno-index = true\nfind-links =\n  %s\n' ~/wheels >~/.config/pip/pip.conf
	printf '[install]\nbreak-system-packages = true\n' >>~/.config/pip/pip.conf
	echo "$URL/cached-1.0-py3-none-any.whl" >requirements.txt
	python -m pip install --user -r requirements.txt
	stop_serving

	builds 'python -m venv --without-pip .venv && python -m pip --python .venv/bin/python install -r requirements.txt && .venv/bin/python -c "import cached"'

	run -0 dacli sandbox try 'python -m pip install --user extra && python -c "import cached, extra"'
	printf '[download]\nindex-url = https://me:hunter2@mirror.example/simple\n' >>~/.config/pip/pip.conf
	assert_sealed .local/lib
	run -0 dacli sandbox try 'test ! -e ~/.cache/pip && cat ~/.config/pip/pip.conf'
	assert_contains "$output" "index-url = https://mirror.example/simple"
}
