load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_repo "My Shop"
	mkdir -p src node_modules/x .hidden secret
	printf '\xef\xbb\xbf# Sells hats\r\n' >README.md
	echo secret/ >.gitignore
	cat >src/cart.c <<-'EOF'
		int x; // TODO(sam): round the total
		char *s = "// TODO: not a comment";
		/* FIXME ## Acceptance */
		// Nothing TODO here, and TODOS is another word
		#include <a.h> // XXX
	EOF
	echo '# HACK: round the total' >src/tax.py
	for ignored in node_modules/x/a.js .hidden/a.c secret/a.c; do
		echo '// TODO: not ours' >"$ignored"
	done
}

section() {
	json ".sections[] | select(.title == \"$1\").content" context 1
}

@test "adopt maps the codebase, and leaves out what is hidden, vendored or ignored" {
	prints my-shop json .project adopt
	dacli task add Something

	assert_contains "$(section Why)" "Goal: Sells hats"
	assert_equal "$(section "Codebase map")" "$(
		cat <<-'EOF'
			- Languages: C (1), Python (1), Shell (1)
			- Folders: src/ (2)
			- Docs: README.md
			- Markers (4):
			  - TODO at src/cart.c:1: round the total
			  - FIXME at src/cart.c:3: ## Acceptance
			  - XXX at src/cart.c:5
			  - HACK at src/tax.py:1: round the total
		EOF
	)"
}

@test "adopt again rewrites only the map, and files no task twice" {
	prints '["round the total","## Acceptance","Resolve the XXX in src/cart.c","round the total"]' \
		json '[.tasks[].title]' adopt --todos
	prints '[1,1,1,1]' json 'map(.acceptance_total)' task list
	assert_contains "$(dacli task show 4)" "src/tax.py:1"
	printf '## Notes\nMine.\n' >>.dacli/projects/my-shop/project.md
	echo '# TODO: a new one' >>src/tax.py

	prints '["a new one","Propose the roles that this codebase needs"]' \
		json '[.tasks[].title]' adopt --todos --provision-roles

	prints '[]' json .tasks adopt --todos --provision-roles
	prints 1 grep -c 'Markers (5)' .dacli/projects/my-shop/project.md
	prints Mine. tail -1 .dacli/projects/my-shop/project.md
}

@test "adopt files at most 50 tasks, with titles cut to 70, and works outside git" {
	rm -rf .git secret
	seq -f "# TODO: item %g $(printf 'long %.0s' {1..30})" 60 >src/many.py

	prints '[50,70]' json '[(.tasks | length), ([.tasks[].title | length] | max)]' adopt --todos
}

@test "adopt does not guess among projects, and a refusal makes nothing" {
	exits 2 "must be one folder name" dacli adopt --project ../out
	[[ ! -e .dacli ]]
	dacli adopt --project one --goal "The first"
	dacli adopt --project two
	exits 3 "several projects" dacli adopt
	assert_contains "$(dacli project show one)" $'## Goal\nThe first\n'
}

@test "new makes a project with a spec, a check, a chain of five tasks and a workflow" {
	run -0 dacli new Hat Shop --goal "Sell hats to people who need them" --stack rust \
		--out-of-scope Gloves --success "A hat is sold"

	prints 5 json length task list
	prints "[\"$(task_field 4 id)\"]" json .depends_on task show 5
	assert_contains "$(section Spec)" "Sell hats to people"
	assert_contains "$(section Architecture)" Cargo
	prints "- Gloves" section "Out of scope"
	assert_contains "$(section Why)" "- [ ] A hat is sold"
	prints "verify: cargo test" grep ^verify .dacli/projects/hat-shop/project.md
	prints "      - run: cargo test" tail -1 .github/workflows/ci.yml
	prints clean dacli lint
	exits 3 "already exists" dacli new Hat Shop --goal "Sell hats to people who need them"
}

@test "new tells the stack from the folder, keeps a workflow, and checks before it writes" {
	exits 2 "at least 20 characters" dacli new Shop --goal "Sell hats"
	exits 2 "no template" dacli new Shop --goal "Sell hats to people who need them" --template nope
	[[ ! -e .dacli && ! -e .github ]]
	touch go.mod
	prints '["go",null]' json '[.stack, .workflow]' new A --goal "Sell hats to people who need them" --no-ci
	[[ ! -e .github ]]

	mkdir -p .github/workflows
	echo mine >.github/workflows/ci.yml
	dacli new B --goal "Sell hats to people who need them"
	prints mine cat .github/workflows/ci.yml
}
