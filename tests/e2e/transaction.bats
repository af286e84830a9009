load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

# with_fault SYSCALLS FAULT N ARGUMENT...: runs dacli with a fault in the Nth of each such call.
with_fault() {
	# LeakSanitizer cannot work in a traced process.
	ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 strace -qq -o /dev/null -e "trace=$1" \
		-e "inject=$1:$2:when=$3" "$DACLI" "${@:4}"
}

records() {
	find .dacli -name '*.md' -print0 | sort -z | xargs -0 sha256sum
}

# A sync that moves a task, writes a note and marks two events.
prepare_sync() {
	local token

	token=$(new_agent a-reader ro)
	dacli task add Work --accept One
	as_agent "$token" note add finding Found --about 1
	as_agent "$token" task claim 1
	cp -r .dacli ../pristine
}

@test "parallel task adds get distinct numbers" {
	seq 10 | xargs -P 10 -n 1 dacli task add --force Task
	prints "[1,2,3,4,5,6,7,8,9,10]" json 'map(.seq)' task list
}

@test "32 parallel notes with one title are all kept" {
	seq 32 | xargs -P 32 -n 1 dacli note add finding Same --body
	assert_equal "$(tail -qn 1 .dacli/projects/core/notes/findings/*.md | sort -u | wc -l)" 32
}

@test "20 parallel ticks are all kept" {
	dacli task add Work --accept={1..20}
	seq 20 | xargs -P 20 -n 1 dacli task check 1 --n
	prints 20 task_field 1 acceptance_done
	prints 20 grep -c "ticked by" "$(task_file 1)"
}

@test "16 parallel claims have one winner" {
	put_task 001-free <<<"# Free"
	for i in {1..16}; do
		new_agent "a-$i" rw
	done >../tokens
	prints "0 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3" race 'DACLI_AGENT=$1 dacli task claim 1' <../tokens
	prints 1 grep -c "claimed by" "$(task_file 1)"
}

@test "after a kill at any step of a transaction, the next command sees none of it" {
	prepare_sync
	before=$(records)

	for step in /^rename:{1..5} /^unlink:{1..2}; do
		rm -r .dacli
		cp -r ../pristine .dacli
		run -137 with_fault "${step%:*}" signal=KILL "${step#*:}" sync
		prints 2 json .pending_events status
		assert_equal "$(records)" "$before"
		prints "2 applied, 0 left" dacli sync
	done
}

@test "a kill during recovery is recovered from too, and a later hand edit is kept" {
	prepare_sync
	# An index that is kept in memory makes no calls of its own for the fault to hit.
	rm -r .dacli/build
	touch .dacli/build
	run -137 with_fault /^unlink signal=KILL 2 sync
	echo "mine" >>.dacli/projects/core/notes/findings/found.md
	run -137 with_fault /^rename signal=KILL 2 status

	prints '[2,1,0]' json '[.pending_events, .projects[0].open, .projects[0].active]' status
	prints mine tail -1 .dacli/projects/core/notes/findings/found.md
}

@test "a full disk fails the command and undoes its writes" {
	prepare_sync
	before=$(records)
	exits 1 "No space left" with_fault /^rename error=ENOSPC 4 sync
	assert_equal "$(records)" "$before"
	prints "" find .dacli -name '.dacli-tmp-*' -o -name pending
}

@test "a journal that leads out of the workspace is refused" {
	printf '13\n../answer.txt-\n3\n41\n' >.dacli/journal/pending
	exits 1 "is damaged" dacli status
	prints 41 cat answer.txt
}

@test "a transaction of more than 64 files is whole or absent too, and can be tried again" {
	mkdir -p ../big/parts
	printf -- '---\ndescription: Big\n---\n' >../big/SKILL.md
	for i in {1..70}; do
		echo "$i" >"../big/parts/$i.md"
	done
	chmod +x ../big/parts/7.md
	before=$(records)

	for fault in /^rename:40 syncfs:1 syncfs:2; do
		exits 1 "No space left" with_fault "${fault%:*}" error=ENOSPC "${fault#*:}" skill import ../big
		assert_equal "$(records)" "$before"
		prints "" find .dacli -name '.dacli-tmp-*' -o -name pending
	done
	run -137 with_fault /^rename signal=KILL 70 skill import ../big
	prints "[]" json . skill list
	assert_equal "$(records)" "$before"

	dacli skill import ../big
	diff -r ../big .dacli/skills/big
	[[ -x .dacli/skills/big/parts/7.md && ! -x .dacli/skills/big/parts/8.md ]]
}

@test "a kill among the removals of a large transaction brings every file back" {
	for i in {1..70}; do
		put_task "$i-task" <<<"# Task $i"
	done
	before=$(records)
	rm -rf .dacli/build
	touch .dacli/build
	run -137 with_fault /^unlink signal=KILL 40 project rm core --force
	prints 70 json length task list
	assert_equal "$(records)" "$before"
}
