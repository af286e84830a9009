load ../support/common

setup() {
	common_setup
}

@test "the quickstart lands a real fix with the script agent" {
	run -0 "$BATS_TEST_DIRNAME/../../scripts/quickstart" demo

	assert_contains "$output" "landed on main"
	assert_lacks "$output" "--cooperative"
	cd demo
	run -0 make test
	git checkout -q main~1
	run -2 make test
}
