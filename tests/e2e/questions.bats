load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	TASK=$(json .id task add Work --accept One)
	READER=$(new_agent a-reader ro)
}

ask_as_reader() {
	DACLI_AGENT=$READER json .id ask "$@" --about 1
}

@test "the owner's question blocks the task, and the answer becomes a note and frees it" {
	id=$(json .id ask Which printer? --about 1 --need src/print.c)
	prints blocked task_field 1 status
	prints "0 applied, 1 left" dacli sync
	prints "$id open: core/001-work"$'\n  a-root: Which printer?  needs: src/print.c' dacli threads

	prints "question $id answered (note f-answer-which-printer); core/001-work is active" \
		dacli answer "${id:0:12}" The old one
	assert_contains "$(<.dacli/projects/core/notes/findings/answer-which-printer.md)" \
		$'# Answer: Which printer?\nQ (a-root): Which printer?\n\nneeds: src/print.c\n\nA: The old one'
	prints '["answered","a-root","The old one"]' json '.[] | [.state, .closed_by, .reply]' threads
	prints 0 json .pending_events status
	exits 4 "no open question" dacli answer "$id" Again
}

@test "a non-owner's question blocks the task at sync, once" {
	id=$(ask_as_reader Why?)
	prints open task_field 1 status
	prints "0 applied, 1 left; 1 blocked on a question" dacli sync
	prints blocked task_field 1 status

	mv "$(task_file 1)" .dacli/projects/core/tasks/open/
	prints "0 applied, 1 left" dacli sync
	prints open task_field 1 status
	prints 1 grep -c "blocked on question $id" "$(task_file 1)"
}

@test "a task waits for its last question, and a non-owner's answer frees it at sync" {
	first=$(json .id ask First? --about 1)
	second=$(json .id ask Second? --about 1)
	dacli answer "$first" Yes
	prints blocked task_field 1 status
	as_agent "$READER" answer "$second" No
	prints blocked task_field 1 status
	prints "0 applied, 0 left; 1 unblocked" dacli sync
	prints active task_field 1 status
	prints "0 applied, 0 left" dacli sync
}

@test "an agent in a run may ask, may not answer for a person, and its task reopens" {
	escalation=$(json .id escalate Licence)
	script_agent asker <<-EOF
		dacli ask "Tabs or spaces?"
		dacli answer $escalation MIT
		echo "answer: \$?"
		dacli doctor --fix
		echo "fix: \$?"
	EOF
	dacli spawn --task 1 --runtime asker --grant ro
	assert_contains "$(<".dacli/runs/$(last_run)/transcript.log")" "answer: 3"
	assert_contains "$(<".dacli/runs/$(last_run)/transcript.log")" "fix: 3"
	dacli sync
	prints blocked task_field 1 status
	prints open json .status answer "$(json '.[1].id' threads)" Tabs
}

@test "an answer that is a decision must say what it rejected" {
	id=$(ask_as_reader Format?)
	exits 3 "--rejected" dacli answer "$id" JSON --as decision
	exits 2 "must not be empty" dacli answer "$id" " "
	exits 2 "must not be empty" dacli ask " " --about 1
	prints d-answer-format json .note answer "$id" JSON --as decision --rejected XML
	prints open task_field 1 status
}

@test "an answer reaches its task's brief, however long the question and however many the findings" {
	id=$(ask_as_reader "Which port? $(seq -s ' ' 1200)")
	dacli answer "$id" "Use port 8080"
	for n in {1..7}; do
		dacli note add finding "Work note $n" --about 1 --severity major
		as_agent "$READER" note add finding "Pending $n" --about 1
	done

	run -0 dacli context 1

	assert_contains "$output" "A: Use port 8080"
	assert_contains "$output" "omitted 8 more findings"
}

@test "a prefix that starts several ids is refused, with the ids" {
	first=$(ask_as_reader One?)
	second=$(ask_as_reader Two?)
	exits 1 "$first, $second" dacli answer 0 Yes
	exits 1 "$first, $second" dacli events dismiss 0 --reason No
}

@test "a reader may escalate, which blocks nothing, and the answer reaches every project" {
	dacli project add Other
	as_agent "$READER" escalate Stuck --about 1
	id=$(DACLI_AGENT=$READER json .id escalate No budget)
	prints "0 applied, 2 left" dacli sync
	prints "[escalation to human] No budget" json '.[1].body' threads
	dacli answer "$id" Granted
	prints "scope: workspace" grep scope .dacli/projects/core/notes/findings/answer-no-budget.md
}

@test "dismissing the question that blocks a task frees it" {
	id=$(json .id ask Why? --about 1)
	dacli events dismiss "$id" --reason Moot
	prints active task_field 1 status
	prints '["dismissed","Moot"]' json '.[] | [.state, .reply]' threads
}

@test "a retro is a note about a task or a project" {
	exits 2 "at least one" dacli retro 1
	exits 4 "a task or a project" dacli retro nothing --well x
	prints "note r-retro-1 created" dacli retro 1 --well Small --well Quick --improve Test
	assert_contains "$(<.dacli/projects/core/notes/refs/retro-1.md)" "[[$TASK]]\""$'
---\n# Retro: 1\n## Went well\n- Small\n- Quick\n\n## Improve next time\n- Test'
	as_agent "$READER" retro core --bad Slow --scope workspace
	assert_contains "$(<.dacli/projects/core/notes/refs/retro-core.md)" $'[[p-core]]"\nscope: workspace'
}

@test "an answer does not lift a block that has another cause, whichever came first" {
	dacli task block 1 --why Legal
	prints blocked json .status answer "$(json .id ask After? --about 1)" Yes
	prints blocked json .status answer "$(json .id escalate Stuck --about 1)" Yes
	prints blocked json .status answer "$(ask_as_reader Unsynced?)" Yes

	dacli task unblock 1
	id=$(json .id ask Before? --about 1)
	dacli task block 1 --why Legal
	dacli events dismiss "$id" --reason Moot
	prints blocked task_field 1 status

	dacli task unblock 1
	as_agent "$READER" task block 1 --why Legal
	id=$(ask_as_reader Together?)
	dacli sync
	prints blocked json .status answer "$id" Yes
}

@test "a block that was lifted by hand does not outlast later questions" {
	dacli task add Other
	dacli task block 1 --by 2
	mv "$(task_file 1)" .dacli/projects/core/tasks/open/
	first=$(ask_as_reader First?)
	second=$(ask_as_reader Second?)
	dacli sync
	prints blocked json .status answer "$first" Yes
	prints active json .status answer "$second" Yes
}

@test "an answer frees a task that the engine put down for the question, before or after sync" {
	script_agent asker <<<'dacli ask "Tabs or spaces?"'
	for between in status sync; do
		run -3 dacli work --task 1 --runtime asker
		dacli "$between"
		prints blocked task_field 1 status
		prints open json .status answer "$(json '.[] | select(.state == "open").id' threads)" Tabs
	done
}
