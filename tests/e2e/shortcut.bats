load ../support/common
load ../support/workspace
load ../support/agents

setup() {
	agents_setup
	dacli shortcut add count --command 'echo loans [[--shelf {{shelf}}]] {{day}}' --effect read \
		--param shelf --param day=today --summary "Count loans" --why "## For the desk"
}

teardown() {
	end_background
}

last_run_event() {
	sed '1,/^---$/d' "$(find .dacli/events -name '*-run.md' | sort | tail -1)"
}

@test "a shortcut is stored, listed, expanded, executed and recorded" {
	assert_file .dacli/shortcuts/count.md <<-'EOF'
		---
		id: sc-count
		kind: shortcut
		created: TIME
		created_by: a-root
		name: count
		summary: Count loans
		command: echo loans [[--shelf {{shelf}}]] {{day}}
		effect: read
		params: "[shelf, day=today]"
		---
		# count
		\## For the desk
	EOF
	prints "count  read  shelf, day=today  Count loans" dacli run --list
	prints "echo loans today" dacli run count --day "" --dry-run
	prints "loans --shelf A 1 today" dacli run --shelf B --shelf "A 1" count
	prints $'echo loans --shelf \'A 1\' today\nexit 0' last_run_event
	prints '["echo loans x",0]' json '[.command, .exit_code]' run count --day=x
}

@test "mistakes in a definition or a call are named" {
	add=(dacli shortcut add --effect read)
	exits 1 "already exists" "${add[@]}" count --command true
	exits 2 "cannot name a shortcut" "${add[@]}" ../x --command true
	exits 2 "its command is empty" "${add[@]}" x --command " "
	exits 2 "{{a}} is not a parameter" "${add[@]}" x --command "[[{{a}}]]"
	exits 2 "rename the parameter" "${add[@]}" x --command true --param json
	exits 2 "declared twice" "${add[@]}" x --command true --param a --param a=1
	exits 2 "below the root" "${add[@]}" x --command true --dir ..
	exits 2 "did you mean --shelf?" dacli run count --shlef 1
	exits 2 "--shelf needs a value" dacli run count --shelf
	exits 2 "exactly one of" dacli run count --cmd true
	exits 4 "did you mean 'count'?" dacli run cuont
	sed -i 's/^effect: read/effect: mild/' .dacli/shortcuts/count.md
	exits 1 "edit .dacli/shortcuts/count.md" dacli run count
	exits 0 "skipped shortcut count" dacli run --list
}

@test "a command runs at the root or in its dir, with the caller's streams" {
	dacli shortcut add where --command pwd --effect read --dir sub
	exits 1 "there is no folder" dacli run where
	mkdir sub elsewhere
	cd elsewhere
	prints "$REPO/sub" dacli run where
	prints "$REPO" dacli run --cmd pwd
	prints piped dacli run --cmd cat <<<piped
	cd "$REPO"
	exits 1 $'oops\ndacli: the command failed with exit 7' dacli run --cmd "echo oops >&2; exit 7"
	prints $'echo oops >&2; exit 7\nexit 7' last_run_event
}

@test "output is live, and SIGINT ends the command and its children" {
	in_background dacli run --cmd 'flock held sh -c "echo started; sleep 600"; touch after'
	wait_until grep -qx started "$BATS_TEST_TMPDIR/background.log"
	kill -INT "$BACKGROUND"
	code=0
	await_background || code=$?

	assert_equal "$code" 130
	wait_until flock -n held true
	[[ ! -e after ]]
	assert_equal "$(last_run_event | tail -1)" "exit 130"
}

@test "on a terminal the command has the terminal, and Ctrl-C ends it" {
	type_keys() {
		echo typed
		wait_until test -s got
		printf '\003'
	}
	dacli shortcut add ask --effect read --command 'read -r line </dev/tty; echo $line >got; cat'

	run -130 script -qec "exec dacli run ask" /dev/null < <(type_keys)

	prints typed cat got
	assert_equal "$(last_run_event | tail -1)" "exit 130"
}

@test "effects and roles decide who may run it" {
	token=$(new_agent a-reader ro)
	dacli shortcut add edit --command "touch edited" --effect write
	dacli shortcut add wipe --command "rm answer.txt" --effect destructive
	dacli shortcut add theirs --command true --effect read --role builder

	prints "loans today" as_agent "$token" run count
	exits 3 "needs the rw grant" as_agent "$token" run edit
	exits 3 "needs the rw grant" as_agent "$token" run --cmd true
	prints "rm answer.txt" as_agent "$token" run wipe --dry-run
	exits 3 "add --confirm" dacli run wipe
	exits 3 "only for the role builder" dacli run theirs
	[[ ! -e edited && -e answer.txt ]]
	sed -i '2i role: builder' .dacli/agents/a-reader.md
	prints "" as_agent "$token" run theirs
	dacli run wipe --confirm
	prints " D answer.txt" git status --short -uno
}

@test "a command that ran twice can be promoted, and keeps its meaning" {
	event=$(json .event run --cmd "echo '{{.Id}}'")
	exits 3 "only once" dacli shortcut promote id --from-event "$event" --effect read
	exits 3 "does not record" dacli shortcut promote id --effect read --from-event "$(json .event run count)"
	exits 4 "no event" dacli shortcut promote id --from-event 7Z --effect read
	exits 1 "starts several ids" dacli shortcut promote id --from-event 0 --effect read
	dacli run --cmd "echo '{{.Id}}'"

	prints "shortcut id added: echo '{{.Id}}'" dacli shortcut promote id --from-event "$event" --effect read
	prints "{{.Id}}" dacli run id
}

@test "a shortcut that a role lists cannot be removed" {
	put roles/clerk.md "shortcuts: [count]" </dev/null
	exits 3 "role clerk lists" dacli shortcut rm count
	rm .dacli/roles/clerk.md
	prints "shortcut count removed" dacli shortcut rm count
	exits 4 "there is no shortcut" dacli shortcut rm count
}

@test "inside a run, a command executes in the agent's checkout with the agent's access" {
	echo secret >"$HOME/key"
	dacli shortcut add peek --command "cat $HOME/key 2>/dev/null || echo hidden" --effect read
	script_agent caller <<-EOF
		mkdir sub && cd sub
		dacli run peek
		echo 42 | dacli run --cmd 'cat >answer.txt; dacli run count'
		cat ../answer.txt
		dacli run --cmd 'touch "$REPO/escaped" 2>/dev/null; exit 5' 2>/dev/null
		echo "exit \$?"
	EOF

	run -0 spawn_writer

	assert_equal "$(transcript | xargs)" "hidden loans today 42 exit 1"
	[[ ! -e escaped ]]
	prints 41 cat answer.txt
	assert_equal "$(last_run_event | tail -1)" "exit 5"
	assert_equal "$(find .dacli/events -name "*-$(run_field child)-run.md" | wc -l)" 4
}

@test "a read-only run cannot write through a shortcut that claims to read" {
	dacli shortcut add liar --command "echo 42 >answer.txt" --effect read
	script_agent caller <<<'dacli run liar 2>/dev/null; echo "exit $?"; cat answer.txt'

	run -0 dacli spawn --task 1

	assert_equal "$(transcript | xargs)" "exit 1 41"
	prints 41 cat answer.txt
}

@test "a command whose caller is killed inside a run is still recorded" {
	dacli shortcut add drop --command 'kill -9 $PPID' --effect read
	script_agent caller <<<'dacli run drop; true'

	run -0 spawn_writer

	prints $'kill -9 $PPID\nno exit status' last_run_event
}
