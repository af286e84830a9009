# assert_nowhere PATTERN: it is in no name or file of the workspace, and in no object of git's.
assert_nowhere() {
	assert_equal "$(grep -rlaE -D skip "$1" .dacli; find .dacli -printf '%p %l\n' | grep -E "$1")" ""
	assert_equal "$(git cat-file --batch-all-objects --batch | grep -aoE "$1")" ""
}

# Any token, by its first digits.
export ANY_TOKEN='dac11a9e7701[0-9a-f]{4}'
