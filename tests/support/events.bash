# For tests of limits: script agents that print Claude Code's events.

# event_agent NAME <BODY: a script_agent whose body may call the functions below.
event_agent() {
	cat - /dev/fd/4 4<&0 <<-'EOF' | script_agent "$1" --usage-format stream-json
		spend() { echo '{"type":"assistant","message":{"id":"'$1'","usage":{"output_tokens":'$2'}}}'; }
		result() { echo '{"type":"result","subtype":"success","usage":{"output_tokens":'$1'}}'; }
		error() { echo '{"type":"result","subtype":"success","is_error":true,"result":"'"$1"'"}'; }
		retry() { echo '{"type":"system","subtype":"api_retry","error_status":'$1',"error":"'$2'"}'; }
	EOF
}

# record_field FILE KEY [RUN]: of the newest run by default.
record_field() {
	sed -n "s/^$2: //p" ".dacli/runs/${3:-$(last_run)}/$1"
}

# each_run FILTER: a jq filter's value for each run, oldest first, on one line.
each_run() {
	dacli runs list --json | jq -r "reverse | map($1) | join(\" \")"
}
