load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	new_workspace
	new_github public
}

github_keys() {
	grep ^github .dacli/projects/core/project.md | grep -vx 'github_host: github.com' | xargs
}

# bats test_tags=each-gh
@test "doctor names what is missing: gh, a login, GitHub, or the repository" {
	run -0 dacli github doctor
	[[ $output == "gh 2."*", logged in as operator"*"acme/widgets  public  not linked  read only"* ]]

	mkdir ../only-git
	ln -s "$(type -P git)" ../only-git
	exits 1 "gh is not on PATH" env PATH="$BATS_TEST_TMPDIR/only-git" "$DACLI" github doctor
	exits 1 "does not accept gh's login (Bad credentials)" env GH_TOKEN=stale dacli github doctor
	hub 'repo.fields["archived"] = True'
	run -1 dacli github doctor
	assert_contains "$output" "it is archived"
	rm "$HUB/socket"
	exits 1 "cannot reach GitHub" dacli github doctor
	rm ~/.config/gh/hosts.yml
	exits 1 'not logged in; run `gh auth login`' dacli github doctor
}

@test "link records exactly the consent given, for that repository alone" {
	exits 3 "not linked to GitHub" dacli github projection
	exits 2 "needs --allow-public" dacli github link --allow-internal
	exits 2 "not a repository's name" dacli github link --repo acme/..
	exits 4 "has no repos/acme/nothing" dacli github link --repo acme/nothing
	git config remote.origin.url https://example.com/acme/widgets.git
	exits 4 "--repo" dacli github link
	prints "" github_keys

	git config remote.origin.url git@github.com:ACME/widgets.git
	exits 0 "nothing is sent there" dacli github link
	prints "github_repo: acme/widgets" github_keys
	dacli github link --allow-public --allow-internal
	prints "github_repo: acme/widgets github_public_confirmed: acme/widgets github_internal_disclosure: acme/widgets" github_keys

	hub "add_repo('acme/secret')"
	exits 0 "no consent is needed or recorded" dacli github link --repo acme/secret --allow-public
	prints "github_repo: acme/secret" github_keys
	prints "" writes
}

# bats test_tags=each-gh
@test "a link keeps its host whatever GH_HOST says, and nothing goes to one without a login" {
	git config remote.origin.url git@github.company.test:acme/widgets.git
	exits 1 "gh auth login --hostname github.company.test" env GH_ENTERPRISE_TOKEN=any dacli github link
	prints "" requests

	printf 'github.company.test:\n  user: operator\n  oauth_token: fake-token-for-tests\n' >>~/.config/gh/hosts.yml
	dacli github link
	dacli task add "Fix the answer" --accept "It is 42"
	GH_HOST=github.com dacli github link --allow-public
	GH_HOST=github.com dacli github sync
	git config remote.origin.url "$ORIGIN"
	dacli pr status --task 1
	assert_equal "$(requests | grep -cv '^[A-Z]* /api/') $(requests '^POST /api/' | wc -l)" "0 2"

	dacli github link --repo github.com/acme/widgets
	forget_requests
	GH_HOST=github.company.test dacli github doctor
	prints "" requests /api/
}

@test "projection follows the live visibility and both consents, and unknown is public" {
	sends() {
		json '[.policy, .allowed[]] | join(" ")' github projection "$@"
	}
	local safe="public-safe title so_that acceptance status"
	local all="title so_that acceptance status context findings decisions verdicts check_output"

	dacli github link
	prints public-safe sends
	dacli github link --allow-public
	prints "$safe closure" sends --include-internal --terminal
	dacli github link --allow-public --allow-internal
	prints "$safe" sends
	prints "public-internal $all" sends --include-internal
	hub 'repo.visibility = None'
	prints "$safe" sends --include-internal
	hub 'repo.visibility = "internal"'
	prints "$safe" sends
	hub 'repo.visibility = "private"'
	prints "private $all" sends
	hub 'fault("GET", "drop")'
	prints "$safe" sends
}

@test "a cloned link is used without consent only if it is origin's" {
	dacli github link core
	git add -f .dacli/projects
	dacli github pull

	sed -i 's|^github_repo: .*|github_repo: acme/secrets|' .dacli/projects/core/project.md
	hub "add_repo('acme/secrets', '$ORIGIN', 'private')"
	forget_requests
	exits 3 "your GitHub login on acme/secrets" dacli github pull
	git remote set-url origin https://github.example/acme/secrets
	exits 3 "git config dacli.trusted true" dacli github push
	prints "" requests

	git config dacli.trusted true
	dacli github pull
}
