# shellcheck shell=bash disable=SC2154
# Sourced by scripts/test, which defines `tap`, and $tested: the build for the end-to-end tests.

bats=(bats --tap --print-output-on-failure --jobs "$(($(nproc) + 1))")
# This halves bats's own cost for each test, and the extra jobs fill the time that tests wait.
by_file=("${bats[@]}" --jobs "$((2 * $(nproc) + 1))" --no-parallelize-within-files)
as_user=(scripts/isolated)
((EUID != 0)) || as_user+=(--as-nobody)

unit_tests() {
	printf '%s\0' "$1"/tests/unit/*_test | scripts/isolated "$1" env CMOCKA_MESSAGE_OUTPUT=TAP xargs -0 -n 1 env
}

suite_unit() {
	tap unit unit_tests build
	[[ $tested == build ]] || tap "unit, on $tested" unit_tests "$tested"
}

# Looking for leaks, recording who allocated, and guarding the globals would each add a large part to a
# short command's time. They are left to the other sanitized suites.
suite_e2e() {
	tap "end-to-end, on $tested" "${as_user[@]}" "$tested" \
		env ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:report_globals=0 \
		"${by_file[@]}" --filter-tags '!sweep' tests/e2e
}

# These start dacli thousands of times or cap its memory, which the sanitizers do not allow for.
suite_sweeps() {
	local files

	mapfile -t files < <(grep -l 'tags=sweep' tests/e2e/*.bats)
	tap "sweeps of every command" "${as_user[@]}" build env BATS_TEST_TIMEOUT=400 "${bats[@]}" \
		--filter-tags sweep "${files[@]}"
}

# One suite states what confinement promises: on both back ends, for both kinds of user.
suite_confinement() {
	local promises=("${bats[@]}" --jobs 6 tests/e2e/{sandbox,processes}.bats) landlock=(env SANDBOX=landlock)

	tap Landlock "${as_user[@]}" "$tested" "${landlock[@]}" "${promises[@]}"
	tap "Landlock of Linux 5.19" scripts/isolated build "${landlock[@]}" DACLI_LANDLOCK_ABI=2 \
		"${promises[@]}" --filter 'cannot|neither|its own|killed'
	((EUID == 0)) || return 0
	tap "bubblewrap, as root" scripts/isolated build "${promises[@]}"
	tap "Landlock, as root" scripts/isolated build "${landlock[@]}" "${promises[@]}"
}

suite_crashes() {
	tap crashes scripts/crash-sweep --sample 2
}

suite_soak() {
	tap soak "${as_user[@]}" build python3 -B tests/soak/soak.py --tasks 60 --kills 8
}

suite_toolchains() {
	need_packages ccache python3-pip
	need_npm
	tap toolchains "${as_user[@]}" build "${bats[@]}" tests/toolchains
	tap "toolchains, Landlock" "${as_user[@]}" build env SANDBOX=landlock "${bats[@]}" tests/e2e/toolchains.bats
}

suite_fuzz() {
	tap fuzz scripts/fuzz
}

suite_installation() {
	need_packages file
	tap installation scripts/isolated build "${by_file[@]}" tests/install
}

suite_git() {
	install_current git 2.56.0
	install_current git-lfs 3.7.1
	tap "current git" scripts/isolated build env GIT_BIN="$PWD/build/git/bin:$PWD/build/git-lfs/bin" \
		"${bats[@]}" tests/e2e/git_setups.bats tests/git
}

suite_github() {
	install_current gh 2.102.0
	tap "GitHub, with the system's gh" "${as_user[@]}" "$tested" "${by_file[@]}" tests/github
	tap "GitHub, with the current gh" "${as_user[@]}" build env GH_BIN=build/gh/bin/gh "${by_file[@]}" \
		--filter-tags each-gh tests/github
}

suite_dashboard() {
	need_packages chromium graphviz
	fetch_pinned dashboard
	tap dashboard "${as_user[@]}" build node tests/dashboard/page.test.js
}

suite_conformance() {
	tap conformance scripts/conformance
}

suite_vendors() {
	install_vendors
	tap vendors "${as_user[@]}" build "${bats[@]}" tests/vendors
}

suite_cluster() {
	install_vendors
	fetch_cluster
	tap cluster scripts/isolated build tests/cluster/rig bats --tap --print-output-on-failure tests/cluster
}
