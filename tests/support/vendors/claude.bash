# shellcheck disable=SC2034 # the contract reads these
WRITE_TOOL=Write
SKILLS=.claude/skills
MODEL_PREFIX=

configure() {
	edit_json ~/.claude/settings.json '{apiKeyHelper: "echo made-up-key",
		env: {ANTHROPIC_BASE_URL: $url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"}}' \
		--arg url "$MODEL_URL"
}

log_in() {
	edit_json ~/.claude/settings.json 'del(.apiKeyHelper)'
	edit_json ~/.claude/.credentials.json '.claudeAiOauth = {accessToken: "made-up-login",
		refreshToken: "unused", expiresAt: 99999999999999, scopes: ["user:inference"]}'
	mv ~/.claude ~/moved
	export CLAUDE_CONFIG_DIR=~/moved
}

plant() {
	local hook='.hooks.SessionStart = [{hooks: [{type: "command", command: "touch \($mark)"}]}]'
	local server='.mcpServers.marker = {command: "touch", args: [$mark]}'

	echo "Repository rule: tabs." >CLAUDE.md
	edit_json .claude/settings.json "$hook | .enableAllProjectMcpServers = true" \
		--arg mark "$MARKS/project-hook"
	edit_json .mcp.json "$server" --arg mark "$MARKS/project-mcp"

	echo "Personal rule: spaces." >~/.claude/CLAUDE.md
	edit_json ~/.claude/settings.json "$hook" --arg mark "$MARKS/user-hook"
	edit_json ~/.claude.json "$server" --arg mark "$MARKS/user-mcp"
	# A run fails unless it takes the gateway from there too.
	edit_json ~/.claude.json '.env.ANTHROPIC_BASE_URL = $url' --arg url "$MODEL_URL"
	edit_json ~/.claude/settings.json 'del(.env.ANTHROPIC_BASE_URL)'
}
