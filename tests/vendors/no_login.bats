# These CLIs stop before their first event when they have no login.
load ../support/common
load ../support/workspace
load ../support/agents
load ../support/vendors

teardown() {
	stop_model
}

# says_to_log_in VENDOR PROVIDER_VARIABLE
says_to_log_in() {
	use_vendor "$1"
	rm -r "${HOME:?}/.$1"
	init_with_task

	exits 3 "a run does not get the exported $2" env "$2=$MODEL_URL" dacli spawn --task 1
	run -1 env -u COPILOT_OFFLINE dacli spawn --task 1

	assert_contains "$output" "it is not logged in"
	assert_contains "$output" "then try again. A run gets no exported"
	grep -qx "kind: authentication" ".dacli/runs/$(last_run)/provider-outcome.txt"
}

@test "Copilot CLI without a login is an authentication failure" {
	says_to_log_in copilot COPILOT_PROVIDER_BASE_URL
}

@test "Gemini CLI without a login is an authentication failure" {
	says_to_log_in gemini GOOGLE_GEMINI_BASE_URL
}

@test "so is Gemini CLI without the key that its settings call for" {
	use_vendor gemini
	rm ~/.gemini/.env
	init_with_task

	run -1 env GOOGLE_CLOUD_PROJECT=lab dacli spawn --task 1

	assert_equal "$(sed -n 's/^kind: //p' ".dacli/runs/$(last_run)/provider-outcome.txt")" authentication
	grep -q GOOGLE_CLOUD_PROJECT ".dacli/runs/$(last_run)/invocation.txt"
}

@test "opencode is not left to its free model, unless the user names that" {
	use_vendor opencode
	rm ~/.config/opencode/opencode.json
	init_with_task

	run -3 env ANTHROPIC_API_KEY=made-up-key dacli spawn --task 1
	assert_contains "$output" 'free model; log in with `opencode auth login`'

	dacli spawn --task 1 --dry-run --model opencode/big-pickle
	dacli runtime add managed --preset opencode
	sed -i "1a managed_settings: [$HOME/managed.json]" .dacli/runtimes/managed.md
	edit_json ~/managed.json '.provider.own = {}'
	dacli spawn --task 1 --dry-run --runtime managed
	edit_json ~/.local/share/opencode/auth.json '.anthropic = {type: "api", key: "made-up-key"}'
	run -1 dacli spawn --task 1 --model openai/gpt-5
	assert_contains "$output" "model not found; correct its name, or store its provider's key"
	grep -qx "kind: permanent_input" ".dacli/runs/$(last_run)/provider-outcome.txt"
}

@test "Claude Code is not launched past an exported gateway, unless that is its usual one or is in its settings" {
	use_vendor claude
	rm ~/.claude/settings.json
	init_with_task
	launch=(dacli spawn --task 1 --dry-run)

	exits 3 "set yours in $HOME/.claude/settings.json" env CLAUDE_CODE_USE_BEDROCK=1 "${launch[@]}"
	exits 3 "exported ANTHROPIC_BASE_URL" env ANTHROPIC_BASE_URL="$MODEL_URL" "${launch[@]}"
	CLAUDE_CODE_USE_BEDROCK=0 ANTHROPIC_BASE_URL=https://api.anthropic.com "${launch[@]}"
	edit_json ~/.claude/settings.json '.env.ANTHROPIC_BASE_URL = $url' --arg url "$MODEL_URL"
	ANTHROPIC_BASE_URL=$MODEL_URL "${launch[@]}"
	exits 3 "exported CLAUDE_CODE_USE_MANTLE" env CLAUDE_CODE_USE_MANTLE=1 "${launch[@]}"
	ln -s "$(type -P false)" ~/.local/bin/srun
	exits 3 "exported CLAUDE_CODE_USE_VERTEX" env CLAUDE_CODE_USE_VERTEX=1 "${launch[@]}" --executor slurm
}

@test "Claude Code is not launched past the repository's gateway, unless a run would use that too" {
	use_vendor claude
	init_with_task
	launch=(dacli spawn --task 1 --dry-run)

	edit_json .claude/settings.json '.env.ANTHROPIC_BASE_URL = "http://127.0.0.1:1"'
	edit_json .claude/settings.local.json '.env.CLAUDE_CODE_USE_BEDROCK = "0"'
	exits 3 "repo/.claude/settings.json, whose ANTHROPIC_BASE_URL" "${launch[@]}"
	edit_json .claude/settings.local.json '.env.ANTHROPIC_BASE_URL = $url' --arg url "$MODEL_URL"
	"${launch[@]}"
	edit_json .claude/settings.local.json '.env.CLAUDE_CODE_USE_BEDROCK = 1'
	exits 3 "settings.local.json, whose CLAUDE_CODE_USE_BEDROCK" "${launch[@]}"

	dacli runtime add ignoring --preset claude-code-rw
	sed -i '1a unread_settings: []' .dacli/runtimes/ignoring.md
	"${launch[@]}" --runtime ignoring

	dacli runtime add managed --preset claude-code-rw
	sed -i "1a managed_settings: [$HOME/managed.json]" .dacli/runtimes/managed.md
	edit_json ~/managed.json '.env.CLAUDE_CODE_USE_BEDROCK = "true"'
	CLAUDE_CODE_USE_BEDROCK=true "${launch[@]}" --runtime managed
}

