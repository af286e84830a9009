script_agent proposer <<<'dacli shortcut add proposed --command true --effect read'
put_task 821-proposing <<<"# Proposing"
dacli spawn --task 821 --runtime proposer
dacli runtime rm proposer
# shellcheck disable=SC2034
OWN_CALL+=(["events apply"]="events apply $(json '.[0].id' proposals)")
