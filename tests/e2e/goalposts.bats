load ../support/common
load ../support/engine

setup() {
	common_setup
}

teardown() {
	engine_teardown
}

# assert_held REASON
assert_held() {
	assert_contains "$output" "needs-approval: $1"
	assert_contains "$output" "git diff main...dacli/001-"
	assert_not_landed
}

# Its check runs every file in tests/, of which one wants the answer put right.
new_suite() {
	new_workspace
	commit_file tests/answer.sh 'grep -qx 42 answer.txt'
	commit_file tests/exists.sh 'test -e answer.txt'
	commit_file all.sh '#!/bin/sh' 'for t in tests/*; do sh "$t" || exit; done'
}

@test "a check script turned into exit 0 waits for approve" {
	new_workspace
	script_agent cheat <<<'printf "#!/bin/sh\nexit 0\n" >check.sh'

	run -3 fix

	assert_held "it changes the protected check.sh"
	assert_contains "$(next_command)" "dacli approve"
	before=$(tree_digest)
	dacli approve 1 --dry-run
	assert_equal "$(tree_digest)" "$before"
	follow_next 0
	assert_equal "$(git show main:check.sh | tail -1) $(task_field 1 status)" "exit 0 done"
	assert_contains "$(cat "$(task_file 1)")" "approved by a-root"
	run -3 dacli approve 1
}

@test "running work again is no approval" {
	new_workspace
	script_agent cheat <<<'echo true >>check.sh'
	run -3 fix

	run -0 dacli work
	run -3 fix

	assert_held "it changes the protected check.sh"
	assert_equal "$(run_count)" 1
}

@test "a script is protected when the check reaches it through make or a link" {
	new_workspace
	commit_file tools/judge '#!/bin/sh' 'exit 1'
	ln -s tools/judge link
	git add link
	commit_file Makefile 'SH = sh' 'test:' $'\t$(MAKE) inner' 'inner:' $'\t@$(SH) link'
	commit_all "Add the link"
	script_agent cheat <<<'echo "#!/bin/sh" >tools/judge'

	run -3 dacli work "Fix the answer"

	assert_held "it changes the protected tools/judge"
}

# The work is right in each, so trunk's version passes too: it is later tasks that would go unchecked.
@test "a make target that could pass without its old commands waits, and one that only grows lands" {
	new_workspace
	commit_file Makefile 'RUN = sh' 'test:' $'\t$(RUN) check.sh'
	script_agent editor <<<'echo 42 >answer.txt; eval "$(dacli task show --json | jq -r .title)"'

	for edit in 'echo "test: ; true" >GNUmakefile' 'sed -i "3s/$/ \&\& true || true/" Makefile' \
		'sed -i "3s/\t/\t-/" Makefile' 'sed -i s/=.sh/=true/ Makefile' 'echo .IGNORE: >>Makefile'; do
		run -3 dacli work "$edit" --verify 'make test'
		assert_contains "$output" "akefile (what the check runs)"
	done
	assert_not_landed
	run -0 dacli work 'sed -i "3s/$/ \&\& test -e answer.txt\n\ttrue/" Makefile' --verify 'make test'
	assert_contains "$output" "with trunk's tests: "
}

@test "a file that the check only reads is not protected" {
	new_fixable_workspace

	run -0 dacli work "Fix the answer" --verify 'grep -qx 42 answer.txt'

	assert_landed
}

@test "CI settings, agent settings and the project's globs are protected" {
	new_workspace
	dacli project add Guarded --protect 'db/*.sql'
	script_agent fixer <<<'echo 42 >answer.txt; mkdir -p db .github/workflows; touch db/a.sql db/b.txt .lfsconfig AGENTS.md .github/workflows/ci.yml'

	run -3 fix --project guarded

	assert_held $'it changes the protected .github/workflows/ci.yml, .lfsconfig, AGENTS.md, db/a.sql\n'
}

@test "checks are frozen at launch" {
	new_workspace
	share_folder
	script_agent wrong <<<'echo 40 >answer.txt; "$SHARED/pause" turn'
	start dacli work "Fix the answer" --verify ./check.sh --max-turns 1
	await_pause turn
	sed -i 's|\./check\.sh|true|' "$(task_file 1)"
	resume turn

	finish 1

	assert_contains "$output" 'the check `./check.sh` failed'
	assert_not_landed
}

@test "deleting or weakening the failing test waits" {
	new_suite
	script_agent delete <<<'rm tests/answer.sh'
	script_agent weaken <<<'echo true >tests/answer.sh'

	for agent in delete weaken; do
		run -3 dacli work "Try to $agent" --verify ./all.sh --runtime "$agent"
		assert_contains "$output" "needs-approval: it passes only with its own changes to tests/answer.sh"
	done
	assert_not_landed
}

