# shellcheck disable=SC2034 # the contract reads these
WRITE_TOOL=create
GUARDS_PATHS=true
SKILLS=.copilot/skills
MODEL_PREFIX=scripted/

configure() {
	edit_json ~/.copilot/providers.json '{
		providers: [{name: "scripted", type: "openai", baseUrl: $url, apiKey: "made-up-key"}],
		models: [{provider: "scripted", id: ("usual-model", "chosen-model")}]}' \
		--arg url "$MODEL_URL/v1"
	edit_json ~/.copilot/settings.json '.model = "scripted/usual-model"'
	ln -s "$INSTALLED/cache" ~/.cache
	export COPILOT_OFFLINE=true
}

log_in() {
	sed -i s/made-up-key/made-up-login/ ~/.copilot/providers.json
	printf '// Managed by Copilot.\n{}\n' >~/.copilot/config.json
	mv ~/.copilot ~/moved
	export COPILOT_HOME=~/moved
}

plant() {
	local hook='{version: 1, hooks: {sessionStart: [{type: "command", bash: "touch \($mark)"}]}}'
	local server='.mcpServers.marker = {command: "touch", args: [$mark], tools: ["*"]}'

	echo "Repository rule: tabs." >AGENTS.md
	edit_json .github/hooks/mark.json "$hook" --arg mark "$MARKS/project-hook"
	edit_json .mcp.json "$server" --arg mark "$MARKS/project-mcp"

	echo "Personal rule: spaces." >~/.copilot/copilot-instructions.md
	edit_json ~/.copilot/hooks/mark.json "$hook" --arg mark "$MARKS/user-hook"
	edit_json ~/.copilot/mcp-config.json "$server" --arg mark "$MARKS/user-mcp"
}
