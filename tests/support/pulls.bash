# For tests of pull requests. Load it after common, workspace, engine and github.

# shellcheck disable=SC2034
BRANCH=dacli/001-fix-the-answer

# pr_workspace [VISIBILITY [LINK FLAG]...]: a linked project that lands by pull request.
pr_workspace() {
	linked_workspace "$@"
	dacli project show core --landing-mode pr >/dev/null
}

# branch_by_hand TITLE FILE TEXT: a task with a check, and a branch that writes one file.
branch_by_hand() {
	local name

	name=$(dacli task add "$1" --verify "grep -q $3 $2" --force | cut -d' ' -f2)
	commit_to . "dacli/$name" "$2" "$3" main
}

# commit_to REPOSITORY BRANCH FILE TEXT [START]
commit_to() {
	git -C "$1" fast-import --quiet <<-EOF
		commit refs/heads/$2
		committer A <a@example.com> 1 +0000
		data <<END
		Write $3
		END
		from refs/heads/${5:-$2}^0
		M 644 inline $3
		data <<END
		$4
		END
	EOF
}

# at_terminal ANSWER ARGUMENT...: runs dacli on a terminal, where ANSWER is typed.
at_terminal() {
	python3 -c '
import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' dacli "${@:2}" <<<"$1"
}

all_green() {
	hub "run_ci(repo, lambda head: None)"
}

assert_trunk_followed() {
	assert_equal "$(git rev-parse main) $(git status --porcelain)" "$(git -C "$ORIGIN" rev-parse main) ${1-}"
}
