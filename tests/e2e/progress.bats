load ../support/common
load ../support/engine

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

@test "a terminal shows the phase, time, tokens and tool as the agent works" {
	new_repo
	echo .dacli/ >>.git/info/exclude
	dacli init
	share_folder
	stand_in claude <<-'END'
		echo '{"type":"assistant","message":{"id":"m1","usage":{"output_tokens":40},"content":[{"type":"tool_use","name":"Edit","input":{}}]}}'
		"$SHARED/pause" turn
		echo 42 >answer.txt
	END
	start env TERM=xterm script -qefc 'dacli work "Fix the answer" --verify ./check.sh' ../screen

	wait_until grep -qsE $'\r\033\\[Kturn 1/3  [0-9]+s  40 tokens  Edit' ../screen
	resume turn
	finish 0

	assert_contains "$output" "landed on main"
	assert_landed
}

@test "a pipe gets plain lines, with progress apart from the result" {
	new_workspace
	script_agent fixer <<<'printf "\033[31mred\r\n"; echo 42 >answer.txt'

	fix >../result 2>../progress

	assert_equal "$(cat ../result)" "001-fix-the-answer: landed on main as $(git rev-parse --short=10 main)"
	assert_equal "$(cut -d: -f1 ../progress | xargs -d'\n' printf '%s|')" \
		"task 001-fix-the-answer|turn 1/3|turn 1/3|check|before the change|"
	run -1 grep -q '[[:cntrl:]]' ../progress
}

@test "escapes in a failed check's output are shown inert" {
	new_fixable_workspace

	run -1 dacli work "Fix the answer" --verify 'printf "\033[2Jwiped\n"; false' --max-turns 1

	assert_contains "$output" $'wiped\n'
	assert_lacks "$output" $'\033'
}
