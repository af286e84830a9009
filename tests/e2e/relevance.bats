load ../support/common
load ../support/workspace

# finding NAME CREATED [KEY LINE]... <TEXT
finding() {
	{
		echo "# $1"
		cat
	} | put "projects/core/notes/findings/$1.md" "id: f-$1" "created: $2-01-01T00:00:00Z" "${@:3}"
}

setup() {
	common_setup
	new_workspace
	for n in {1..12}; do
		finding "recent-$n" "$((2000 + n))" "severity: major" <<<"Something in src/other$n.c."
	done
}

shown() {
	dacli context "$1" | grep -oP '^> \[trust: \w+\] \[\[f-\K[^]]+' | xargs
}

@test "with nothing relevant, a brief shows the worst and newest findings" {
	finding newest-but-minor 2020 "severity: minor" </dev/null
	dacli task add "Paint a fence"

	prints "recent-12 recent-11 recent-10 recent-9 recent-8 recent-7 recent-6" shown 1
	assert_contains "$(dacli context 1)" "omitted 6 more findings: f-recent-5, f-recent-4"
}

@test "an old, minor finding that bears on the task beats newer, worse ones" {
	dacli task add "Design it"
	dacli task add "Stop the rounding drift" --context "See src/pager.c:40." --claim lib --depends-on 1
	finding about-it 1995 "severity: minor" "about: [[002]]" </dev/null
	finding same-file 1994 "severity: minor" <<<'Look at `./src/pager.c`.'
	finding same-name 1993 "severity: minor" "origin: file:pager.c" </dev/null
	finding in-claim 1992 "severity: minor" <<<"lib/deep/x.h leaks."
	finding same-words 1991 "severity: minor" <<<"Totals are rounded twice, so they drift."
	finding on-dependency 1990 "severity: minor" "about: [[core/1]]" </dev/null
	finding other-folder 1999 "severity: minor" <<<"docs/pager.c and lib-old/x.h."

	prints "recent-12 about-it same-file same-name in-claim same-words on-dependency" shown 2
}

@test "decisions and lessons are chosen by relevance too" {
	dacli project add Other
	for n in {1..8}; do
		put "projects/core/notes/decisions/d$n.md" "created: 200$n" <<<"# Decision $n"
		put "projects/other/notes/refs/l$n.md" "created: 200$n" "scope: workspace" <<<"# Lesson $n"
	done
	put projects/core/notes/decisions/old.md "created: 1990" <<<"# Keep src/pager.c small"
	put projects/other/notes/refs/old.md "created: 1990" "scope: workspace" <<<"# Mind src/pager.c"
	put projects/other/notes/refs/private.md <<<"# Private src/pager.c"
	dacli task add "Split src/pager.c" --project core

	run -0 dacli context 1

	assert_contains "$output" "Keep src/pager.c small"
	assert_contains "$output" "Mind src/pager.c"
	assert_lacks "$output" "Private"
	assert_lacks "$output" "Decision 2"
}

@test "a prompt can be overridden, as an editor saves it" {
	dacli task add "Paint {{.Ref}}"
	assert_equal "$(json '.[].name' prompt list)" "$(basename -s .md "$BATS_TEST_DIRNAME"/../../data/prompts/*)"
	assert_contains "$(dacli prompt show git_workflow)" "{{.Branch}}"
	exits 4 "did you mean 'brief_header'" dacli prompt show brief_headr

	mkdir .dacli/prompts
	printf '\xef\xbb\xbfFor {{ .Ref }} ({{.Project}}: {{.Title}}) and {{.Unknown}}\r\nonly' >.dacli/prompts/brief_header.md

	prints '["brief_header"]' json 'map(select(.overridden).name)' prompt list
	assert_equal "$(dacli context 1 | head -4)" $'For core/001 (core: Paint {{.Ref}}) and {{.Unknown}}\nonly\n\n## Task: Paint {{.Ref}}'
}
