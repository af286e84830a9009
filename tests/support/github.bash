# The real gh against the fake GitHub in support/github. Load it after common and workspace.
# GH_BIN, a path in the project such as build/gh/bin/gh, replaces the gh on PATH.

# Starts a server with no repository, and logs gh in. It ends with the test, or with $HUB_OWNER.
start_github() {
	HUB=$BATS_TEST_TMPDIR/hub
	mkdir -p "$HUB/bin" ~/.config/gh
	printf 'version: "1"\ntelemetry: disabled\nhttp_unix_socket: %s\n' "$HUB/socket" >~/.config/gh/config.yml
	printf 'github.com:\n  user: operator\n  oauth_token: fake-token-for-tests\n' >~/.config/gh/hosts.yml
	if [[ -n ${GH_BIN-} ]]; then
		ln -s "$(dirname "$DACLI")/../$GH_BIN" "$HUB/bin/gh"
		PATH=$HUB/bin:$PATH
	fi
	python3 -BS "${BASH_SOURCE[0]%/*}/github/server.py" "$HUB" "${HUB_OWNER:-$$}"
}

# hub PYTHON: runs it on the server's state, and prints its last value. `repo` is the first one.
hub() {
	python3 -IS -c '
import _socket, sys
line = _socket.socket(_socket.AF_UNIX)
line.connect(sys.argv[1])
line.sendall(sys.argv[2].encode())
line.shutdown(_socket.SHUT_WR)
answer = b"".join(iter(lambda: line.recv(65536), b"")).decode()
sys.exit(print(answer[1:], end="") if answer[0] == "0" else answer[1:])' "$HUB/control" "$1"
}

# new_github [VISIBILITY]: acme/widgets as this repository's origin, backed by the bare $ORIGIN.
new_github() {
	ORIGIN=$BATS_TEST_TMPDIR/remotes/acme/widgets.git
	start_github
	git clone -q --bare . "$ORIGIN"
	git config --global "url.$BATS_TEST_TMPDIR/remotes/acme/widgets.insteadOf" \
		https://github.com/acme/widgets
	git config remote.origin.url https://github.com/acme/widgets.git
	git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
	hub "add_repo('acme/widgets', '$ORIGIN', '${1:-private}')"
}

# linked_workspace [VISIBILITY [LINK FLAG]...]: new_workspace and new_github, with "core" linked.
linked_workspace() {
	new_workspace
	new_github "${1-}"
	dacli github link core "${@:2}" >/dev/null
	forget_requests
}

# requests [REGEX]: the lines "METHOD /path?query BODY" since forget_requests.
requests() {
	grep -E -- "${1:-.}" "$HUB/log" || true
}

writes() {
	requests '^(POST|PATCH|PUT|DELETE) ' | grep -vP '^POST /graphql (?!.*mutation)' || true
}

forget_requests() {
	: >"$HUB/log"
}
