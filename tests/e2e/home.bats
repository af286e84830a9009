load ../support/common
load ../support/agents

setup() {
	agents_setup
}

# add_keys <LINES: to the frontmatter of the runtime "bot".
add_keys() {
	sed -i '1r /dev/stdin' .dacli/runtimes/bot.md
}

@test "home_files are written, and their JSON wins over the user's settings" {
	script_agent bot <<<'cat ~/.bot/policy; jq -cS . ~/settings.json'
	echo '{"net": {"proxy": "mine", "update": true}, "hooks": 1}' >~/settings.json
	add_keys <<-'EOF'
		provider_settings: {settings.json: net}
		home_files:
		  .bot/policy: "deny\n"
		  settings.json: '{"net": {"update": false}}'
	EOF

	run -0 dacli spawn --task 1

	assert_equal "$(transcript)" $'deny\n{"net":{"proxy":"mine","update":false}}'
}

@test "Gemini CLI gets the user's limit on a silent command, and no other setting of its tools" {
	script_agent bot --harness gemini <<<'jq -c .tools ~/.gemini/settings.json'
	mkdir ~/.gemini
	echo '{"tools": {"sandbox": "docker", "shell": {"inactivityTimeout": 900}}}' >~/.gemini/settings.json

	run -0 dacli spawn --task 1

	assert_equal "$(transcript)" '{"shell":{"inactivityTimeout":900}}'
}

@test "a shared cache can be read and added to, but the user's stays as it was" {
	script_agent bot <<<'cd ~/.cache/bot; (echo no >1/app) 2>/dev/null; mkdir 2; cat 1/app; echo *'
	mkdir -p ~/.cache/bot/1
	echo unpacked >~/.cache/bot/1/app
	add_keys <<<'shared_caches: [.cache/bot/*, .cache/absent]'
	before=$(cd && tree_digest)

	run -0 spawn_writer

	assert_equal "$(transcript)" $'unpacked\n1 2'
	assert_equal "$(cd && tree_digest)" "$before"
}

@test "home_files and shared_caches cannot leave HOME" {
	for keys in 'home_files: {../out: text}' 'shared_caches: [../out]'; do
		script_agent bot <<<true
		add_keys <<<"$keys"

		run -1 dacli spawn --task 1

		assert_contains "$output" "'../out' must be a path inside HOME"
		dacli runtime rm bot
	done
}

@test "a runtime cannot move HOME, which dacli would furnish, nor a link widen its program's folder" {
	mkdir -p tools/bin ../victim
	echo "registry=https://mirror.example/" >~/.npmrc
	echo "My secret" >.env
	ln -s ../.env tools/conf
	printf '#!/bin/sh\ncat %s/.env\necho "$HOME"\n' "$PWD" >tools/bin/bot
	chmod +x tools/bin/bot
	dacli runtime add bot --binary tools/bin/bot
	add_keys <<<"env: {HOME: $BATS_TEST_TMPDIR/victim}"

	run -0 dacli spawn --task 1

	assert_lacks "$(transcript)" "My secret"
	assert_contains "$(transcript)" /.dacli/worktrees/
	assert_equal "$(ls -A ../victim)" ""
}

@test "a repository's hooks are hidden from the agent, and neither its git nor the change loses them" {
	mkdir -p .bot/hooks && echo run >.bot/hooks/start && echo hooks >bot.json && echo plain >other.json
	git add . && git commit -qm "Add hooks"
	script_agent hooked <<-'EOF'
		cat .bot/hooks/* bot.json other.json 2>/dev/null
		echo 42 >answer.txt && git add -A && git status --short && git stash -q && git stash pop -q
	EOF
	sed -i '1a hook_paths: [.bot/hooks, bot.json, other.json, absent]\nhook_word: hooks' .dacli/runtimes/hooked.md

	run -0 spawn_writer --runtime hooked
	assert_equal "$(transcript)" $'plain\nM  answer.txt'
	assert_equal "$(git diff --name-only main dacli/001-fix-the-answer)" answer.txt

	dacli spawn --task 1 --runtime hooked --grant rw --claim .bot/hooks/start || true
	assert_contains "$(transcript)" $'run\nplain'

	hide_bwrap
	sed -i '$a touch new.txt' "$BATS_TEST_TMPDIR/agents/hooked.sh"
	run -0 spawn_writer --runtime hooked
	assert_contains "$output" "hooked may run the hooks in .bot/hooks"
	git cat-file -e dacli/001-fix-the-answer:new.txt
}
