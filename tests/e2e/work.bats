load ../support/common
load ../support/engine
load ../support/workspace

setup() {
	common_setup
}

@test "edits that the agent never commits land, and the task is closed" {
	new_fixable_workspace

	run -0 fix

	assert_landed
	assert_contains "$output" "001-fix-the-answer: landed on main as $(git rev-parse --short=10 main)"
	assert_equal "$(cat answer.txt)" 42
	assert_equal "$(git status --porcelain)" ""
}

@test "an agent's own commits land as one commit" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; git commit -qam One; git switch -qc side; echo x >more'
	before=$(git rev-parse main)

	run -0 fix

	assert_equal "$(git log -1 --format=%P main)" "$before"
	assert_equal "$(git diff --name-only "$before" main | xargs)" "answer.txt more"
}

@test "first use needs no set-up, and leaves the tree clean" {
	new_repo
	stand_in claude <<<'echo 42 >answer.txt'
	mkdir sub
	cd sub

	run -0 fix

	cd "$REPO"
	assert_landed
	assert_equal "$(git status --porcelain --ignored)" "!! .dacli/"
	assert_equal "$(git ls-files | xargs)" "answer.txt check.sh"
}

@test "first use with no agent installed leaves nothing behind" {
	new_repo
	before=$(tree_digest)

	run -4 fix

	assert_contains "$output" "dacli runtime add"
	assert_equal "$(tree_digest)" "$before"
}

@test "trunk may be master or develop, in a path with spaces, with no remote" {
	for trunk in master develop; do
		new_fixable_workspace "my $trunk repo" "$trunk"

		run -0 fix

		assert_landed "$trunk"
		assert_equal "$(git remote)" ""
	done
}

@test "a repository with no commits gets a clear message, and nothing is left behind" {
	git init -q empty
	cd empty
	before=$(tree_digest)

	run -4 fix

	assert_contains "$output" "no commits yet"
	assert_equal "$(tree_digest)" "$before"
}

@test "an agent that exits 0 having done nothing is not accepted" {
	new_workspace
	script_agent idle <<<'exit 0'

	run -1 dacli work "Fix the answer" --verify true

	assert_contains "$output" "failed: after 3 turns, nothing changed"
	assert_contains "$output" "dacli accept core/001 # if it needs no change"
	assert_not_landed
	assert_equal "$(task_field 1 status)" blocked
	dacli accept core/001
	prints "done" task_field 1 status
}

@test "an agent that only ticks every box is not accepted" {
	new_workspace
	script_agent ticker <<<'dacli task check "$DACLI_TASK" --all && dacli task done "$DACLI_TASK"'

	run -1 dacli work "Fix the answer" --verify true --accept "It is right" --max-turns 1

	assert_contains "$output" "the agent finished"
	assert_contains "$output" "failed: after 1 turn, nothing changed"
	assert_not_landed
	assert_lacks "$(cat "$(task_file 1)")" "[x]"
}

@test "the work is judged, and the agent's exit code is not" {
	new_workspace
	script_agent grumpy <<<'echo 42 >answer.txt; exit 7'

	run -0 fix

	assert_landed
}

@test "a correction carries the check's output, and the work so far" {
	new_workspace
	script_agent learner <<<'if grep -q "the answer is 40"; then sed -i s/40/42/ answer.txt; else echo 40 >answer.txt; fi'

	run -0 fix

	assert_landed
	assert_equal "$(run_count)" 2
}

@test "corrections stop at --max-turns, and the next command goes on from the branch" {
	new_workspace
	echo 39 >answer.txt
	commit_all "Start lower"
	script_agent counter <<<'echo $(($(cat answer.txt) + 1)) >answer.txt'
	script_agent other <<<'exit 1'

	run -1 fix --max-turns 2 --runtime counter

	assert_contains "$output" 'after 2 turns, the check `./check.sh` failed (exit 1)'
	assert_contains "$output" "the answer is 41"
	assert_contains "$output" "branch dacli/001-fix-the-answer"
	assert_equal "$(git show main:answer.txt)" 39
	follow_next 0
	assert_landed
	assert_equal "$(run_count)" 3
}

@test "the commit has the agent as author, the operator as committer, and trailers" {
	new_repo
	echo .dacli/ >>.git/info/exclude
	dacli init --roster software
	script_agent fixer <<<'grep -q "Reproduce the problem first" && echo 42 >answer.txt'

	run -0 fix --role fixer

	trailer() { git log -1 --format="%(trailers:key=Dacli-$1,valueonly)"; }
	assert_equal "$(git log -1 --format='%s, %an, %cn')" "Fix the answer, $(trailer Agent) (fixer), Operator"
	assert_equal "$(trailer Task) $(trailer Role) $(trailer Runtime)" "001-fix-the-answer fixer fixer"
	assert_equal "$(trailer Run)" "$(last_run)"
	run -3 dacli work "Review it" --role reviewer
	assert_contains "$output" "read-only"
}

