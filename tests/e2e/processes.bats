load ../support/common
load ../support/agents

setup() {
	agents_setup
}

teardown() {
	end_background
}

# Prints a script whose job ignores SIGTERM, holds stdout, and holds a lock for as long as it lives.
stubborn_job() {
	cat <<-EOF
		setsid sh -c 'trap "" TERM; exec 9>"$SHARED/lock"; flock 9; touch "$SHARED/up"; sleep 120' &
		until [ -e "$SHARED/up" ]; do sleep 0.01; done
	EOF
}

# stubborn_agent COMMAND: starts the job, and then runs the command.
stubborn_agent() {
	share_folder
	{
		stubborn_job
		echo "$1"
	} | script_agent stubborn
}

job_is_gone() {
	[[ -e $SHARED/up ]] && flock -n "$SHARED/lock" true
}

ends_with_the_agent() {
	stubborn_agent 'exit 0'
	run -0 timeout 60 dacli spawn --task 1 --grant rw --claim . "$@"
	job_is_gone
}

ends_at_the_deadline() {
	stubborn_agent 'trap "" TERM; sleep 120'
	run -1 timeout 60 dacli spawn --task 1 --grant rw --claim . --timeout 2 "$@"
	assert_contains "$output" "timed out"
	job_is_gone
}

ends_with_dacli() {
	stubborn_agent 'sleep 120'
	in_background dacli spawn --task 1 --grant rw --claim . "$@"
	wait_until test -e "$SHARED/up"
	run -1 job_is_gone

	kill -9 "$BACKGROUND"
	await_background || true
	wait_until job_is_gone
}

@test "a setsid job that ignores SIGTERM and holds stdout ends when the agent exits" {
	ends_with_the_agent
}

@test "a setsid job that ignores SIGTERM and holds stdout ends at the deadline" {
	ends_at_the_deadline
}

@test "a setsid job ends when dacli is killed with -9" {
	ends_with_dacli
}

@test "without a sandbox, a setsid job ends when the agent exits" {
	no_sandbox
	ends_with_the_agent --cooperative
}

@test "without a sandbox, a setsid job ends at the deadline" {
	no_sandbox
	ends_at_the_deadline --cooperative
}

@test "without a sandbox, a setsid job ends when dacli is killed with -9" {
	no_sandbox
	ends_with_dacli --cooperative
}

@test "a check leaves no process behind" {
	share_folder
	stubborn_job >job.sh
	commit_all "Add the job"
	script_agent fixer <<<'echo 42 >answer.txt'

	run -0 timeout 60 dacli work "Fix it" --verify "sh job.sh"

	job_is_gone
}

@test "an agent cannot stop or kill the process that watches it" {
	script_agent rebel <<-'EOF'
		kill -STOP $PPID; kill -KILL $PPID
		[ $PPID = 1 ] || kill -KILL -$PPID
		exit 7
	EOF

	run -1 timeout 60 dacli spawn --task 1

	assert_contains "$output" "status 7"
}

@test "at the deadline an agent gets SIGTERM first" {
	script_agent tidy <<<'trap "echo tidied; exit" TERM; sleep 120 & wait'

	run -1 dacli spawn --task 1 --timeout 1

	assert_equal "$(transcript)" tidied
}

lengthen_the_brief() {
	seq -f '- [ ] Criterion %g of a task that has far too many of them' 3500 >criteria
	sed -i '/The answer is right/r criteria' "$(task_file 1)"
	rm criteria
	(($(dacli context 1 | wc -c) > 200000))
}

@test "an agent may print 1 MB before it reads a 200 KB brief to its end" {
	lengthen_the_brief
	script_agent talker <<<'yes | head -c 500000; yes | head -c 500000 >&2; sha256sum'

	run -0 dacli spawn --task 1 --timeout 60

	assert_equal "$(dacli logs "$(last_run)" --tail 1)" \
		"$(sha256sum <".dacli/runs/$(last_run)/brief.md")"
	assert_equal "$(transcript | grep -c '^y$')" 500000
}

@test "an agent may never read a 200 KB brief, or close its input at once" {
	lengthen_the_brief
	script_agent deaf <<<'echo finished'
	script_agent closed <<<'exec <&-; dacli task list >/dev/null; echo finished'

	for runtime in deaf closed; do
		run -0 dacli spawn --task 1 --runtime "$runtime" --timeout 60
		assert_equal "$(transcript)" finished
	done
}

@test "an argument-only adapter gets a short brief, and an input that has ended" {
	script_agent arguer --mode arg --flag=--prompt <<<'cat; echo "$1"; echo "$2" | grep -c "is right"'

	run -0 dacli spawn --task 1 --timeout 60

	assert_equal "$(transcript)" $'--prompt\n1'
}

@test "an argument-only adapter is refused a 200 KB brief before launch, leaving nothing" {
	lengthen_the_brief
	script_agent arguer --mode arg <<<'true'
	before=$(tree_digest)

	run -3 spawn_writer

	assert_contains "$output" stdin
	assert_equal "$(tree_digest)" "$before"

	run -3 dacli work --task 1 --verify ./check.sh
	assert_equal "$(dacli runs list --json | jq length)" 0
	assert_equal "$(task_field 1 status)" open
}
