load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

@test "risk add writes the file, and never replaces one" {
	prints "risk power-fails created (rank 1)" dacli risk add Power fails --impact high \
		--likelihood high --indicator Reboots --indicator Smoke --action $'Save first\n## Indicators'
	assert_file .dacli/projects/core/risks/power-fails.md <<-'EOF'
		---
		id: r-power-fails
		kind: risk
		created: TIME
		created_by: a-root
		impact: high
		likelihood: high
		---
		# Power fails
		## Indicators
		- Reboots
		- Smoke
		## Action
		Save first
		\## Indicators
	EOF
	exits 1 "already exists" dacli risk add Power fails --impact low --likelihood low
	exits 2 "not 'huge'" dacli risk add Other --impact huge --likelihood low
}

@test "risks are listed by rank, then slug, and one that matters wants an action" {
	prints "risk a created (rank 3)" eval "dacli risk add A --impact high --likelihood low 2>&1"
	exits 0 "rank 2 risk needs an action" dacli risk add C --impact high --likelihood medium
	dacli risk add B --impact medium --likelihood medium
	exits 0 "rank 1 risk needs an action" dacli risk add D --impact high --likelihood high
	dacli project add Other
	prints '["d","b","c","a"]' json 'map(.slug)' risk list core
	prints '[]' json . risk list --project other
	exits 2 "several projects" dacli risk list
}

@test "the glossary is printed and appended to, once for each term" {
	prints "" dacli glossary core
	dacli glossary core --term copy --def "one book"
	prints "hold is defined" dacli glossary --term hold --def "a place in line"
	assert_file .dacli/projects/core/glossary.md <<-'EOF'
		---
		id: g-core
		kind: note
		note_kind: ref
		created: TIME
		created_by: a-root
		---
		# Glossary
		- **copy** — one book
		- **hold** — a place in line
	EOF
	prints $'- **copy** — one book\n- **hold** — a place in line' dacli glossary core
	prints '{"term":"copy","definition":"one book"}' json '.terms[0]' glossary
	exits 1 "already defined" dacli glossary --term Copy --def other
	exits 2 "together" dacli glossary --term lone
	exits 2 "bold" dacli glossary --term 'a**b' --def other
}

@test "an agent in a run reads risks and terms, and adds neither" {
	script_agent bot <<<'dacli risk list; a=$?; dacli glossary; b=$?
		dacli risk add X --impact low --likelihood low; c=$?
		dacli glossary --term x --def y; echo "codes $a $b $c $?"'
	dacli task add Work
	run dacli spawn --task 1 --runtime bot --grant ro
	assert_contains "$(dacli logs "$(last_run)")" "codes 0 0 3 3"
}