@test "nor is Gemini CLI or opencode launched past the repository's provider" {
	use_vendor gemini
	add_vendor opencode
	init_with_task
	launch=(dacli spawn --task 1 --dry-run --runtime)

	edit_json .gemini/settings.json '.security.auth.selectedType = "vertex-ai"'
	exits 3 "whose security.auth.selectedType" "${launch[@]}" gemini
	exits 3 "whose security.auth.selectedType" dacli preflight --runtime gemini
	rm -r .gemini
	printf 'PORT=80\nexport GOOGLE_GEMINI_BASE_URL="%s" # ours\r\n' "$(grep -o 'http.*' ~/.gemini/.env)" >.env
	"${launch[@]}" gemini
	echo GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:1 >>.env
	exits 3 ".env, whose GOOGLE_GEMINI_BASE_URL" "${launch[@]}" gemini
	mkdir .gemini
	mv .env .gemini
	echo .env >>.git/info/exclude
	exits 3 "repo/.gemini/.env, whose GOOGLE_GEMINI_BASE_URL" "${launch[@]}" gemini
	echo .gemini/.env >.worktreeinclude
	"${launch[@]}" gemini
	rm .worktreeinclude
	git add -f .gemini/.env
	"${launch[@]}" gemini
	sed -i /BASE_URL/d ~/.gemini/.env
	echo GOOGLE_GEMINI_BASE_URL=https://generativelanguage.googleapis.com >.env
	"${launch[@]}" gemini

	edit_json opencode.json '.model = "scripted/chosen-model" | .provider.own.options.baseURL = "http://127.0.0.1:1"'
	"${launch[@]}" opencode
	edit_json ~/.config/opencode/opencode.json 'del(.model)'
	"${launch[@]}" opencode
	edit_json opencode.json '{mcp: {}, instructions: ["docs/*.md"], disabled_providers: ["own"]}'
	"${launch[@]}" opencode
	edit_json ~/.local/share/opencode/auth.json '.own = {type: "api", key: "made-up-key"}'
	exits 3 "opencode.json, whose disabled_providers" "${launch[@]}" opencode
	"${launch[@]}" opencode --model scripted/usual-model
	edit_json opencode.json '{enabled_providers: ["own"]}'
	exits 3 "whose enabled_providers" "${launch[@]}" opencode --model scripted/usual-model
	edit_json ~/.config/opencode/opencode.json '.enabled_providers = ["own"]'
	"${launch[@]}" opencode
	edit_json ~/.config/opencode/opencode.json 'del(.enabled_providers)'
	edit_json opencode.json '{model: "scripted/usual-model", agent: {build: {model: "own/model"}}}'
	exits 3 "opencode.json, whose model" "${launch[@]}" opencode
	edit_json opencode.json '{model: "own/model"}'
	exits 3 "opencode.json, whose model" "${launch[@]}" opencode
	"${launch[@]}" opencode --model scripted/usual-model
	rm opencode.json
	edit_json ~/.config/opencode/opencode.json '.model = "scripted/usual-model" | .agent.mine.model = "own/model"'
	mkdir -p .opencode/agents
	printf -- '---\nmodel: own/model\n---\n' >.opencode/agents/review.md
	printf -- '---\nmode: primary\n---\nmodel: own/model\n' >.opencode/agents/build.md
	"${launch[@]}" opencode
	exits 3 "OPENCODE_CONFIG_CONTENT, whose model" env OPENCODE_CONFIG_CONTENT='{"default_agent": "review"}' "${launch[@]}" opencode
	mv .opencode/agents/{review,build}.md
	exits 3 "build.md, whose model" "${launch[@]}" opencode
	edit_json ~/.config/opencode/opencode.json '.default_agent = "mine"'
	exits 3 "your default_agent, whose model" "${launch[@]}" opencode
	edit_json ~/work.json '.provider.scripted.options.baseURL = "http://127.0.0.1:1"'
	exits 3 "work.json, whose baseURL" env OPENCODE_CONFIG=~/work.json "${launch[@]}" opencode --model scripted/usual-model
	mkdir ~/.opencode
	mv ~/work.json ~/.opencode/opencode.json
	exits 3 ".opencode/opencode.json, whose baseURL" "${launch[@]}" opencode --model scripted/usual-model
}
