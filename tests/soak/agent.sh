#!/bin/sh
# The soak's agent. Its task's title is "<kind> <number>"; most kinds misbehave on their first try.
# shellcheck disable=SC2046
set -- $(sed -n 's/^## Task: //p')
kind=$1 number=$2
mkdir "$SHARED/$number" 2>/dev/null && first=true || first=false

echo "$number" >"task-$number"
rm -f "bad-$number"
case $kind in
hopeless) touch "bad-$number" ;;
failing) ! $first || touch "bad-$number" ;;
conflicting)
	list=list-$((number % 5))
	{ grep -x '[0-9]*' "$list"; echo "$number"; } | sort -un >"$HOME/list"
	cat "$HOME/list" >"$list"
	;;
hanging) ! $first || { setsid sh -c 'trap "" TERM; sleep 600' & sleep 600; } ;;
killed) ! $first || { touch "bad-$number"; kill -KILL $$; } ;;
esac
