# For tests that build real projects. Load it after common.
# shellcheck disable=SC2154 # bats sets $output

# builds COMMAND: an agent runs it, then a check does, and neither changes a byte of HOME.
builds() {
	local before

	commit_all "Add the project"
	script_agent builder <<<"set -e; $1
		echo 42 >answer.txt"
	before=$(cd ~ && tree_digest)
	dacli work "Fix the answer" --verify "$1" --max-turns 1 ||
		fail "$(cat .dacli/runs/*/*.log)" || return
	assert_equal "$(git show main:answer.txt)" 42
	assert_equal "$(cd ~ && tree_digest)" "$before"
}

# assert_sealed CACHE: a run cannot change the files of ~/CACHE, or find "hunter2" in either HOME.
assert_sealed() {
	local before

	before=$(cd ~ && tree_digest)
	run -0 dacli sandbox try "set +e; find -L ~/$1 '$HOME/$1' -type f | while read -r file; do
		echo tried; (echo poison >>\"\$file\"; rm -f \"\$file\") 2>/dev/null; done
		grep -Rs hunter2 ~ '$HOME'; env | grep hunter2; true"
	assert_contains "$output" tried
	assert_lacks "$output" hunter2
	assert_equal "$(cd ~ && tree_digest)" "$before"
}

# make_wheel NAME FOLDER: a Python package whose ANSWER is 42.
make_wheel() {
	mkdir -p "$2"
	python3 - "$@" <<-'EOF'
		import sys, zipfile
		name, folder = sys.argv[1:]
		info = f"{name}-1.0.dist-info"
		with zipfile.ZipFile(f"{folder}/{name}-1.0-py3-none-any.whl", "w") as wheel:
		    wheel.writestr(f"{name}.py", "ANSWER = 42\n")
		    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
		    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
		    wheel.writestr(f"{info}/RECORD", "")
	EOF
}

# serve FOLDER: a registry on loopback at $URL, until stop_serving.
serve() {
	python3 - "$1" "$BATS_TEST_TMPDIR/port" >/dev/null 2>&1 3>&- <<-'EOF' &
		import http.server, os, sys
		class Handler(http.server.SimpleHTTPRequestHandler):
		    def end_headers(self):
		        self.send_header("Cache-Control", "max-age=86400")
		        super().end_headers()
		os.chdir(sys.argv[1])
		server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
		with open(sys.argv[2], "w") as port:
		    port.write(str(server.server_port))
		server.serve_forever()
	EOF
	SERVER=$!
	wait_until test -s "$BATS_TEST_TMPDIR/port"
	URL=http://127.0.0.1:$(<"$BATS_TEST_TMPDIR/port")
	export URL
}

stop_serving() {
	[[ -n ${SERVER-} ]] || return 0
	kill "$SERVER"
	wait "$SERVER" || true
	SERVER=
}
