#!/bin/sh
# A script, not a model, for dashboard-demo.sh. It prints events as Claude Code does, with token
# counts that it makes up.
set -eu

title=$(dacli task show | sed -n 's/^# //p')
name=$(echo "$title" | cut -d ' ' -f 1 | tr '[:upper:]' '[:lower:]')
step=0

# use TOOL KEY VALUE SECONDS
use() {
	step=$((step + 1))
	printf '{"type":"assistant","message":{"id":"m%d","usage":{"output_tokens":%d},"content":[' \
		$step $((${#title} * 40 * step))
	printf '{"type":"tool_use","name":"%s","input":{"%s":"%s"}}]}}\n' "$1" "$2" "$3"
	sleep "$4"
}

use Read file_path src/README 1
case $name in
match) use Grep pattern invoice_id 1 && use Edit file_path src/match.c 600 ;;
export) use Write file_path src/export.c 1 && use Bash command ./test.sh 600 ;;
describe) use Write file_path docs/import.md 600 ;;
speed) use Edit file_path test.sh 2 && echo '# One pass.' >>test.sh ;;
*)
	use Write file_path "src/$name.c" $((${#title} % 5 + 2))
	remark=$title
	# One task needs a second turn.
	[ "$name" != detect ] || [ -e src/detect.c ] || remark=TODO
	printf '/* %s */\nint %s(void)\n{\n\treturn 0;\n}\n' "$remark" "$name" >"src/$name.c"
	;;
esac
use Bash command ./test.sh 1
printf '{"type":"result","subtype":"success","result":"Done.","usage":{"output_tokens":%d}}\n' \
	$((${#title} * 240))
