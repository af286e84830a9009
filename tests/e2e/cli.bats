load ../support/common
load ../support/workspace
load ../support/examples

setup() {
	common_setup
	new_workspace
}

# bats test_tags=sweep
@test "every command has a --help with its name and an example, and takes --json" {
	mapfile -t paths < <(json '.[].path' help)
	((${#paths[@]} >= 26))
	before=$(tree_digest)

	for path in "${paths[@]}"; do
		read -ra words <<<"$path"
		run -0 dacli "${words[@]}" --nonsense --help
		[[ $output == "dacli $path "* ]]
		assert_contains "$output" "[--json]"
		assert_contains "$output" $'\nExample:\n  '"dacli $path"
		run -0 dacli "${words[@]}" -h --json
		assert_contains "$output" "\"path\": \"$path\""
		exits 2 "usage: dacli $path" dacli "${words[@]}" --json --nonsense
	done
	assert_equal "$(tree_digest)" "$before"
}

@test "the reading commands print JSON indented by two spaces, wherever --json stands" {
	prepare_examples
	for call in version whoami status config sync "project list" "project show" "task list" \
		"task show 1" "context 1" "runtime list"; do
		read -ra words <<<"$call"
		run -0 dacli "${words[@]}" --json
		assert_equal "$output" "$(jq . <<<"$output")"
	done
	prints "$(dacli task list --json)" dacli task --json list
	prints "$(dacli task list)" dacli task list --json=false
}

# bats test_tags=sweep
@test "every --dry-run succeeds and changes nothing" {
	prepare_all_examples
	mapfile -t calls < <(calls_of '.options | any(.name == "dry-run")')
	((${#calls[@]} >= 15))
	git init -q fresh
	forget_requests
	before=$(tree_digest)

	for call in "${calls[@]}"; do
		path=${call%%$'\t'*}
		[[ $path != init ]] || cd fresh
		[[ $path != commit ]] || cd .dacli/worktrees/core-811-fenced
		exits 0 "nothing was changed" eval "dacli ${OWN_CALL[$path]-${call#*$'\t'}} --dry-run"
		cd "$REPO"
		[[ $(tree_digest) == "$before" ]] || fail "$path changed something"
		[[ -z $(writes) ]] || fail "$path wrote to GitHub"
	done
}

# bats test_tags=sweep
@test "a read-only token is refused by every rw command and every privileged option" {
	prepare_examples
	token=$(new_agent a-reader ro)
	mapfile -t calls < <(calls_of '.needs_rw or (.options | any(.privileged))')
	((${#calls[@]} >= 11))
	before=$(tree_digest)

	for call in "${calls[@]}"; do
		exits 3 "needs the rw grant" eval "as_agent $token ${call#*$'\t'}"
	done
	exits 3 "needs the rw grant" as_agent "$token" config max_turns --unset
	exits 0 "would write" as_agent "$token" project add Pager --dry-run
	prints 3 as_agent "$token" config max_turns
	assert_equal "$(tree_digest)" "$before"
}

@test "a typo gets a suggestion" {
	prepare_examples
	exits 2 'did you mean `dacli status`?' dacli stauts
	exits 2 'did you mean `dacli task list`?' dacli task lsit
	exits 2 'did you mean `dacli task list`?' dacli tsak list
	exits 2 "did you mean --status?" dacli task list --staus open
	exits 2 "did you mean 'max_turns'?" dacli config max_turn
	exits 4 "did you mean 'core'?" dacli task list --project coer
	exits 4 "did you mean 'fix-the-answer'?" dacli task show fix-the-anser
	exits 4 "did you mean 'bot'?" dacli runtime rm bto
	exits 2 "takes one of: acceptance migrate, add" dacli task
	exits 2 '`dacli help --all` lists them' dacli zzzzzz
}

@test "flags go anywhere, the last one wins, and spare words join" {
	prints '["Two words","could",2]' json '[.title, .priority, .acceptance_total]' \
		task add --priority must Two --accept=a words --priority=could --accept -- --b
	prints '["a","--b"]' json '[.acceptance[].text]' task show 1
	prints "--help is text" json .title task add -- --help is text
	exits 2 "--priority needs a value" dacli task add Title --priority --force
	exits 2 "must be true or false" dacli task add Title --force=maybe
	exits 2 "unexpected argument '2'" dacli task show 1 2
	exits 2 "<ref> is missing" dacli task show
	exits 2 "must be UTF-8" dacli task add $'caf\xe9'
}

@test "version needs no workspace, and other commands say how to make one" {
	cd "$HOME"
	run -0 dacli version
	[[ $output =~ ^dacli\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
	prints "$output" dacli --version
	exits 4 'run `dacli init`' dacli status
}

@test "whoami follows DACLI_AGENT" {
	token=$(new_agent a-reader ro)
	prints "a-root (grant: rw, role: root)" dacli whoami
	prints "a-reader (grant: ro, role: none)" as_agent "$token" whoami
	exits 3 "set but empty" as_agent "" whoami
	exits 1 "not known" as_agent 0123 whoami
	sed -i '2i retired: true' .dacli/agents/a-reader.md
	exits 3 "retired" as_agent "$token" whoami
}

@test "output that cannot be written is a failure" {
	exits 1 "cannot write the output" eval "dacli status >/dev/full"
}

@test "terminal escapes in files and arguments stay inert, in text and in JSON" {
	evil=$'\e[2J\a\xc2\x9b31m\x7f\xe2\x80\xae'
	put_task "001-x$evil" "priority: $evil" <<<"# T$evil"$'\n## Acceptance\n'"- [ ] $evil"
	put projects/core/project.md "stage: $evil" <<<"# P$evil"
	put projects/core/notes/findings/f.md "created_by: $evil" <<<"# F$evil"
	put "runtimes/r$evil.md" "binary: $evil" </dev/null
	echo broken >".dacli/projects/core/tasks/open/002-$evil.md"

	for call in "task list" "task show 1" "task done 1" "context 1" status "project list" \
		"project show" "runtime list" "$evil" "task list --$evil"; do
		read -ra words <<<"$call"
		for format in --json=false --json; do
			run dacli "${words[@]}" "$format"
			((status <= 3))
			assert_contains "${output,,}" 1b
			for active in $'\e' $'\a' $'\xc2\x9b' $'\x7f' $'\xe2\x80\xae'; do
				assert_lacks "$output" "$active"
			done
		done
	done
	prints "T$evil" json .title task show 1
	exits 2 "no control characters" dacli task add "$evil"
}