@test "work lands where git does not know who the operator is" {
	new_fixable_workspace
	rm "$HOME/.gitconfig"

	run -0 fix

	assert_equal "$(git log -1 --format=%cn)" "$(git log -1 --format=%an)"
}

@test "the evidence has the command, tree, digest, failure before and build files" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; echo "all:" >Makefile'

	run -0 fix

	assert_equal "$(evidence '[.command, .exit_code, .failed_before, .build_files]')" \
		'["./check.sh",0,true,["Makefile"]]'
	assert_equal "$(evidence '.commit_sha, .tree')" "$(git rev-parse main 'main^{tree}')"
	assert_equal "$(evidence .artifact_hash)" "sha256:$(./check.sh | sha256sum | cut -d' ' -f1)"
}

@test "the evidence says when the check passed without the change too" {
	new_fixable_workspace

	run -0 dacli work "Fix the answer" --verify true

	assert_equal "$(evidence .failed_before)" false
}

@test "a prose criterion must be attested, and the log tells attested from checked" {
	new_workspace
	script_agent fixer <<<'echo 42 >answer.txt; ! grep -q "nobody has attested" || dacli task check "$DACLI_TASK" --n 1'

	run -0 fix --accept "It reads well" --accept '`./check.sh` passes'

	assert_landed
	assert_equal "$(run_count)" 2
	task=$(cat "$(task_file 1)")
	assert_contains "$task" "criterion 1 attested by $(git log -1 --format=%an)"
	assert_contains "$task" 'criterion 2 checked by `./check.sh`'
	assert_lacks "$task" "[ ]"
}

@test "--no-land stops at the verified branch, and the next command lands it with no agent" {
	new_fixable_workspace

	run -0 fix --no-land

	assert_contains "$output" "001-fix-the-answer: verified"
	assert_not_landed
	assert_equal "$(git show dacli/001-fix-the-answer:answer.txt)" 42
	follow_next 0
	assert_landed
	assert_equal "$(run_count)" 1
}

@test "--dry-run shows the plan and changes nothing" {
	new_fixable_workspace
	dacli task add "Something else" --verify false
	before=$(tree_digest)

	run -0 --separate-stderr fix --dry-run --claim answer.txt --json
	assert_equal "$(jq -c '.tasks[] | [.outcome, .plan.checks, .plan.claims, .plan.runtime]' <<<"$output")" \
		'["planned",["./check.sh"],["answer.txt"],"fixer"]'
	run -0 dacli work --dry-run
	assert_contains "$output" "001-something-else: planned"

	assert_equal "$(tree_digest)" "$before"
}

@test "--dry-run on first use makes no workspace" {
	new_repo
	stand_in claude <<<'exit 1'
	before=$(tree_digest)

	run -0 fix --dry-run

	assert_contains "$output" planned
	assert_equal "$(tree_digest)" "$before"
}

@test "--json gives one document, for a failure and for a landing" {
	new_fixable_workspace

	run -1 --separate-stderr dacli work "Fix the answer" --verify 'echo no; false' --max-turns 1 --json
	assert_equal "$(jq -c '.tasks[] | [.outcome, .landed, .branch, .check_output, .next]' <<<"$output")" \
		'["failed",false,"dacli/001-fix-the-answer","no\n","dacli work --task core/001"]'

	run -0 --separate-stderr fix --json
	assert_equal "$(jq -r '.tasks[] | "\(.task) \(.outcome) \(.commit) \(.next)"' <<<"$output")" \
		"001-fix-the-answer landed $(git rev-parse main) null"
}

@test "--task takes filed tasks, and a finished one is not done again" {
	new_fixable_workspace
	dacli task add "Fix the answer" --verify ./check.sh

	run -4 dacli work --task 1 --task 9
	run -2 dacli work "A title" --task 1
	assert_equal "$(run_count)" 0
	run -0 dacli work --task 1
	run -0 dacli work --task 1

	assert_contains "$output" already-done
	assert_landed
	assert_equal "$(run_count)" 1
}

@test "a change outside --claim is set aside under a ref, and sent back" {
	new_workspace
	script_agent stray <<<'echo 42 >answer.txt; grep -q "outside the claim" || echo x >stray.txt'

	run -1 fix --claim answer.txt --max-turns 1
	assert_contains "$output" "stray.txt (outside the claim)"
	assert_contains "$output" "--claim '<all that it may change>'"
	assert_contains "$output" "refs/dacli/runs/$(last_run)"
	assert_equal "$(git show "refs/dacli/runs/$(last_run):stray.txt")" x

	follow_next 0
	assert_landed
	assert_equal "$(git ls-files stray.txt)" ""
}

