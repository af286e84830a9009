load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

@test "a setting is listed, set, read and unset" {
	prints 30m json '.settings[] | select(.key == "turn_timeout").value' config
	prints 1h30m dacli config turn_timeout 1h30m
	prints 1h30m dacli config turn_timeout
	prints 30m dacli config turn_timeout --unset
	assert_lacks "$(cat .dacli/config.yml)" turn_timeout
	prints "[~/a, /b c]" dacli config sandbox_read "~"/a, /b c
}

@test "any name reads back as it was set" {
	for name in "#1" "a # b" "|" ">-" '"quoted"' "it's" "a: b" "[x]"; do
		dacli config name "$name"
		prints "$name" dacli config name
	done
}

@test "a value that cannot work is refused" {
	before=$(tree_digest)
	exits 2 "whole number above 0" dacli config max_turns 0
	exits 2 "must be a duration" dacli config check_timeout soon
	exits 2 "must start with / or ~/" dacli config sandbox_write relative
	exits 2 "must be one word" dacli config trailer_prefix "a b"
	exits 3 credential dacli config sandbox_env GITHUB_TOKEN
	exits 2 "no setting 'format'" dacli config format 1
	exits 2 "--unset takes a key" dacli config --unset
	assert_equal "$(tree_digest)" "$before"
}

@test "a config saved by an editor is read, and only the value changes" {
	config() {
		printf '\xef\xbb\xbf---\r\n# ours\r\nformat: "0"\r\nmax_turns:\xc2\xa0%s # why\r\n' "$1"
		printf 'sandbox_read:\r\n  - /a\r\n  - "/b"\r\nunknown: kept\r\n'
	}
	config 5 >.dacli/config.yml

	prints 5 dacli config max_turns
	prints "[/a, /b]" dacli config sandbox_read
	dacli config max_turns 7
	cmp .dacli/config.yml <(config 7)
}

@test "another format, or a broken line, is refused" {
	echo "format: 1" >.dacli/config.yml
	exits 1 "has format 1" dacli status
	printf 'format: 0\n```\n' >.dacli/config.yml
	exits 1 "config.yml:2: expected" dacli status
}
