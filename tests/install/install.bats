# One clone of the last commit is built, installed and packaged, and is gone before any test runs.
load ../support/common
load ../support/engine

setup_file() {
	local clone=$BATS_FILE_TMPDIR/clone

	export OUT=$BATS_FILE_TMPDIR
	git clone -q --depth 1 "file://$(realpath "$BATS_TEST_DIRNAME/../..")" "$clone"
	# With no build type's flags, since optimising would take much longer.
	cmake -S "$clone" -B "$clone/build" -DCMAKE_BUILD_TYPE=None -DCMAKE_RULE_MESSAGES=OFF >/dev/null
	cmake --build "$clone/build" --parallel "$(nproc)" >/dev/null
	cmake --install "$clone/build" --prefix "$OUT/prefix" >/dev/null
	(umask 077 && cpack --config "$clone/build/CPackConfig.cmake" -B "$OUT" >/dev/null)
	rm -rf "$clone" "$OUT/_CPack_Packages"
}

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

# private_dpkg ARGUMENT...: works on a root of its own, so that this machine is unchanged.
private_dpkg() {
	dpkg --root "$ROOT" --log /dev/null --force-not-root --path-include '*' "$@" 2>&1 |
		grep -v 'files list file' # of the packages whose records are borrowed from this machine
	return "${PIPESTATUS[0]}"
}

# does_the_main_job PREFIX
does_the_main_job() {
	PATH=$1/bin:$PATH
	assert_equal "$(type -P dacli)" "$1/bin/dacli"
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; dacli note add finding "It was 41"'

	fix
	assert_landed
	assert_contains "$(dacli search 41)" "It was 41"
	assert_contains "$(man -M "$1/share/man" dacli)" "dacli task add"

	start dacli dashboard --port 0
	wait_until grep -qs http:// "../output.$PID"
	assert_contains "$(curl -fsSL --cookie '' "$(grep -om1 'http://[^ ]*' "../output.$PID")")" "<title>"
	kill "$PID"
	wait "$PID" || true
}

@test "installed by cmake from a clone, dacli does the main job" {
	does_the_main_job "$OUT/prefix"
}

@test "the tarball holds what cmake installs, with the licences, and does the main job" {
	tar -xzf "$OUT"/dacli-*.tar.gz --strip-components 1 --one-top-level=unpacked

	diff -r --exclude bin unpacked "$OUT/prefix"
	for embedded in libjansson libmd libsqlite3 chart.js; do
		grep -qi copyright "unpacked/share/doc/dacli/$embedded-copyright"
	done
	does_the_main_job "$PWD/unpacked"
}

@test "dpkg installs the package only with its dependencies, and it does the main job" {
	ROOT=$PWD/root
	mkdir -p "$ROOT/var/lib/dpkg"
	run -1 private_dpkg --install "$OUT"/dacli_*.deb
	for needed in 'git (>= 1:2.38)' bubblewrap libc6 libmicrohttpd12; do
		assert_contains "$output" "dacli depends on $needed"
	done
	private_dpkg --purge dacli

	cp /var/lib/dpkg/status "$ROOT/var/lib/dpkg"
	run -0 private_dpkg --install "$OUT"/dacli_*.deb
	assert_equal "$(dpkg-deb --contents "$OUT"/dacli_*.deb | cut -d' ' -f1,2 | sort -u | xargs)" \
		"-rw-r--r-- root/root -rwxr-xr-x root/root drwxr-xr-x root/root"
	does_the_main_job "$ROOT/usr"

	# Each completion is where its shell looks, and zsh takes its file for dacli's.
	dacli completion bash | cmp - "$ROOT/usr/share/bash-completion/completions/dacli"
	dacli completion fish | cmp - "$ROOT/usr/share/fish/vendor_completions.d/dacli.fish"
	assert_equal "$(zsh -fc 'fpath=($0$^fpath $fpath); autoload compinit; compinit -uD
		echo $_comps[dacli]' "$ROOT")" _dacli

	run -0 private_dpkg --purge dacli
	[[ ! -e $ROOT/usr ]]
}
