question=$(json .id escalate "Which licence?")
# shellcheck disable=SC2034
OWN_CALL+=([answer]="answer $question MIT" ["events dismiss"]="events dismiss $question --reason Moot")
