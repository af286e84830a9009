load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

codeowners() {
	dacli github codeowners core --owner acme "$@"
}

@test "CODEOWNERS puts the most specific scope last, and takes exclusions out" {
	put roles/lead.md "scope: [.]" </dev/null
	put roles/back.md 'scope: [src/**, "my docs"]' 'out_of_scope: [src/vendor, "**/*.md"]' </dev/null
	put roles/api.md 'scope: [src/api/]' </dev/null
	put roles/web.md 'scope: [src/api, "app/[id]"]' </dev/null
	put roles/anyone.md </dev/null
	exits 0 "cannot say 'app/[id]'" codeowners
	assert_equal "$(tail -n +2 .github/CODEOWNERS)" '* @acme/lead
/src/** @acme/back
/src/**/*.md @acme/lead
/my\ docs @acme/back
/src/api @acme/api @acme/web
/my\ docs/**/*.md @acme/lead
/src/vendor @acme/lead'
	prints "$(cat .github/CODEOWNERS)" codeowners --stdout
}

@test "CODEOWNERS is never hollow, and never displaces the repository's own" {
	exits 3 "no role has a scope" codeowners
	put roles/lead.md "scope: [src]" </dev/null
	exits 3 "no --owner" dacli github codeowners core
	exits 2 "not the name of an organization" codeowners --owner 'acme @evil'
	echo '* @someone' >CODEOWNERS
	exits 3 "CODEOWNERS was not made by dacli" codeowners
	ln -s "$HOME" .github
	exits 3 "out of the repository" codeowners --force
	rm .github
	codeowners --force
	sed -i '2i github_repo: octo/pager' .dacli/projects/core/project.md
	dacli github codeowners core
	prints "/src @octo/lead" tail -n 1 .github/CODEOWNERS
}
