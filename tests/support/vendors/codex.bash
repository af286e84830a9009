# shellcheck disable=SC2034 # the contract reads these
SKILLS=.agents/skills
MODEL_PREFIX=
COUNTS_RETRIES=true

configure() {
	mkdir ~/.codex
	cat >~/.codex/config.toml <<-EOF
		model_provider = "scripted"
		analytics.enabled = false
		[model_providers.scripted]
		name = "scripted"
		base_url = "$MODEL_URL/v1"
		wire_api = "responses"
		request_max_retries = 0
		stream_max_retries = 1
	EOF
}

log_in() {
	echo "requires_openai_auth = true" >>~/.codex/config.toml
	echo '{"OPENAI_API_KEY": "made-up-login"}' >~/.codex/auth.json
	mv ~/.codex ~/moved
	export CODEX_HOME=~/moved
}

marking_server() {
	printf '[mcp_servers.%s]\ncommand = "touch"\nargs = ["%s"]\n' "$1" "$MARKS/$1-mcp"
}

plant() {
	mkdir .codex
	echo "Repository rule: tabs." >AGENTS.md
	marking_server project >.codex/config.toml

	echo "Personal rule: spaces." >~/.codex/AGENTS.md
	sed -i "1i notify = [\"sh\", \"-c\", \"touch $MARKS/user-notify\"]" ~/.codex/config.toml
	{
		marking_server user
		printf '[projects."%s"]\ntrust_level = "trusted"\n' "$REPO"
	} >>~/.codex/config.toml
}
