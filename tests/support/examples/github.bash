# The project is linked to a private repository on the fake GitHub, which has one issue.
# shellcheck source=tests/support/github.bash
source "$BATS_TEST_DIRNAME/../support/github.bash"

start_github
hub "add_repo('acme/widgets', '$PWD/.git/origin.git')
add_repo('acme/gadgets')
add_issue(repo, 'Wrap long lines', '## Acceptance\n- [ ] They wrap')"
dacli github link core --repo acme/widgets
# shellcheck disable=SC2034
OWN_CALL["github link"]="github link core --repo acme/gadgets"