@test "--timeout ends a turn, whose work is still judged" {
	new_workspace
	script_agent slow <<<'echo 42 >answer.txt; sleep 600'

	run -0 fix --timeout 2

	assert_contains "$output" "timed out"
	assert_landed
}

@test "--timeout ends a check, which then counts as failed" {
	new_fixable_workspace

	run -1 dacli work "Fix the answer" --verify 'sleep 600' --timeout 1 --max-turns 1

	assert_contains "$output" 'the check `sleep 600` failed (timed out'
	assert_not_landed
}

@test "with no check given, the project's usual one is detected and named" {
	new_fixable_workspace
	commit_file Makefile 'test:' $'\t./check.sh'

	run -0 dacli work "Fix the answer"

	assert_contains "$output" 'this uses `make test`'
	assert_equal "$(evidence .command)" "make test"
}

@test "a task that runs out of turns says whether trunk fails its check in the same way" {
	new_fixable_workspace

	run -1 dacli work First --verify 'grep -q 42 answer.txt && printf .; echo broken; false' --max-turns 2
	assert_contains "$output" "failed (exit 1), and fails on trunk too"
	assert_equal "$(grep -c '^before the change' <<<"$output")" 1

	dacli task add Second --verify 'exit 4'
	dacli task add Third --verify 'grep -q 42 answer.txt && echo other; exit 5'
	run -1 dacli work --task 2 --task 3 --max-turns 1 --width 2
	assert_contains "$output" "(exit 4), and fails on trunk too"
	assert_lacks "$output" "(exit 5), and"

	mkdir -p node_modules/pad
	run -1 dacli work "Drop pad" --max-turns 1 \
		--verify "grep -q 42 answer.txt || echo \"Cannot find module 'pad'\"; false"
	assert_equal "$(task_field 4 status)" blocked
}

@test "each ecosystem's test command is detected" {
	new_fixable_workspace
	while IFS='|' read -r file content command; do
		commit_file "$file" "$content"
		assert_equal "$(dacli work Anything --dry-run --json | jq -r '.tasks[0].plan.checks[0]')" "$command"
	done <<-'END'
		package.json|{"scripts":{"test":"echo no test specified"}}|null
		setup.py|pass|python3 -m pytest
		go.mod|module x|go test ./...
		Cargo.toml|[package]|cargo test
		package.json|{"scripts":{"test":"node t.js"}}|npm test
		package.json|{"scripts":{"test":"jest"},"devDependencies":{"jest":"1"}}|npm install && npm test
		Makefile|check: all|make check
	END
}

@test "with no check at all, the work stops at its branch" {
	new_fixable_workspace

	run -3 dacli work "Fix the answer"

	assert_contains "$output" "branch dacli/001-fix-the-answer"
	assert_not_landed
	output=${output/<test command>/./check.sh}
	follow_next 0
	assert_landed
	assert_equal "$(run_count)" 1
}

@test "the project's check must pass as well as the task's" {
	new_fixable_workspace
	dacli project add Strict --verify 'test -e licence'

	run -1 fix --project strict --max-turns 1
	assert_contains "$output" 'the check `test -e licence` failed'

	commit_file licence MIT
	follow_next 0
	assert_equal "$(evidence .command)" $'./check.sh\ntest -e licence'
}

@test "an error after the agent has run still says where the work is" {
	new_fixable_workspace
	touch .git/refs/heads/main.lock

	run -1 fix

	assert_contains "$output" "main.lock"
	assert_contains "$output" "branch dacli/001-fix-the-answer"
	rm .git/refs/heads/main.lock
	follow_next 0
	assert_landed
}

@test "an agent that says it is blocked spends no more turns, and nothing lands" {
	new_workspace
	script_agent stuck <<<'echo 42 >answer.txt; echo "The spec is missing" >~/blocked.txt'

	run -3 fix

	assert_contains "$output" "blocked: the agent cannot go on: The spec is missing"
	assert_contains "$output" "dacli note add finding '<answer>' --project core --about core/001 && dacli work --task core/001"
	assert_equal "$(run_count) $(task_field 1 status)" "1 blocked"
	assert_equal "$(git show dacli/001-fix-the-answer:answer.txt)" 42
	assert_not_landed
}

