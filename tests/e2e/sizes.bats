# bats file_tags=sweep
# The limits of docs/limits.md#input and docs/mcp.md#limits, and inputs within them that a careless
# parser takes hours over.
load ../support/common
load ../support/workspace
load ../support/mcp

setup() {
	common_setup
	new_workspace
}

# capped MIB ARGUMENT...: dacli, with that much memory and 20 seconds of processor time.
capped() (
	ulimit -v $(($1 * 1024)) -t 20
	dacli "${@:2}"
)

# repeat COUNT TEXT
repeat() {
	perl -e 'print $ARGV[1] x $ARGV[0]' "$1" "$2"
}

@test "a document is refused past its limits, and read in linear time below them" {
	{
		echo "note: |$(repeat 500000 x)"
		repeat 45000 $' #\n'
		echo "claims: [$(seq -s , 100000)]"
	} >keys
	{
		printf '# Heavy\n## Acceptance\n- [ ] first\n'
		repeat 200000 '- '
		repeat 45000 $'\n'
		printf -- '- [ ] last\n## Notes\n'
		repeat 1000000 '`'
		repeat 45000 $'\nx'
	} | put_task 001-heavy "$(<keys)"
	capped 512 task show 1 --json >shown
	prints "first last" jq -r '[.acceptance[].text] | join(" ")' shown
	capped 512 context 1 >brief
	grep -q Heavy brief

	repeat 300000 $'x\n' | put_task 001-heavy "$(seq -f 'k%g: 1' 50000)"
	capped 256 task claim 1

	truncate -s 1G "$(task_file 1)"
	exits 1 "over the limit of 16384 KiB" capped 128 task show 1
}

@test "a long value is refused, and a long command line is read in linear time" {
	capped 128 task add Fits --accept "$(repeat 16384 x)"
	exits 2 "over the limit of 16 KiB" capped 128 task add Long --accept "$(repeat 16385 x)"
	capped 128 task add Many --accept Done $(seq -f --claim=%g 40000) --claim=1
	prints 40000 json '.claims | length' task show 2
	capped 128 task edit 1 $(seq -f --accept=%g 10000) --accept=1
	prints 10001 json '.acceptance | length' task show 1
	capped 128 risk add Many --impact low --likelihood low $(seq -f --indicator=%g 10000)
	exits 2 "at most 64 words" capped 64 search $(seq 65)
	exits 2 "over the limit of 16 KiB" capped 64 commit "$(repeat 16385 x)"
	capped 128 role add "$(repeat 64 r)" --wip 1
	exits 2 "up to 64 letters" capped 64 role add "$(repeat 65 r)" --wip 1
}

@test "an endless answer from git is an error" {
	mkdir ~/endless
	printf '#!/bin/sh\nexec cat /dev/zero\n' >~/endless/git
	chmod +x ~/endless/git
	PATH=~/endless:$PATH exits 1 "git printed more than the limit of 256 MiB" capped 1536 contrib
}

@test "more than 500 tasks are not integrated at once" {
	mkdir -p .dacli/projects/core/tasks/done
	perl -e 'for (1 .. 501) {
		open my $file, ">", ".dacli/projects/core/tasks/done/$_-t.md" or die;
		print $file "---\nid: t-$_\n---\n# T\n" }'
	exits 2 "501 tasks are over the limit of 500" capped 128 integrate --tasks "$(seq -s , 501)"
}

@test "a run's 65th command waits for one of the others" {
	dacli task add Talk --accept Done
	script_agent caller <<-'EOF'
		perl -MIO::Socket::UNIX -MIO::Select -e '
			$ENV{DACLI_BROKER} =~ m{(.*)/(.*)} && chdir $1;
			@calls = map { IO::Socket::UNIX->new($2) or die } 1 .. 65;
			print { $calls[-1] } pack("aN", "a", 0xffffffff);
			$last = IO::Select->new($calls[-1]);
			print $last->can_read(0.2) ? "served" : "waited";
			close $calls[0];
			print $last->can_read(20) ? ", then served\n" : " for good\n"'
	EOF
	capped 64 spawn --task 1
	prints "waited, then served" cat .dacli/runs/*/transcript.log
}

@test "a path of more than 4,096 bytes stops the task, and its files are kept" {
	script_agent digger <<-'EOF'
		perl -e 'for (1 .. 21) { mkdir "d" x 200; chdir "d" x 200 } open F, ">deep"'
	EOF
	exits 1 "work is still in $REPO/.dacli/worktrees/_1/tree" capped 128 work Dig --verify true
	prints deep find .dacli/worktrees/_1/tree -name deep -printf %f
}

@test "a shortcut is refused at 128 KiB, however it gets there" {
	dacli shortcut add wide --effect read --param a --command "true $(repeat 3000 '{{a}}')"
	capped 128 run wide --a "$(repeat 43 x)"
	exits 2 "limit of 128 KiB" capped 128 run wide --a "$(repeat 100000 x)"
	put shortcuts/long.md "name: long" "effect: read" "command: true '$(repeat 2000000 '[')'" <<<''
	exits 2 "limit of 128 KiB" capped 128 run long
	exits 2 "groups do not nest" capped 128 shortcut add deep --effect read --param a \
		--command "true $(repeat 4000 '[[') {{a}} $(repeat 4000 ']]')"
}

@test "an endless or bottomless event, or an oversized command, costs a run nothing" {
	dacli task add Talk --accept Done
	script_agent talker --usage-format stream-json <<-'EOF'
		perl -e 'print q({"type":"user","deep":), "[" x 30000, "]" x 30000, "}\n"'
		perl -MIO::Socket::UNIX -e '
			$ENV{DACLI_BROKER} =~ m{(.*)/(.*)} && chdir $1;
			$broker = IO::Socket::UNIX->new($2) or die;
			print $broker pack("aN", "a", 0xffffffff);
			exit defined <$broker>' && dacli task show >/dev/null || exit
		perl -e 'print q({"type":"result","result":"); print "x " x 500000 for 1 .. 80;
			print q(","usage":{"output_tokens":7}}), "\n"'
	EOF
	capped 64 spawn --task 1
	prints "ok 7" json '.[0] | "\(.outcome) \(.output_tokens)"' runs list
	assert_contains "$(tail -c 100 .dacli/runs/*/transcript.log)" "reached its size limit"
}