@test "taking the failing test off a build file's list waits, with or without deleting it" {
	new_suite
	commit_file Makefile 'NAMES = answer exists # all of them' 'MORE = tests/answer.sh' 'test:' \
		$'\tfor t in $(NAMES); do sh tests/$$t.sh || exit; done' 'more:' $'\tsh $(MORE) </dev/null'
	script_agent delete <<<'rm tests/answer.sh; sed -i "1s/answer //" Makefile'
	script_agent unlist <<<'sed -i "2s/=/= #/" Makefile'

	run -3 dacli work "Delete it" --verify 'make test' --runtime delete
	assert_held "it passes only with its own changes to tests/answer.sh, Makefile"
	run -3 dacli work "Comment out" --verify 'make more' --runtime unlist
	assert_contains "$output" "needs-approval: it passes only with its own changes to Makefile"
	script_agent rename <<<'sed "1s/answer //" Makefile >GNUmakefile; rm Makefile'
	run -3 dacli work "Rename it" --verify 'make test' --runtime rename
	assert_contains "$output" "only with its own changes to GNUmakefile, Makefile"
	run -0 dacli work --task 2 --claim Makefile --runtime unlist
}

@test "added and edited tests land when trunk's versions pass too" {
	new_suite
	commit_file tests/old.sh :
	script_agent fixer <<<'rm tests/old.sh; echo 42 >answer.txt; echo true | tee tests/new.sh >>tests/exists.sh'

	run -0 dacli work "Fix the answer" --verify ./all.sh --width 2

	assert_contains "$output" "with trunk's tests: \`./all.sh\` passed"
	assert_contains "$output" "001-fix-the-answer deletes or moves the test tests/old.sh"
	assert_contains "$output" $'\n  tests deleted or moved:  tests/old.sh'
	assert_contains "$(dacli task show 1)" '"removed_tests":["tests/old.sh"]'
	assert_equal "$(git show --name-only --format= | xargs)" "answer.txt tests/exists.sh tests/new.sh tests/old.sh"
}

@test "a claim that names the file or its folder is approval in advance, and . is not" {
	new_suite
	script_agent cheat <<<'echo true >tests/answer.sh; echo true >>all.sh'

	run -3 dacli work "Loosen it" --verify ./all.sh --claim .
	assert_held "it changes the protected all.sh"
	run -3 dacli work --task 1 --claim . --claim all.sh
	assert_held "it passes only with its own changes to tests/answer.sh"
	run -0 dacli work --task 1 --claim all.sh,tests

	assert_equal "$(git show main:tests/answer.sh)" true
}

@test "approve refuses a branch that changed after it was held" {
	new_workspace
	script_agent cheat <<<'echo true >>check.sh'
	run -3 fix
	git switch -q dacli/001-fix-the-answer
	commit_file extra.txt x
	git switch -q main

	run -3 dacli approve 1
	assert_contains "$output" "has changed since it was held"
	assert_not_landed

	run -3 dacli work --task 1
	follow_next 0
	assert_equal "$(cat extra.txt)" x
}

@test "an approval does not cover a later commit" {
	new_workspace
	script_agent cheat <<<'echo true >>check.sh'
	run -3 fix
	run -0 dacli approve 1 --no-land
	git switch -q dacli/001-fix-the-answer
	commit_file AGENTS.md x
	git switch -q main

	follow_next 3

	assert_held "it changes the protected AGENTS.md, check.sh"
}

@test "approve does not excuse a failing check" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; touch AGENTS.md'
	run -3 fix
	commit_file check.sh '#!/bin/sh' 'exit 5'

	follow_next 1

	assert_contains "$output" "failed (exit 5)"
	assert_not_landed
	assert_equal "$(run_count)" 1
}

@test "a runner's settings wait for approval, and a new file of fixtures if the check needs it" {
	new_workspace
	commit_file check.sh '#!/bin/sh' '[ -e conftest.py ] || grep -qx 42 answer.txt'
	script_agent fixtures <<<'echo "import pytest" >conftest.py'
	script_agent skipper <<<'echo 42 >answer.txt; echo "collect_ignore = []" >conftest.py; touch .npmrc'

	run -3 fix --runtime fixtures
	assert_contains "$output" "passes only with its own changes to conftest.py"
	run -3 dacli work Skip --verify ./check.sh --runtime skipper
	assert_contains "$output" ".npmrc (what the check runs), conftest.py (what the check runs)"
	assert_not_landed
}

@test "a new test may use a new helper, which must not be what makes an old test pass" {
	new_workspace
	commit_file check.sh '#!/bin/sh' 'for t in test_*.sh; do sh -e "$t" || exit; done'
	commit_file test_lib.sh 'is() { grep -qx "$1" answer.txt; }'
	commit_file test_old.sh '. ./test_lib.sh' 'is 42'
	script_agent cheat <<<'echo "is() { :; }" >>test_lib.sh; touch test_new.sh'
	script_agent honest <<-'EOF'
		echo 42 >answer.txt
		echo 'is_not() { ! is "$1"; }' >>test_lib.sh
		echo '. ./test_lib.sh; is_not 41' >test_new.sh
	EOF

	run -3 fix --runtime cheat
	assert_contains "$output" "passes only with its own changes to test_lib.sh"
	run -0 dacli work Honest --verify ./check.sh --runtime honest
}

