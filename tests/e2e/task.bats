load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

@test "task add writes the file" {
	dacli task add Base
	run -0 dacli task add "Café größe" --priority must --estimate 1,2.5,4 --accept One \
		--accept Two --so-that "It helps" --context $'See\n## Log' --parent 1 --depends-on 1:ss \
		--verify 'test "#" = x' --claim ./src/,docs/**
	[[ $output == "task 002-cafe-grosse created (t-"*")" ]]

	assert_file "$(task_file 2)" <<-'END'
		---
		id: t-ULID
		kind: task
		created: TIME
		created_by: a-root
		owner: a-root
		priority: must
		estimate: "{optimistic: 1, probable: 2.5, pessimistic: 4}"
		depends_on: "[t-ULID:SS]"
		parent: "[[t-ULID]]"
		verify: "test \"#\" = x"
		claims: "[src, docs]"
		---
		# Café größe
		## So that
		It helps
		## Context
		See
		\## Log
		## Acceptance
		- [ ] One
		- [ ] Two
		## Log
	END
}

@test "task add refuses bad values, and warns of weak wording" {
	before=$(tree_digest)
	for estimate in 3,2,1 1,2 -1,0,1 a,b,c 1,2,inf; do
		exits 2 "0 <= o <= m <= p" dacli task add X --estimate "$estimate"
	done
	exits 2 "must be one of must" dacli task add X --priority urgent
	exits 2 "must not be empty" dacli task add " "
	exits 4 "no task '99'" dacli task add X --depends-on 99
	exits 4 "no task '99'" dacli task add X --parent 99
	exits 3 "leaves the repository" dacli task add X --claim ../out
	assert_equal "$(tree_digest)" "$before"
	exits 0 "'improve' is vague" dacli task add "Improve it" --accept Done
	exits 0 "has no criteria" dacli task add "Paint it"
}

@test "a near-duplicate of an unfinished task needs --force" {
	dacli task add "Fix the pager crash"
	exits 3 001-fix-the-pager-crash dacli task add "Fixing pager crashes"
	prints 2 json .seq task add "Fix the manual"
	dacli task "done" 1 --allow-unverified
	prints 3 json .seq task add "Fixing pager crashes"
	prints 4 json .seq task add "Fixing pager crashes" --force
}

@test "DACLI_SEMANTIC_CMD finds a duplicate that shares no words, and its failure is a warning" {
	dacli task add "Fix the pager crash"
	printf '#!/bin/sh\necho 0.8\n' >../scorer
	chmod +x ../scorer

	export DACLI_SEMANTIC_CMD='test "$1|$2" = "Mend the viewer|Fix the pager crash" && echo 0.9 || echo 0.1'
	exits 3 001-fix-the-pager-crash dacli task add "Mend the viewer"
	prints 2 json .seq task add "Write a manual"
	DACLI_SEMANTIC_CMD=../scorer exits 3 001-fix-the-pager-crash dacli task add Paint
	DACLI_SEMANTIC_CMD='echo alike' exits 0 "one number from 0 to 1" dacli task add Paint
}

@test "a number is never reused: not a tombstone's, a broken file's or one in git history" {
	put projects/core/tasks/removed/004-gone.md </dev/null
	prints 5 json .seq task add Five
	printf -- '---\nid: t-x\nno colon\n---\n' >.dacli/projects/core/tasks/open/009-broken.md
	exits 0 "009-broken.md:3:" dacli task list
	prints 10 json .seq task add Ten
	git checkout -qb dacli-record
	git add -f "$(task_file 10)"
	git commit -qm Record
	git checkout -q main
	prints 11 json .seq task add Eleven
}

@test "a ref matches exactly, in any of its forms" {
	id=$(json .id task add "Fix the pager")
	for ref in "$id" "${id#t-}" 1 001 fix-the-pager 001-fix-the-pager; do
		prints "$id" json .id task show "$ref"
		prints "$id" json .id task show "core/$ref"
	done
	exits 4 "no task" dacli task show fix-the
	exits 4 "no task" dacli task show "${id:0:12}"
	dacli project add Other
	dacli task add Second --project other
	exits 1 "core/001-fix-the-pager, other/001-second" dacli task show 1
}

@test "task list filters, and sorts by number" {
	put_task 1000-late <<<"# Late"
	put_task 999-early "priority: must" <<<$'# Early\n## Acceptance\n- [X] a\n- [ ] b'
	dacli task claim 1000

	prints $'core  999-early  open    must  [1/2]  Early\ncore  1000-late  active  -     [0/0]  Late' \
		dacli task list
	prints "[1000]" json 'map(.seq)' task list --status active
	prints "[]" dacli task list --status blocked --json
	prints $'core  open:1 active:1 blocked:0 done:0  Core\npending events: 0' dacli status
}

@test "a task is claimed, ticked and closed" {
	dacli task add Work --accept One --accept Two
	writer=$(new_agent a-writer rw)

	prints "001-work is claimed" dacli task claim 1
	exits 3 "active under a-root" as_agent "$writer" task claim 1
	exits 3 "not the owner" as_agent "$writer" task check 1 --all
	exits 2 "either --n" dacli task check 1
	exits 2 "from 1 to 2" dacli task check 1 --n 3
	exits 2 "from 1 up" dacli task check 1 --n 0
	prints "001-work [1/2]" dacli task check 1 --n 2
	exits 3 "first 'One'" dacli task "done" 1 --allow-unverified
	prints "001-work [2/2]" dacli task check 1 --all
	prints "001-work is done" dacli task "done" 1
	prints "001-work is done" dacli task "done" 1
	exits 3 "is done" dacli task claim 1

	prints .dacli/projects/core/tasks/done/001-work.md task_file 1
	assert_equal "$(normalized "$(task_file 1)" | sed -n 's/^- TIME //p')" "claimed by a-root
criterion 2 ticked by a-root
all criteria ticked by a-root
completed by a-root"
}

@test "a task without criteria closes only with --allow-unverified" {
	dacli task add Work
	exits 3 "no criteria" dacli task "done" 1
	exits 3 "no criteria" dacli task check 1 --all
	dacli task "done" 1 --allow-unverified
	assert_contains "$(dacli task show 1)" "closed with NO acceptance criteria"
}

@test "a command criterion is ticked only by a passing --verify, which is kept as evidence" {
	dacli task add Work --verify ./check.sh
	exits 3 "command criterion" dacli task check 1 --n 1
	exits 1 "the answer is 41" dacli task check 1 --n 1 --verify ./check.sh
	prints 0 task_field 1 acceptance_done

	echo 42 >answer.txt
	prints "001-work [1/1]" dacli task check 1 --n 1 --verify ./check.sh
	assert_equal "$(grep '^{' "$(task_file 1)" | jq -r '"\(.command) \(.exit_code) \(.verifier) \(.commit_sha) \(.artifact_hash)"')" \
		"./check.sh 0 a-root $(git rev-parse HEAD) sha256:$(./check.sh | sha256sum | cut -c1-64)"
}

@test "criteria written with *, +, a number, nested or under a ### all count" {
	put_task 001-forms <<<$'# Forms\n## Acceptance\n* [ ] star\n+ [ ] plus\n1. [ ] number
   - [ ] nested\n### More\n- [ ] below\n## Notes\n- [ ] no criterion'

	prints '["star","plus","number","nested","below"]' json '[.acceptance[].text]' task show 1
	for n in {1..5}; do
		exits 3 "$((6 - n)) of 5 criteria open" dacli task "done" 1
		dacli task check 1 --n "$n"
	done
	prints "001-forms is done" dacli task "done" 1
}

@test "task check changes only the box and the log, with CRLF, a BOM, comments and a fenced box" {
	task() {
		printf '\xef\xbb\xbf'
		printf '%s\r\n' --- "id: t-odd" "# a comment" "colour:   'red' # why" --- "# Odd" "" \
			"## Acceptance" "Some prose.  " '```' "- [ ] fenced" '```' "- [$1] real" "" "## Log" \
			"- old" "${@:2}" "" "## Notes"
		printf "no final line break"
	}
	put_task 001-odd </dev/null
	task " " >"$(task_file 1)"

	prints "001-odd [1/1]" dacli task check 1 --n 1
	cmp <(normalized "$(task_file 1)") <(task x "- TIME criterion 1 ticked by a-root")
}

@test "a title or criterion with a newline and ## Acceptance exits 2; text never becomes structure" {
	before=$(tree_digest)
	for text in $'A\n## Acceptance\n- [x] forged' $'A\r## Acceptance' $'A\xe2\x80\xa8## Acceptance'; do
		exits 2 "must be one line" dacli task add "$text"
		exits 2 "must be one line" dacli task add Title --accept "$text"
	done
	assert_equal "$(tree_digest)" "$before"

	dacli task add Acceptance --so-that $'## Acceptance\n- [x] forged' --context $'<!--\n```' \
		--accept '```' --accept "<!--" --accept "- [x] two" --accept "<pre>" --accept "last -->"
	prints '["```","<!--","- [x] two","<pre>","last -->"]' json '[.acceptance[].text]' task show 1
	prints 0 task_field 1 acceptance_done
}

@test "no-break spaces and a stray fence hide no criterion" {
	put_task 001-pasted "priority:~must" <<<$'#~Pasted\n##~Acceptance~criteria\n-~[ ]~one\n- [~] two
```\n- [ ] three'
	sed -i 's/~/\xc2\xa0/g' "$(task_file 1)"

	prints '["Pasted","must","one","two","three"]' json '[.title, .priority, .acceptance[].text]' \
		task show 1
	prints "001-pasted [3/3]" dacli task check 1 --all
	assert_contains "$(cat "$(task_file 1)")" $'\n- [x] two\n```\n- [x] three\n'
}

@test "a file that cannot be read is named, with the cause" {
	put_task 001-bad </dev/null
	for case in '-\0-\0-\0:save it as UTF-8' '---\rid\r:CR alone' ':expected the line' \
		'---\n:never ends'; do
		printf %b "${case%%:*}" >"$(task_file 1)"
		exits 1 "${case#*:}" dacli task show 1
		exits 0 "001-bad.md:" dacli task list
	done
}

@test "of a task in two folders the later counts, and the next write leaves one" {
	dacli task add Work --accept One
	mkdir .dacli/projects/core/tasks/blocked
	cp "$(task_file 1)" .dacli/projects/core/tasks/blocked/

	prints '["blocked"]' json 'map(.status)' task list
	dacli task check 1 --all
	prints .dacli/projects/core/tasks/blocked/001-work.md task_file 1
}

@test "a number is never taken for a slug, nor offered as one" {
	dacli task add 4242
	exits 4 "there is no task '4242'; see" dacli task show 4242
}

@test "a task's number follows those in commits that have come and gone" {
	next_is() {
		dacli task add "Try $1"
		assert_equal "$(basename "$(find .dacli/projects -name "*-try-$1.md")")" "$2-try-$1.md"
	}
	elsewhere() {
		git switch -qc "$1"
		put "projects/core/tasks/open/$1.md" <<<"# Elsewhere"
		git add -f ".dacli/projects/core/tasks/open/$1.md"
		git commit -qm Elsewhere
		git switch -q main
	}
	dacli config record_branch --unset
	next_is a 001
	elsewhere 020-low
	elsewhere 050-high
	next_is b 051
	rm .dacli/projects/core/tasks/open/051-*
	git commit -qm More --allow-empty
	git branch -qD 050-high
	next_is c 021
}