@test "a run that lists thousands of outside texts is marked with each, in linear time" {
	dacli task add List --accept Done
	mkdir -p .dacli/projects/core/tasks/done
	perl -e 'for (2 .. 4001) {
		open my $file, ">", ".dacli/projects/core/tasks/done/$_-issue.md" or die;
		print $file "---\norigin: external:github\n---\n# Issue $_\n" }'
	script_agent lister <<<'dacli task list --json >/dev/null'

	capped 192 spawn --task 1 --force

	prints 4000 eval "grep ^tainted: .dacli/taint/*.md | grep -o external:github | wc -l"
}

@test "an undo of many events looks at the folders of events once" {
	dacli task add Listen --accept Done
	mkdir -p .dacli/events/{2024..2026}/{01..12}/{01..28}
	perl -e 'for (1 .. 600) {
		open my $file, ">", ".dacli/events/2026/01/01/$_.md" or die;
		print $file "---\nid: $_\nevent_kind: comment\nabout: 1\n---\nHi\n" }'
	dacli sync

	capped 64 undo

	assert_equal "$(json .pending_events status)" 600
}

@test "a task takes in a thousand outside comments in linear time" {
	dacli task add Listen --accept Done
	mkdir -p .dacli/events/2027/01/01
	perl -e 'for (1 .. 1000) {
		open my $file, ">", ".dacli/events/2027/01/01/$_.md" or die;
		print $file "---\nid: $_\nevent_kind: comment\nabout: 1\norigin: external:github\n---\nHi\n" }'

	capped 96 sync

	prints 1000 eval "grep ^tainted: $(task_file 1) | grep -o external:github | wc -l"
}

@test "a makefile of many variables, steps and calls of make is read in linear time" {
	{
		seq -f 'V%g = a' 30000
		repeat 30000 $'LONG += word\n'
		echo test:
		seq -f $'\t./step %g' 60000
		repeat 1000 $'\t$(MAKE) other $(LONG)\n'
		printf '\t%s\n' "$(repeat 50000 '$(')" "$(repeat 5000 "cd $(repeat 20 x);")"
	} >Makefile
	commit_all "Add a makefile"
	script_agent writer <<<'echo >>Makefile'
	capped 256 work Grow --verify 'true || make test'
}

@test "a huge skill is refused unread" {
	mkdir ~/huge
	printf -- '---\n---\n' >~/huge/SKILL.md
	truncate -s 1G ~/huge/data
	exits 3 "over the limit of 16 MiB" capped 64 skill import ~/huge
}

@test "MCP refuses a message or a response past its limits, and reads on" {
	ping='{"jsonrpc":"2.0","id":%s,"method":"ping","params":%s}\n'
	repeat 90000 "$(repeat 100 x)"$'\n' | put_task 001-long
	# shellcheck disable=SC2059
	requests() {
		echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-03-26"}}'
		head -c 100M /dev/zero && echo
		printf "$ping" 2 "$(repeat 1000000 '[')"
		echo "[$(repeat 32 '7,')7]"
		printf "$ping" 3 {}
		call_line 4 cli '{"argv":["task","show","1"]}'
		wait_until grep -qs '"id":4' out
	}

	capped 96 mcp serve >out < <(requests)

	prints "1 ok
null the message is over the limit of 4 MiB; send less
null a message is JSON on one line: maximum parsing depth reached near '['
null a batch holds from 1 to 32 messages
3 ok
4 failed: the command ran, but its result is over the limit of 8 MiB; ask for less" \
		jq -r '"\(.id) \(.error.message // .result.content[0].text // "ok")"' out
}