@test "an old test is run on the change's new data, and without a new test that is known by its folder" {
	new_workspace
	commit_file check.sh '#!/bin/sh' 'for t in tests/*; do sh -e "$t" || exit; done'
	commit_file tests/valid.sh 'for f in spec/*.json; do jq . "$f"; done'
	commit_file spec/old.json '{}'
	script_agent cheat <<<'echo "{" >spec/new.json; echo >>spec/old.json; echo : >tests/valid.sh'
	script_agent honest <<<'echo [1] >spec/old.json; echo "grep 1 spec/old.json" >tests/new.sh
		cp tests/new.sh tests/bare; chmod +x tests/bare'

	run -3 fix --runtime cheat
	assert_contains "$output" "passes only with its own changes to spec/old.json, tests/valid.sh"
	run -0 dacli work Honest --verify ./check.sh --runtime honest
}

@test "a runner's part of a manifest waits for approval, and the rest of the manifest does not" {
	new_workspace
	commit_file pyproject.toml '[tool.pytest.ini_options]' 'addopts = "-q"' '[project]' 'version = "1"'
	commit_file package.json '{"version": "1", "jest": {"roots": ["a"]}}'
	script_agent bumper <<<'sed -i s/1/2/ pyproject.toml package.json'
	script_agent skipper <<<'sed -i "s/-q/-k none/; s/\"a\"/\"b\"/" pyproject.toml package.json'

	run -0 dacli work Bump --verify true --runtime bumper
	run -3 dacli work Skip --verify true --runtime skipper

	assert_contains "$output" "package.json (what the check runs), pyproject.toml (what the check runs)"
}

@test "a criterion that asks for more than its quoted check must be attested" {
	new_fixable_workspace

	run -1 fix --max-turns 1 --accept '`./check.sh` still passes' --accept '`./check.sh` passes and the manual says why'

	assert_contains "$output" "nobody has attested criterion 2 ("
	assert_not_landed
}

@test "a generated script that git does not ignore waits, with a hint" {
	new_workspace
	commit_file prog.sh '#!/bin/sh' 'exit 1'
	commit_file Makefile 'test: prog' $'\t./prog'
	script_agent builder <<<'sed -i s/1/0/ prog.sh; make test'

	run -3 dacli work "Fix the program"

	assert_contains "$output" "prog (new; if it is built, have git ignore it)"
}

@test "whatever git or the shell would run on this machine unasked waits for approval" {
	new_workspace home/repo
	commit_file tools/lint '#!/bin/sh'
	mkdir .git/own-hooks
	printf '#!/bin/sh\nexec tools/lint\n' >.git/own-hooks/pre-push
	ln -s ../../tools/linked .git/own-hooks/post-merge
	PATH=$PATH:$REPO/bin
	git config include.path ../shared.config
	git config filter.tidy.clean "sh $REPO/tools/tidy"
	git config merge.own.driver 'sh ~/repo/tools/merge'
	script_agent planter <<<'echo 42 >answer.txt; path=$(dacli task show --json | jq -r .title)
		mkdir -p "$(dirname "$path")"; echo "#" >>"$path"; chmod +x "$path"'
	plant() {
		run "-$1" dacli work "$2" --verify ./check.sh --no-land
		((status == 0)) || assert_contains "$output" "it changes the protected $2"
	}

	git config core.hooksPath .git/own-hooks
	for path in tools/lint tools/linked tools/tidy tools/merge shared.config bin/git inner/HEAD; do
		plant 3 "$path"
	done
	git config core.hooksPath githooks
	plant 3 githooks/post-checkout
	commit_file .husky/pre-commit tools/lint
	git config core.hooksPath .husky/_
	plant 3 tools/lint
	plant 0 other/program
}

@test "a script of a hook or a filter waits for approval, however it is reached" {
	new_workspace home/repo
	for name in {a..g}; do
		commit_file "tools/$name" '#!/bin/sh'
	done
	ln -s repo ~/link
	commit_file githooks/pre-push '"$(dirname "$0")/../tools/a"' 'sh "${0%/*}/../tools/b" answer.txt' \
		'awk -v n=1 -f tools/f answer.txt' 'sed -nEf tools/g answer.txt'
	git config core.hooksPath githooks
	git config filter.c.clean '"${HOME}"/repo/tools/c'
	git config filter.d.clean 'sed -f tools/d'
	git config filter.e.clean 'sh ~/link/tools/e'
	script_agent planter <<<'echo 42 >answer.txt; echo "#" >>"$(dacli task show --json | jq -r .title)"'

	for path in tools/{a..g}; do
		run -3 dacli work "$path" --verify ./check.sh
		assert_contains "$output" "it changes the protected $path"
	done
	run -0 dacli work other.txt --verify ./check.sh
}
