load ../support/common
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

# Hooks and MCP servers that each leave a file in $MARKS.
plant_claude() {
	local hooks='{hooks: {SessionStart: [{hooks: [{type: "command", command: $run}]}]}}'
	local servers='{mcpServers: {marker: {command: "touch", args: [$mark]}}}'
	local settings

	mkdir .claude
	echo "Repository rule: tabs." >CLAUDE.md
	jq -n --arg run "touch $MARKS/project-hook" "$hooks + {enableAllProjectMcpServers: true}" \
		>.claude/settings.json
	jq -n --arg mark "$MARKS/project-mcp" "$servers" >.mcp.json

	echo "Personal rule: spaces." >~/.claude/CLAUDE.md
	settings=$(jq --arg run "touch $MARKS/user-hook" ". + $hooks" ~/.claude/settings.json)
	echo "$settings" >~/.claude/settings.json
	jq -n --arg mark "$MARKS/user-mcp" "$servers" >~/.claude.json
}

codex_extras() {
	printf '[mcp_servers.%s]\ncommand = "touch"\nargs = ["%s"]\n' "$1" "$MARKS/$1-mcp"
}

plant_codex() {
	mkdir .codex
	echo "Repository rule: tabs." >AGENTS.md
	codex_extras project >.codex/config.toml

	echo "Personal rule: spaces." >~/.codex/AGENTS.md
	sed -i "1i notify = [\"sh\", \"-c\", \"touch $MARKS/user-notify\"]" ~/.codex/config.toml
	{
		codex_extras user
		printf '[projects."%s"]\ntrust_level = "trusted"\n' "$REPO"
	} >>~/.codex/config.toml
}

loads_instructions_only() {
	use_vendor "$1"
	MARKS=$BATS_TEST_TMPDIR/marks
	mkdir "$MARKS"
	"plant_$1"
	commit_all "Configure the agents"
	init_with_task
	dacli config sandbox_write "$MARKS"
	model shell "touch $MARKS/shell"

	run -0 dacli spawn --task 1 --grant rw --claim .

	assert_contains "$(request 1)" "Repository rule: tabs."
	assert_lacks "$(request 1)" "Personal rule"
	assert_equal "$(ls "$MARKS")" shell
}

@test "claude: loads the repository's instructions, but nobody's hooks or MCP servers" {
	loads_instructions_only claude
}

@test "codex: loads the repository's instructions, but nobody's hooks or MCP servers" {
	loads_instructions_only codex
}

log_in_claude() {
	sed -i /apiKeyHelper/d ~/.claude/settings.json
	jq -n '{claudeAiOauth: {accessToken: "made-up-login", refreshToken: "unused",
		expiresAt: 99999999999999, scopes: ["user:inference"]}}' >~/.claude/.credentials.json
}

log_in_codex() {
	echo "requires_openai_auth = true" >>~/.codex/config.toml
	echo '{"OPENAI_API_KEY": "made-up-login"}' >~/.codex/auth.json
}

uses_the_login() {
	use_vendor "$1"
	"log_in_$1"
	mv "$HOME/.$1" "$HOME/moved"
	init_with_task

	run -0 env CLAUDE_CONFIG_DIR="$HOME/moved" CODEX_HOME="$HOME/moved" dacli spawn --task 1

	assert_equal "$(request 1 | jq -r .key)" "Bearer made-up-login"
}

@test "claude: uses the stored login, from a relocated folder too" {
	uses_the_login claude
}

@test "codex: uses the stored login, from a relocated folder too" {
	uses_the_login codex
}
