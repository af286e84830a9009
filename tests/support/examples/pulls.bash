# A task whose branch is ready for a pull request, and an origin that is the linked repository.
prepare_pull_examples() {
	put projects/core/tasks/blocked/758-offered.md "id: t-758" "verify: true" \
		<<<$'# Offered\n## Acceptance\n- [ ] `true` passes'
	git branch dacli/758-offered dacli/841-ready
	mkdir .git/acme
	ln -s ../origin.git .git/acme/widgets.git
	git remote set-url origin .git/acme/widgets.git
	git -C .git/origin.git fetch -q "$PWD" main:main
	hub "run_ci(repo, lambda head: None)"
	# shellcheck disable=SC2034
	OWN_CALL+=([pr]="pr --task 758" ["pr land"]="pr land --tasks 758"
		["pr status"]="pr status --task 758")
}

prepare_pull_examples
