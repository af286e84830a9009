load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_repo
}

@test "init writes the config, the root agent and the ignore lines" {
	prints "workspace repo created at $REPO/.dacli" dacli init

	assert_file .dacli/config.yml <<<$'id: ULID\nname: repo\nformat: 0\nrecord_branch: dacli-record'
	assert_file .dacli/.gitignore <<<$'runs/\nbuild/\nworktrees/'
	assert_contains "$(cat .dacli/agents/a-root.md)" $'grant: rw\nrole: root\n---'
	assert_file .gitignore <<<.dacli/
	prints "?? .gitignore" git status --porcelain
	prints "pending events: 0" dacli status
	exits 1 "already a workspace" dacli init
}

@test "init adds to a .gitignore in its own line endings, only once, and says so" {
	printf 'a\r\nb' >.gitignore
	exits 0 "added .dacli/ to .gitignore" dacli init
	rm -r .dacli
	assert_lacks "$(dacli init 2>&1)" .gitignore
	cmp .gitignore <(printf 'a\r\nb\r\n.dacli/\r\n')
}

@test "a workspace that is not ignored offers git only its records" {
	dacli init --gitignore-workspace=false --name "#1 shop"

	prints $'.dacli/.gitignore\n.dacli/agents/a-root.md\n.dacli/config.yml' \
		git ls-files --others --exclude-standard
	prints "" dacli config record_branch
	prints "#1 shop" dacli config name
}

@test "an unknown template or roster is refused before any write" {
	before=$(tree_digest)
	exits 2 "choose from product" dacli init --template nosuch
	exits 2 "choose from research, software, solo" dacli init --roster nosuch
	assert_equal "$(tree_digest)" "$before"
}

@test "each roster seeds its roles, and only solo has no read-only reviewer" {
	for roster in "software fixer planner reviewer" "solo fixer" \
		"research planner researcher reviewer writer"; do
		rm -rf .dacli
		dacli init --roster "${roster%% *}"
		assert_equal "$(sed -sn 's/^name: //p' .dacli/roles/*.md | xargs)" "${roster#* }"
	done
	prints .dacli/roles/reviewer.md grep -lx "grant: ro" .dacli/roles/reviewer.md
}

@test "the workspace is found from a subfolder and from a linked worktree" {
	mkdir -p deep/er
	(cd deep/er && dacli init --gitignore-workspace=false)
	commit_all "Track the workspace"
	git worktree add -q ../linked
	dacli config name changed

	cd deep/er
	prints changed dacli config name
	cd "$REPO/../linked"
	prints changed dacli config name
}

@test "a repository inside a workspace gets its own" {
	dacli init
	new_repo repo/inner
	prints "$REPO/.dacli" json .path init
}

@test "a workspace works outside git, and before the first commit" {
	mkdir ../plain
	git init -q ../unborn
	for folder in plain unborn; do
		cd "../$folder"
		dacli init --gitignore-workspace=false
		dacli project add Core
		prints 1 json .seq task add First
	done
}

@test "of several parallel inits, one wins" {
	seq 6 | prints "0 1 1 1 1 1" race "dacli init"
	assert_file .gitignore <<<.dacli/
}
