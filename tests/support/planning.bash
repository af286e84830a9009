# For tests of planning and reports. Load it after workspace.

# planned [PROJECT/]STATUS/NNN-SLUG TE [KEY LINE]...: writes a task. A TE of - leaves it unsized.
planned() {
	local place=$1 name=${1##*/} keys=("${@:3}")

	[[ $place == */*/* ]] || place=core/$place
	[[ $2 == - ]] || keys+=("estimate: {optimistic: $2, probable: $2, pessimistic: $2}")
	put "projects/${place%%/*}/tasks/${place#*/}.md" "id: t-${place%%/*}-$name" "${keys[@]}" \
		<<<"# ${name#*-}"$'\n## Acceptance\n- [ ] It is there'
}

# completed NNN-SLUG TIME...: adds completions to a done task's log.
completed() {
	{
		echo '## Log'
		printf -- '- %s completed by a-root\n' "${@:2}"
	} >>".dacli/projects/core/tasks/done/$1.md"
}

# suggested [ARGUMENT]...: the slugs that `next` gives.
suggested() {
	json '[.ready[].slug] | join(" ")' next "$@"
}

# timetable [ARGUMENT]...: "slug ES EF slack" for each row of `critical-path`.
timetable() {
	json '.tasks[] | "\(.slug) \(.early_start) \(.early_finish) \(.slack)"' critical-path "$@"
}
