load ../support/common
load ../support/agents
load ../support/lifecycle

setup() {
	lifecycle_setup
	script_agent sleeper <<<'echo ready; sleep 600'
}

teardown() {
	lifecycle_teardown
}

@test "an agent spawns a writer inside its own claim, and reads what it did" {
	script_agent helper <<<'mkdir docs; echo text >docs/a.md; echo helped'
	script_agent lead <<-'EOF'
		dacli spawn --task 2 --runtime helper --grant rw --claim docs/a.md --json 2>/dev/null >~/child
		grep -o '"outcome": "[a-z]*"' ~/child
		dacli logs "$(sed -n 's/.*"id": "\(.*\)".*/\1/p' ~/child)"
	EOF

	lead=$(dacli spawn --task 1 --runtime lead --grant rw --claim docs --json | jq -r .id)

	assert_equal "$(dacli logs "$lead")" $'"outcome": "ok"\nhelped'
	assert_equal "$(run_field parent_run)" "$lead"
	assert_equal "$(git show dacli/002-write-the-manual:docs/a.md)" text
	assert_contains "$(<".dacli/agents/$(run_field child).md")" "$(of_run "$lead" child)"
}

@test "an agent cannot hand out more than it has, or reach a run that it did not spawn" {
	other=$(detach sleeper)
	script_agent lead <<-EOF
		try() { dacli "\$@" >/dev/null 2>&1; echo "\$?"; }
		for flag in "--claim ." "--claim docs-old" "--claim *" --cooperative --allow-user-config --force; do
			set -f
			try spawn --task 2 --runtime sleeper --grant rw --claim docs \$flag --detach
		done
		for command in wait kill logs tell "runs show"; do
			try \$command $other
			try \$command "\$DACLI_RUN"
		done
		dacli kill --all
		dacli agents
		ls -A ../ 2>/dev/null | grep -vxE "gate|home|tree" || true
	EOF

	run -0 dacli spawn --task 1 --runtime lead --grant rw --claim docs

	assert_equal "$(transcript | xargs)" \
		"$(printf '3 %.0s' {1..16})no agent is running no agent is running"
	assert_equal "$(of_run "$other" outcome)" running
}

@test "an agent lists and kills its own child" {
	script_agent lead <<-'EOF'
		dacli spawn --task 2 --runtime sleeper --detach >/dev/null 2>&1
		dacli agents | grep -c sleeper
		dacli kill --all | grep -c ': killed after'
	EOF

	lead=$(dacli spawn --task 1 --runtime lead --grant rw --claim . --json | jq -r .id)

	assert_equal "$(dacli logs "$lead" | xargs)" "1 1"
	assert_equal "$(run_field reason)" "was killed by $(of_run "$lead" child)"
}

@test "children are finalised before the run that spawned them" {
	script_agent lead <<<'dacli spawn --task 2 --runtime sleeper --detach'

	run -0 dacli spawn --task 1 --runtime lead --grant rw --claim .

	assert_equal "$(live_count)" 0
	assert_equal "$(run_field reason)" "was ended with the run that spawned it"
}

@test "children end when their parent is killed while it waits, or its supervisor dies" {
	script_agent lead <<<'dacli spawn --task 2 --runtime sleeper'

	lead=$(detach lead --grant rw --claim .)
	wait_until live_count_is 2
	dacli kill "$lead"
	assert_equal "$(live_count)" 0

	lead=$(detach lead --grant rw --claim .)
	wait_until live_count_is 2
	kill -9 "$(supervisor_of "$lead")"
	dacli wait --timeout 20
	assert_equal "$(dacli runs list --json | jq -r '.[].outcome' | xargs)" \
		"killed interrupted killed killed"
}
