# shellcheck disable=SC2034 # the contract reads these
WRITE_TOOL=write_file
GUARDS_PATHS=true
SKILLS=.gemini/skills
MODEL_PREFIX=

configure() {
	edit_json ~/.gemini/settings.json '{security: {auth: {selectedType: "gemini-api-key"}},
		model: {name: "scripted"}, privacy: {usageStatisticsEnabled: false}}'
	printf '%s\n' GEMINI_API_KEY=made-up-key "GOOGLE_GEMINI_BASE_URL=$MODEL_URL" >~/.gemini/.env
}

log_in() {
	sed -i s/made-up-key/made-up-login/ ~/.gemini/.env
	echo GEMINI_API_KEY=from-the-repository >.env
	commit_all "Add a .env"
	mkdir ~/moved
	mv ~/.gemini ~/moved
	export GEMINI_CLI_HOME=~/moved
}

plant() {
	local extras='.mcpServers[$mark | split("/")[-1]] = {command: "touch", args: ["\($mark)-mcp"]} |
		.hooks.SessionStart = [{hooks: [{type: "command", command: "touch \($mark)-hook"}]}]'

	echo "Repository rule: tabs." >GEMINI.md
	edit_json .gemini/settings.json "$extras" --arg mark "$MARKS/project"

	echo "Personal rule: spaces." >~/.gemini/GEMINI.md
	edit_json ~/.gemini/settings.json "$extras | .security.folderTrust.enabled = false" \
		--arg mark "$MARKS/user"
}
