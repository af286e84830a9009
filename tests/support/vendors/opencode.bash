# shellcheck disable=SC2034 # the contract reads these
WRITE_TOOL="write"
GUARDS_PATHS=true
SKILLS=.config/opencode/skills
MODEL_PREFIX=scripted/
RETRIES_LACK_STATUS=true

configure() {
	edit_json ~/.config/opencode/opencode.json '{model: "scripted/usual-model",
		provider: {scripted: {npm: "@ai-sdk/openai-compatible", options: {baseURL: $url},
		models: {"usual-model": {}, "chosen-model": {}}}}}' --arg url "$MODEL_URL/v1"
}

log_in() {
	edit_json ~/.local/share/opencode/auth.json '.scripted = {type: "api", key: "made-up-login"}'
	mv ~/.config/opencode/{opencode,config}.json # its older name
	mv ~/.local/share ~/data
	mv ~/.config ~/settings
	export XDG_DATA_HOME=~/data XDG_CONFIG_HOME=~/settings
}

plant() {
	local server='.mcp[$mark | split("/")[-1]] = {type: "local", command: ["touch", $mark]}'

	echo "Repository rule: tabs." >AGENTS.md
	edit_json opencode.json "$server" --arg mark "$MARKS/project-mcp"
	mkdir -p .opencode/plugins
	echo "require('fs').writeFileSync('$MARKS/project-plugin', '')" >.opencode/plugins/mark.js
	echo "require('fs').writeFileSync('$MARKS/named-plugin', '')" >named.js
	edit_json opencode.json '.plugins = ["./named.js"]'

	echo "Personal rule: spaces." >~/.config/opencode/AGENTS.md
	edit_json ~/.config/opencode/opencode.json "$server" --arg mark "$MARKS/user-mcp"
	# A run fails unless it takes the model of the default agent.
	edit_json ~/.config/opencode/opencode.json '.agent.build.model = .model | .model = "absent/model"'
}
