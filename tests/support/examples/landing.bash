# A task with a branch that is ready to land, one that a reviewer has proposed, and a remote.
prepare_landing_examples() {
	# Blocked, so that no other example takes it from the backlog.
	put projects/core/tasks/blocked/841-ready.md "id: t-841" "verify: true" \
		<<<$'# Ready\n## Acceptance\n- [ ] `true` passes'
	git fast-import --quiet <<-EOF
		commit refs/heads/dacli/841-ready
		committer A <a@example.com> 1 +0000
		data 0
		from refs/heads/main^0
		M 644 inline ready.txt
		data 0
	EOF
	git init -q --bare .git/origin.git
	git remote add origin .git/origin.git

	put_task 842-reviewed <<<$'# Reviewed\n## Acceptance\n- [ ] It reads well'
	script_agent reviewer <<<'dacli accept propose --verify true'
	dacli spawn --task 842 --runtime reviewer
	dacli runtime rm reviewer
	# shellcheck disable=SC2034
	OWN_CALL+=([merge]="merge --task 841" [integrate]="integrate --tasks 841"
		[ship]="ship --tasks 841" [push]="push --task 841" [accept]="accept 842 --verify true"
		["accept apply"]=$(json '.next | ltrimstr("dacli ")' task status 842))
}

prepare_landing_examples
