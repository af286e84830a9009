load ../support/common
load ../support/agents
load ../support/workspace

setup() {
	agents_setup
}

record() {
	cat ".dacli/runs/$(last_run)/$1"
}

# The newest run's output tokens, and whether they are partial or estimated.
tokens() {
	json '.[0] | "\(.output_tokens) \(.tokens_are)"' runs list
}

@test "a result of subtype success with is_error and a rate-limit text is rate limited" {
	script_agent limited --usage-format stream-json <<-'EOF'
		echo '{"type":"result","subtype":"success","is_error":true,"result":"Rate limit reached; retry after 3600"}'
	EOF
	run -1 dacli work "Write 42" --verify ./check.sh --max-turns 3
	assert_contains "$(record provider-outcome.txt)" "kind: rate_limit"
	prints 1 json length runs list
	prints '{"rate_limit":1}' json .failures.classes metrics
}

@test "a tool result that mentions rate limits is no failure" {
	script_agent reader --usage-format stream-json <<-'EOF'
		echo '{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"429 rate limit"}]}}'
		echo '{"type":"result","subtype":"success","is_error":false,"result":"I added a rate limit."}'
	EOF
	run -0 dacli spawn --task 1
	prints ok run_field outcome
	[ ! -e ".dacli/runs/$(last_run)/provider-outcome.txt" ]
}

@test "m1 three times with 40, and m2 with 1 and then 30, is 70 tokens marked partial" {
	script_agent repeater --usage-format stream-json <<-'EOF'
		printf '{"type":"assistant","message":{"id":"%s","usage":{"output_tokens":%d}}}\n' \
			m1 40 m1 40 m1 40 m2 1 m2 30
	EOF
	run -0 dacli spawn --task 1
	prints "70 partial" tokens
	assert_contains "$(record usage.txt)" "partial: true"
}

@test "a runtime with no usage gets a figure that always says estimated" {
	script_agent plain <<<'echo 42 >answer.txt; printf "%039d\n" 0'
	run -0 dacli work "Write 42" --verify ./check.sh
	assert_contains "$output" "10 tokens, estimated"
	prints "10 estimated" tokens
	assert_contains "$(record usage.txt)" "estimated: true"
	prints '[null,10]' json '.tokens | [.output, .estimated_output]' metrics
}

@test "the usage survives a result that is one huge line" {
	script_agent verbose --usage-format stream-json <<-'EOF'
		printf '{"result":"'
		head -c 3000000 /dev/zero | tr '\0' x
		echo '","usage":{"output_tokens":77},"type":"result"}'
	EOF
	run -0 dacli spawn --task 1
	prints "77 null" tokens
	assert_equal "$(transcript | tr -s x)" "[result] x..."
}

@test "usage in a session file stops a run that prints nothing" {
	script_agent quiet --usage-format codex-jsonl <<-'EOF'
		mkdir -p ~/.codex/sessions/2027/01/02
		printf '{"type":"token_usage_record","payload":{"thread_id":"t","thread_token_usage":{"output_tokens":%d}}}\n' \
			60 150 >~/.codex/sessions/2027/01/02/rollout-t.jsonl
		sleep 600
	EOF
	run -1 dacli spawn --task 1 --max-tokens 100
	prints stalled run_field outcome
	prints "150 partial" tokens
}

@test "links and pipes among the session files are not read" {
	script_agent linker --usage-format copilot-json <<-'EOF'
		usage() {
			printf '{"type":"session.usage_record","id":"%d","data":{"usage":{"outputTokens":%d}}}\n' "$1" "$1"
		}
		mkdir -p ~/.copilot/session-state ~/elsewhere
		cd ~/.copilot/session-state
		usage 500 >~/elsewhere/events.jsonl
		mkdir file pipe real
		ln -s ../../elsewhere folder
		ln -s ../../../elsewhere/events.jsonl file/
		mkfifo pipe/events.jsonl
		usage 9 >real/events.jsonl
		echo '{"type":"result","exitCode":0}'
	EOF
	run -0 dacli spawn --task 1
	prints "9 null" tokens
}

@test "logs joins the fragments of a reply, and finds the tail behind silent events" {
	script_agent fragments --usage-format gemini-stream-json <<-'EOF'
		printf '{"type":"message","role":"assistant","content":"%s"}\n' 'One ' 'line\u001b.'
		echo '{"type":"tool_use","tool_id":"1","tool_name":"ls"}'
		yes '{"type":"tool_result","tool_id":"1"}' | head -n 5000
	EOF
	run -0 dacli spawn --task 1
	prints $'One line\\x1b.\n[tool: ls]' transcript
	prints '[tool: ls]' dacli logs "$(last_run)" --tail 1
}
