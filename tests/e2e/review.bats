load ../support/common
load ../support/workspace
load ../support/engine

setup() {
	common_setup
	new_workspace
	dacli task add "Fix the answer" --accept "The answer is right" >/dev/null
}

teardown() {
	engine_teardown
}

# voter NAME VERDICT
voter() {
	script_agent "$1" <<<"dacli note add finding 'verdict: $2' --body Because"
}

trust_of() {
	sed -n 's/^trust: //p' ".dacli/projects/core/notes/findings/$1.md"
}

panel_warnings() {
	dacli doctor --json | jq -r '.problems[] | join(" ") | select(contains("single-vendor-panel"))'
}

# reviewer SED: a reviewer that fills in the form of its prompt with that sed script.
reviewer() {
	script_agent "$1" <<<"grep ^DACLI_REVIEW_RESULT | sed 's/SUMMARY/Read it/; $2'"
}

review() {
	dacli spawn --task 1 --review --structured-review-result "$@"
}

@test "a majority confirms the latest finding, and the log has every vote" {
	voter yes confirmed && voter aye Confirmed && voter no refuted
	as_agent "$(new_agent a-reader ro)" note add finding "Older" --about 1
	as_agent "$(new_agent a-reader ro)" note add finding "It is one short" --about 1

	prints '["It is one short",2,["confirmed","refuted","confirmed"],"confirmed","f-it-is-one-short"]' \
		json '[.claim, .required, [.seats[].verdict], .result, .note]' verify --task 1 --panel yes,no,aye

	assert_equal "$(trust_of it-is-one-short)" confirmed
	prints '[["ro","verifier"]]' json 'map([.grant, .role]) | unique' runs list
	seat=$(json '.[] | select(.runtime == "no") | "\(.id) \(.child)"' runs list)
	grep -rqxF "verify-verdict: refuted — no (${seat#* }) on claim: It is one short" .dacli/events
	assert_equal "$(grep -E '^(verify_panel_seat|claim):' ".dacli/runs/${seat% *}/invocation.txt")" \
		$'verify_panel_seat: 2/3\nclaim: It is one short'
	assert_equal "$(panel_warnings)" ""

	run -1 dacli verify 1 --panel yes,no,aye --require 3
	assert_contains "$output" "claim: It is one short"
	assert_contains "$output" "refuted: 2 confirmed, 1 refuted, 0 silent; 3 required"
	assert_equal "$(trust_of it-is-one-short)" refuted
}

@test "silence, printed words, another's verdict and repeated votes confirm nothing" {
	dacli note add finding "It is one short" --about 1
	as_agent "$(new_agent a-bystander ro)" note add finding "verdict: confirmed" --about 1
	script_agent talker <<<'echo "verdict: confirmed"; dacli note add finding Unsure --body "verdict: confirmed"'
	script_agent stuffer <<<'for _ in 1 2 3; do dacli note add finding "verdict: confirmed"; done'
	script_agent crasher <<<'exit 7'

	run -1 --separate-stderr dacli verify --task 1 --panel talker,stuffer,crasher --json

	assert_equal "$(jq -c '[.confirmed, .refuted, .silent, .result]' <<<"$output")" '[1,0,2,"unverified"]'
	assert_contains "$(jq -r '.seats[2].reason' <<<"$output")" "exited with status 7"
	assert_equal "$(trust_of it-is-one-short)" ""
}

@test "seats sit at once, cannot write, and end on SIGTERM" {
	script_agent waiter <<<'touch x 2>/dev/null || dacli note add finding Seated; sleep 60'
	two_seated() { [[ $(grep -rlx Seated .dacli/events | wc -l) == 2 ]]; }

	start dacli verify --task 1 --panel waiter,waiter --claim "It holds"
	wait_until two_seated
	kill -TERM "$PID"

	finish 130
	prints '["interrupted","interrupted"]' json 'map(.outcome)' runs list
	run -1 grep -r verify-verdict .dacli/events
}

@test "a seat is not shown a vote that is already filed" {
	voter early refuted
	script_agent late <<-'EOF'
		until dacli agent tree | grep -q 'verifier.*retired'; do sleep 0.02; done
		dacli note add finding Mine
		dacli events tail; dacli catchup; dacli context 1; dacli search verdict; dacli task status 1
	EOF

	run -1 dacli verify --task 1 --panel early,late --claim "It holds" --timeout 20

	seen=$(dacli logs "$(json '.[] | select(.runtime == "late").id' runs list)")
	assert_contains "$seen" "(pending) Mine"
	assert_lacks "$seen" refuted
	assert_contains "$output" "1 refuted"
}

