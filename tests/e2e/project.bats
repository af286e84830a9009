load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

@test "project add writes the file, and list and status show it" {
	prints "project web-shop created" dacli project add Web shop --goal $'Sell.\n## Spec' \
		--stage approach --verify "make test" --protect "ci/**" --landing-mode pr

	assert_file .dacli/projects/web-shop/project.md <<-'END'
		---
		id: p-web-shop
		kind: project
		created: TIME
		created_by: a-root
		status: active
		stage: approach
		landing.mode: pr
		verify: make test
		protected: "[ci/**]"
		---
		# Web shop
		## Goal
		Sell.
		\## Spec
		## Constraints
		## Out of scope
		## Success criteria
	END
	put projects/_archive/project.md </dev/null
	prints $'core      definition  Core\nweb-shop  approach    Web shop' dacli project list
	prints '["core","web-shop"]' json '[.projects[].slug]' status
}

@test "a taken or unsafe slug, and bad values, are refused" {
	before=$(tree_digest)
	exits 1 "already exists" dacli project add CORE
	for slug in ../out a/b .hidden _ignored; do
		exits 2 "one folder name" dacli project add X --slug "$slug"
	done
	exits 2 "must be one of definition" dacli project add X --stage late
	exits 2 "no template" dacli project add X --template nosuch
	exits 2 "not a valid branch" dacli project add X --landing-base "a..b"
	exits 4 "no project" dacli project show ../projects/core
	assert_equal "$(tree_digest)" "$before"
}

@test "each template starts a project in its first stage" {
	for start in "standard define" "product discovery" "research-paper inception" "tdd design" \
		"solo "; do
		dacli project add "${start% *}" --template "${start% *}"
		prints "${start#* }" sed -n 's/^template_stage: //p' ".dacli/projects/${start% *}/project.md"
	done
	dacli config default_template standard
	dacli project add Later
	assert_contains "$(dacli project show later)" \
		$'phase: planning\nphase_allows: "[researcher, planner, reviewer]"'
}

@test "project show gives the landing policy, and stores one that is given" {
	git branch -m master
	prints '{"mode":"local","base":"master"}' json .landing_effective project show
	dacli project show core --landing-base develop
	dacli project show core --landing-mode pr
	exits 2 "has two values" dacli project show core --landing-base main --landing-base next
	prints '{"mode":"pr","base":"develop"}' json .landing_configured project show core
}

@test "project show stores a check and adds protected paths" {
	run -0 dacli project show --verify 'make test' --protect a --dry-run
	assert_contains "$output" $'protected: "[a]"\nverify: make test'
	dacli project show --verify 'make test' --protect a
	dacli project show --protect a --protect 'b/*'
	dacli task add First

	prints '["make test"]' json .checks task status 1
	assert_contains "$(dacli project show)" '[a, b/*]'
	dacli project show --verify '' --required-check 'test (a, [b])'
	assert_contains "$(dacli project show)" 'test (a, [b])'
	prints '[]' json .checks task status 1
}

@test "--project is optional only while there is one project" {
	prints core json .project task add First
	dacli project add Other
	exits 2 "several projects (core, other); give --project" dacli task add Second
	exits 2 "(core, other); give <project>" dacli github link
	prints '["other",1]' json '[.project, .seq]' task add Second --project other
	rm -r .dacli/projects
	exits 4 "no project yet" dacli project show
	dacli task add Third --dry-run
	test ! -e .dacli/projects/repo
	prints '["repo",1]' json '[.project, .seq]' task add Third
}
