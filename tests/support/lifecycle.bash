# For tests of runs that stay alive while the test goes on.

lifecycle_setup() {
	agents_setup
	dacli task add "Write the manual" --accept "It exists" >/dev/null
}

lifecycle_teardown() {
	dacli kill --all >/dev/null
	end_background
}

# detach RUNTIME [FLAG]...: prints the id of a run on task 1, unless a flag names another.
detach() {
	dacli spawn --task 1 --runtime "$@" --detach --json 2>/dev/null | jq -er .id
}

has_printed() {
	[[ $(dacli logs "$1") == *"$2"* ]]
}

# of_run RUN FIELD
of_run() {
	dacli runs show "$1" --json | jq -r ".$2"
}

supervisor_of() {
	sed -n 's/^pid: //p' ".dacli/runs/$1/proc.txt"
}

live_count() {
	dacli agents --json | jq '.agents | length'
}

live_count_is() {
	[[ $(live_count) == "$1" ]]
}

# A process of a run is alive exactly while it holds a lock on $SHARED/NAME.
is_unlocked() {
	flock --nonblock "$SHARED/$1" true
}