@test "a supervised reviewer is sent back until it gives a structured result" {
	script_agent critic <<-'EOF'
		prompt=$(cat) && dacli task done
		echo "$prompt" | grep -q "> the agent ended without" || exit 0
		echo "$prompt" | grep ^DACLI_REVIEW_RESULT | sed 's/SUMMARY/Read it/; s/VERDICT/approve/'
	EOF

	run -1 dacli supervise --task 1 --review --structured-review-result --max-turns 1 --budget 9000
	assert_contains "$output" "ended without a DACLI_REVIEW_RESULT line"
	assert_equal "$(next_command)" \
		"dacli supervise --task core/001 --budget 9000 --review --structured-review-result"
	follow_next 0

	prints '["approve",null,null]' json 'map(.review)' runs list
}

@test "doctor warns of a one-vendor panel until a mixed one has sat" {
	voter yes confirmed && voter aye confirmed
	dacli runtime add twin --preset generic-exec --binary "$BATS_TEST_TMPDIR/agents/yes.sh"

	exits 0 "the whole panel runs on yes.sh" dacli verify --task 1 --panel yes,twin --claim "It holds"
	assert_contains "$(panel_warnings)" "the panel on 'It holds' in core/001-fix-the-answer ran only on yes.sh"
	dacli verify --task 1 --panel yes,aye --claim "It holds" --require-context-independent
	assert_equal "$(panel_warnings)" ""
}

@test "a panel that is refused seats nobody" {
	voter yes confirmed
	dacli runtime add absent --preset generic-exec --binary /no/such/program

	exits 2 "has no finding to verify" dacli verify --task 1 --panel yes
	exits 2 "cannot be met by 1 seat" dacli verify --task 1 --panel yes --claim x --require 2
	exits 3 "drop --grant rw" dacli verify --task 1 --panel yes --claim x --grant rw
	exits 4 "nobody" dacli verify --task 1 --panel yes,nobody --claim x
	exits 1 "missing or not executable" dacli verify --task 1 --panel yes,absent --claim x
	exits 3 "not independent" dacli verify --task 1 --panel yes --claim x \
		--require-context-independent --allow-user-config
	assert_equal "$(run_count)" 0
}

@test "a structured review of the branch is recorded, with its findings" {
	script_agent writer <<<'echo 43 >answer.txt'
	script_agent differ <<<'eval "$(grep -o "git diff [a-z]*\.\.\.HEAD") --name-only"'
	reviewer critic 's/VERDICT/request-changes/; s/\[\]/[{"severity":"major","title":"Not 42"}]/'
	dacli spawn --task 1 --runtime writer --grant rw --claim .
	commit=$(git rev-parse dacli/001-fix-the-answer)

	dacli spawn --task 1 --runtime differ --review
	prints answer.txt dacli logs "$(last_run)"
	review --runtime critic --pr-number 7

	prints '["ok","request-changes"]' json '.[0] | [.outcome, .review]' runs list
	assert_contains "$(<".dacli/runs/$(last_run)/brief.md")" "Review pull request #7, on the branch dacli/001-fix-the-answer."
	event=$(find .dacli/events -name "*-$(json '.[0].child' runs list)-review.md")
	assert_contains "$(<"$event")" "review: request-changes at $commit"
	assert_equal "$(tail -n 1 "$event" | jq -r .tree)" "$(git rev-parse "$commit^{tree}")"
	dacli sync
	grep -qx "severity: major" .dacli/projects/core/notes/findings/not-42.md
}

@test "a review that misstates a fact, or is missing, fails the run and records nothing" {
	for key in schema reviewer grant runtime model commit tree; do
		reviewer "bad-$key" "s/VERDICT/approve/; s/\"$key\":\"/&x/"
		exits 1 "returned an invalid review: its $key is not" review --runtime "bad-$key"
	done
	reviewer echo ''
	reviewer broken 's/}$//'
	reviewer vague s/VERDICT/request-changes/
	reviewer mute d

	exits 1 "its verdict is not one of" review --runtime echo
	exits 1 "not one JSON object" review --runtime broken
	exits 1 "requests changes, but has no finding" review --runtime vague
	exits 1 "ended without a DACLI_REVIEW_RESULT line" review --runtime mute
	assert_equal "$(find .dacli -name '*-review.md')" ""
}

@test "review flags that cannot hold are refused before any run" {
	script_agent bot <<<true

	exits 2 "add --review" dacli spawn --task 1 --pr-number 7
	exits 2 "add --review" dacli spawn --task 1 --structured-review-result
	exits 3 "git fetch origin pull/7/head:dacli/001-fix-the-answer" review --pr-number 7
	exits 3 "cannot write" review --grant rw --claim .
	exits 3 "a reader has no change" dacli spawn --task 1 --pr
	assert_equal "$(run_count)" 0
}
