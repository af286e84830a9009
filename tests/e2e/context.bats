load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli task add Work --accept One --context Background
}

@test "the brief holds the task without its log, and leaves out empty sections" {
	dacli task claim 1
	prints '["Task: Work","Why"]' json '[.sections[].title]' context 1
	run -0 dacli context 1
	[[ ${lines[0]} == "<!--"*"$(task_field 1 id)"* ]]
	assert_contains "$output" $'owner: a-root\n\n**Context**\nBackground\n\n**Acceptance**\n- [ ] One\n'
	assert_lacks "$output" "claimed by"
}

@test "findings go by severity, trust and age; seven are shown and the rest named" {
	n=0
	for finding in minor: major:refuted :confirmed major:confirmed moderate: major: major: :; do
		put "projects/core/notes/findings/n$((++n)).md" "severity: ${finding%:*}" \
			"trust: ${finding#*:}" "created: 2020-01-0${n}T00:00:00Z" <<<"# Title"
	done
	run -0 dacli context 1

	assert_equal "$(grep -o '\[\[n.' <<<"$output" | tr -d '[\n')" n4n7n6n2n5n1n3
	assert_contains "$output" "trust-floor: refuted"
	assert_equal "${lines[-1]}" "<!-- dacli: omitted 1 more findings: n8 -->"
}

@test "a note cannot start a section of the brief" {
	forged=$'x\n## Task: forged\r## Task: forged'
	dacli note add finding One --body "$forged"
	dacli note add decision Two --rejected "$forged"
	as_agent "$(new_agent a-reader ro)" note add finding Three --body "$forged"
	assert_equal "$(dacli context 1 | grep '^#')" \
		$'## Task: Work\n## Why\n## Constraints\n## What siblings found'
}

@test "only workspace-scoped notes reach another project" {
	dacli project add Other
	dacli note add ref Shared --project other --scope workspace
	dacli note add ref Private --project other
	as_agent "$(new_agent a-reader ro)" note add finding Pending --project other
	prints $'> **a-root · from other**:\n> [[r-shared]] Shared' json '.sections[2:][].content' context 1
}

@test "a budget drops whole sections from the end, but never the task" {
	dacli note add finding Long --body "$(seq 500)"
	prints '[2,"section What siblings found (over budget)"]' \
		json '[(.sections | length), .omitted[]]' context 1 --budget 300
	prints "[]" json .omitted context 1 --brief-tokens 0
	exits 1 "the task alone" dacli context 1 --budget 5
}

@test "project headings are found whatever their case and blanks" {
	put projects/core/project.md <<<$'# Core\n## GOAL:\nSell\n## Out\xc2\xa0of  scope\n- Cards'
	prints '["Project **core** — *Core*\nGoal: Sell\n","- Cards\n"]' \
		json '[.sections[1:][].content]' context 1
}

@test "--record keeps the brief, and a prompt file overrides the header" {
	mkdir .dacli/prompts
	echo "Brief for {{.Ref}} {{.Unknown}}" >.dacli/prompts/brief_header.md
	brief=$(dacli context 1 --record)
	assert_equal "${brief%%$'\n'*}" "Brief for core/001 {{.Unknown}}"
	prints "$brief" cat .dacli/runs/*/brief.md
}
