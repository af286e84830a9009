load ../support/common
load ../support/workspace
load ../support/agents

setup() {
	agents_setup
	AGENT=$BATS_TEST_TMPDIR/agents/echo.sh
}

# with_keys RUNTIME LINE...: adds frontmatter to it.
with_keys() {
	printf '%s\n' "${@:2}" | sed -i '1r /dev/stdin' ".dacli/runtimes/$1.md"
}

with_verb() {
	sed -i "2i command: $1" "$(task_file 1)"
}

@test "the nested format loads, and gives the command line that it describes" {
	script_agent echo <<<'true'
	put runtimes/nested.md "harness: own # a comment" "binary: $AGENT" \
		'detect: { version_flag: "--version", min_version: "" }' '' \
		'invoke:' '  prompt: { mode: arg, flag: "-p" }      # arg | stdin | file' \
		'  args: ["--output-format", "json"]' '  cwd: repo_root' '' \
		'capabilities:' '  resume: { supported: true, flag: "--resume", id_from: "session_id" }' \
		'  usage_reporting: { supported: true, path: "usage" }' \
		'  sandbox_readonly:' '    supported: true' '    args:' '      - --permission-mode' '      - "a, b"' \
		'  model_select: { supported: true, flag: "--model" }' \
		'  skills:                # a comment' '    native: { supported: false, dir: ".own/skills" }' \
		'exit_codes:' '  0: ok' '  default: failed' 'env_passthrough: [PATH, HOME, TMPDIR]' </dev/null

	prints '["--output-format","json","--permission-mode","a, b","--model","big","-p"]' \
		json '.plan.argv[1:]' spawn --task 1 --runtime nested --model big --dry-run
	prints '["write","model-select","local-coordination-socket"]' \
		json '.[0].capabilities' runtime doctor --runtime nested
	run -0 dacli spawn --task 1 --runtime nested
}

@test "in file mode the prompt is in a file that the agent cannot change" {
	script_agent echo --mode file --flag --from <<<'echo "$1 $(wc -c)"; cat "$2"; ! test -w "$2"'

	run -0 dacli spawn --task 1

	assert_equal "$(transcript)" "--from 0"$'\n'"$(<".dacli/runs/$(last_run)/brief.md")"
}

@test "exit_codes say what a status means" {
	script_agent lenient <<<'exit 5'
	script_agent strict <<<'exit 41'
	with_keys lenient 'exit_codes: {5: ok}'
	with_keys strict 'exit_codes: {41: authentication}'

	run -0 dacli spawn --task 1 --runtime lenient
	assert_equal "$(run_field outcome) $(<".dacli/runs/$(last_run)/runtime-exit.txt")" "ok 5"
	exits 1 "is not logged in" dacli spawn --task 1 --runtime strict

	sed -i 's/5: ok/5: fine/' .dacli/runtimes/lenient.md
	exits 2 "must be one of ok, failed" dacli spawn --task 1 --runtime lenient
}

@test "a credential written into a runtime by hand refuses the launch, and is not shown" {
	script_agent passer <<<'true'
	script_agent setter <<<'true'
	with_keys passer 'env_passthrough: [GH_TOKEN]'
	with_keys setter 'env: {OPENAI_API_KEY: hunter2}'

	exits 3 "GH_TOKEN may hold" dacli spawn --task 1 --runtime passer
	run -3 dacli spawn --task 1 --runtime setter

	assert_contains "$output" "OPENAI_API_KEY may hold"
	assert_lacks "$output" hunter2
	prints 0 json length runs list
}

@test "a verb becomes the runtime's slash command, for a reader only if declared read-only" {
	script_agent echo <<<'head -c 8'
	with_keys echo 'verbs:' '  review: "/review"'
	with_verb review

	exits 3 "add review to read_only_verbs" dacli spawn --task 1
	run -0 spawn_writer
	assert_equal "$(transcript)" "/review "
	with_keys echo 'read_only_verbs: [review]'
	run -0 dacli spawn --task 1
}

@test "a slash command may follow a flag" {
	script_agent echo --mode file --flag -f <<<'echo "$1 $2 $3"'
	with_keys echo 'verbs: {commit: ci}' 'capabilities:' \
		'  slash_commands: {supported: true, invoke: flag, flag: --command}'
	with_verb commit

	run -0 spawn_writer

	assert_equal "$(transcript)" "--command ci -f"
}

@test "a verb with no slash command falls back to a plain prompt, and says so" {
	script_agent echo <<<'head -n 1'
	with_verb explain

	exits 0 "no slash command for explain, so it gets a plain prompt" dacli spawn --task 1

	assert_equal "$(transcript)" "What to do with this task: explain"
}

@test "Gradle is refused only where the CLI's own sandbox may forbid its socket" {
	dacli task add Build --verify "cd app && ./gradlew test"
	script_agent plain <<<'true'
	script_agent boxed --harness codex <<<'true'
	script_agent unboxed --harness codex --arg --sandbox=danger-full-access <<<'true'
	script_agent declared --harness codex --execution-capability local-coordination-socket <<<'true'

	exits 3 "needs a local-coordination-socket" dacli spawn --task 2 --runtime boxed
	run -0 dacli spawn --task 1 --runtime boxed
	for runtime in plain unboxed declared; do
		run -0 dacli spawn --task 2 --runtime "$runtime"
	done
	exits 2 "must be one of local" dacli runtime add x --binary sh --execution-capability gpu
}

@test "the user's own configuration is kept out, or with a flag shown read-only and recorded" {
	mkdir -p ~/.claude/skills/mine
	echo skill >~/.claude/skills/mine/SKILL.md
	echo rules >~/.claude/CLAUDE.md
	script_agent nosy --harness claude <<-'EOF'
		exec 2>/dev/null
		for file in ~/.claude/CLAUDE.md ~/.claude/skills/mine/SKILL.md; do
			cat "$file"; (echo planted >>"$file")
		done; true
	EOF

	run -0 spawn_writer
	assert_equal "$(transcript)" ""
	exits 0 "shown your global-skills: $HOME/.claude/skills" spawn_writer --allow-user-config

	assert_equal "$(transcript)" $'rules\nskill'
	run -1 grep -r planted ~/.claude
	prints "context_provenance: user-config=allowed,repository-instructions=enumerated,\
global-skills=allowed,plugins-extensions=isolated,mcp-servers=isolated,environment-config=isolated
user_context_sources: user-config=$HOME/.claude/CLAUDE.md,global-skills=$HOME/.claude/skills" \
		grep -E '^(user_)?context_' ".dacli/runs/$(last_run)/invocation.txt"
}
