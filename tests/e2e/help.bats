load ../support/common
load ../support/workspace

setup() {
	common_setup
}

listed_in() {
	sed -nE 's/^  ([a-z-]+( [a-z-]+)*)  .*/\1/p' <<<"$1"
}

@test "help leads with ten commands, and --all has every one in an area" {
	listing=$(dacli)
	assert_equal "$(listed_in "$listing" | wc -l)" 10
	assert_contains "$listing" "dacli help --all"
	for word in help -h --help; do
		prints "$listing" dacli "$word"
	done

	assert_equal "$(listed_in "$(dacli help --all)" | sort)" "$(json '.[].path' help | sort)"
	# To mend this, set .area in the declaration of the command.
	prints '[]' json 'map(select(.area == "Other").path)' help --all

	prints "$(dacli task add --help)" dacli help task add
	# `stage` is a command too.
	prints "$(dacli stage advance --help --json)" dacli stage --help --json advance core
	prints '["runtime"]' json 'map(.path | split(" ")[0]) | unique' runtime --help
	assert_contains "$(dacli runtime --help)" "Example:       dacli runtime add"
	exits 2 'start with `dacli kill`' dacli --all kill
}

@test "man shows every command with its example, and has no complaint" {
	dacli help --man >dacli.1

	MANWIDTH=80 man --warnings --local-file dacli.1 >narrow 2>complaints
	assert_equal "$(<complaints)" ""
	grep -qx "EXIT STATUS" narrow
	json '.[] | "Example:" + .example' help | tr -d ' ' | sort -u >examples
	assert_equal "$(tr -d ' \n' <narrow | grep -oFf examples | sort -u)" "$(<examples)"
}

@test "an error that names no next step of its own is given one" {
	new_workspace

	exits 2 'hint: `dacli task show --help` explains each option. For example: dacli task show' \
		dacli task show
	exits 1 "hint: free some space, then try again" eval "dacli status >/dev/full"
	run -4 dacli task show 9
	assert_contains "$output" '`dacli task list'
	assert_lacks "$output" hint:
	echo junk >>.dacli/config.yml
	exits 1 "hint: correct that line, then try again" dacli doctor
}