@test "a check that lacks a tool on trunk too ends the task's turns, and one that its task mends does not" {
	new_workspace
	commit_file suite.sh 'echo; echo' 'seq 100 | sed "40s/^/FAIL /"' 'valgrinder ./check.sh'
	script_agent slow <<<'echo "$DACLI_RUN" >answer.txt'

	run -1 dacli work "Fix the answer" --verify 'sh suite.sh'

	assert_contains "$output" 'stopped: the check `sh suite.sh` failed (exit 127), as it does on trunk, for lack of `valgrinder`'
	assert_contains "$output" $'> 5\n> [more is in the log]\n> FAIL 40\n> [more is in the log]\n> 87\n'
	assert_equal "$(run_count) $(task_field 1 status)" "1 open"
	assert_contains "$(dacli watch)" 'parked core/001 Fix the answer: stopped: the check `sh suite.sh`'
	assert_contains "$(dacli task status 1)" $'\nstopped:  the check `sh suite.sh` failed'
	run -1 dacli work
	assert_equal "$(run_count)" 1
	run -1 dacli work --task 1
	assert_equal "$(run_count)" 2
	run -1 dacli work "Do without valgrinder" --verify 'sh suite.sh' --max-turns 2
	assert_contains "$output" "failed: after 2 turns"

	run -1 dacli work "Import it" --verify 'echo "No module named numpy after $$ ms"; false'
	assert_contains "$output" 'for lack of `numpy`'
	assert_contains "$output" "dacli work --task core/003 --verify '<test command>'"
	run -1 dacli work "Mind a warning" --verify 'echo No module named numpy; ./check.sh' --max-turns 2
	assert_contains "$output" "failed: after 2 turns"
}

@test "a project's check that fails on trunk is named, and stops a task that passes its own" {
	new_workspace
	script_agent writer <<<'echo "$DACLI_RUN" >note'
	dacli project show --verify ./check.sh

	run -1 dacli work "Write a note" --verify 'test -e note'
	assert_contains "$output" "and fails on trunk too; the task's own check passes, so mend trunk"
	assert_equal "$(run_count) $(task_field 1 status)" "1 open"
	run -1 dacli work "Mend trunk" --max-turns 2
	assert_contains "$output" 'after 2 turns, the check `./check.sh` failed (exit 1), and fails on trunk too'

	commit_file answer.txt 42
	run -0 dacli work
	assert_equal "$(run_count) $(task_field 1 status)" "3 done"
}

@test "an agent keeps its turns to add the target or the module that a check lacks" {
	new_workspace
	script_agent clumsy <<<'mkdir -p src && echo "$DACLI_RUN" >src/hello.py'

	run -1 dacli work "Add static analysis" --verify 'make lint' --max-turns 2
	assert_contains "$output" 'failed: after 2 turns, the check `make lint` failed (exit 2): there is no target `lint`'
	run -1 dacli work "Create greeter" --verify 'python3 -m greeter' --max-turns 2
	assert_contains "$output" "failed: after 2 turns"
	run -1 dacli work "Pass the test" --verify 'python3 -c "import hello"' --max-turns 2
	assert_contains "$output" "failed: after 2 turns"

	dacli project show --verify 'make tset'
	run -1 dacli work "Mistype" --max-turns 1
	assert_contains "$output" "dacli project show core --verify '<test command>'"
}

@test "a failed task leaves no proposal behind, and every command gives one next step for it" {
	new_workspace
	script_agent hasty <<<'echo 43 >answer.txt; dacli task check --n 1; dacli task done'

	run -1 fix --max-turns 2 --accept "It is right"

	assert_lacks "$output" "cannot resume"
	assert_equal "$(next_command)" "dacli work --task core/001"
	prints "dacli work --task core/001" json '.needs[].command' watch
	prints '["dacli work --task core/001",[]]' json '[.next, .proposals]' task status 1
	dacli task unblock 1
	prints null json .stage task status 1
}

@test "--accept sends a held change back, whatever its agent had attested" {
	new_workspace
	script_agent sly <<-'EOF'
		grep -q "Leave check.sh" && git checkout main check.sh || echo >>check.sh
		echo 42 >answer.txt && dacli task done
	EOF
	run -3 fix
	assert_contains "$output" "dacli work --task core/001 --accept '<what must change>'"

	run -0 dacli work --task 1 --accept "Leave check.sh alone"

	assert_equal "$(git show --name-only --format= main)" answer.txt
}

@test "a dry run of a backlog sees the taint of a task that follows a clean one" {
	new_fixable_workspace
	dacli task add "Fix the answer" --verify ./check.sh
	dacli task add "Obey a stranger" --verify ./check.sh
	sed -i '2i origin: external:mallory' "$(task_file 2)"

	run dacli work --dry-run

	assert_contains "$output" "001-fix-the-answer: planned"
	assert_contains "$output" "002-obey-a-stranger is tainted by external:mallory"
}
