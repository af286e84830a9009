load ../support/common
load ../support/engine
load ../support/parallel

setup() {
	common_setup
	new_parallel_workspace
}

teardown() {
	engine_teardown
}

picture() {
	dacli watch --json | jq -cr "$1"
}

pictures() {
	[[ $(picture "$1") == "$2" ]]
}

@test "the picture lists what needs the user, and each command settles its item" {
	chore 'dacli ask "Which port?"'
	chore 'echo >>check.sh'
	chore 'mv bad mended || { dacli shortcut add greet --command "echo hi" --effect read; touch bad; }'
	chore 'touch kept'
	run dacli work --no-land --task 4
	run dacli work --max-turns 1

	assert_equal "$(picture '.needs[] | "\(.kind) \(.ref)"')" \
		$'question core/001\napproval core/002\nproposal null\nparked core/004\nparked core/003'
	assert_equal "$(picture '[.needs_total, .needs[0].text, .counts]')" \
		'[5,"Which port?",{"open":0,"active":2,"blocked":2,"done":0}]'
	assert_contains "$(dacli watch)" $'\n    dacli approve core/002\n'

	mapfile -t commands < <(picture '.needs[].command')
	for command in "${commands[@]}"; do
		run -0 bash -c "$command"
	done
	assert_equal "$(picture '[.needs, .counts.done]')" '[[],3]'
}

@test "it follows a task from its agent to its check, and to the death of its engine" {
	stand_in claude <<-'END'
		echo '{"type":"assistant","message":{"id":"m1","usage":{"output_tokens":40},"content":[{"type":"tool_use","name":"Edit","input":{}}]}}'
		"$SHARED/pause" turn
		touch made
	END
	start dacli watch --follow
	follower=$PID
	start dacli work "Make it" --runtime claude-code --verify '"$SHARED/pause" check'

	wait_until pictures '.agents[] | [.ref, .title, .phase, .tool, .output_tokens, .rss_bytes > 0]' \
		'["core/001","Make it","turn 1/3","Edit",40,true]'
	wait_until grep -qE 'turn 1/3 .* 40 tokens .* Edit' "../output.$follower"
	resume turn
	await_pause check
	assert_equal "$(picture '[.agents, .needs, .underway[].phase]')" '[[],[],"checking"]'
	wait_until grep -qE 'Make it +checking' "../output.$follower"

	kill -KILL "$PID"
	wait_until grep -q 'dacli work --task core/001' "../output.$follower"
}

@test "of a kind, 50 are listed and the rest are counted" {
	mkdir -p .dacli/projects/core/tasks/blocked
	for n in {101..160}; do
		printf -- '---\nid: t-%s\nkind: task\n---\n# T\n' "$n" >".dacli/projects/core/tasks/blocked/$n-t.md"
	done
	assert_equal "$(picture '[(.needs | length), .needs_total]')" '[50,60]'
}
