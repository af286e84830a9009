# A run whose change is outside its claim, so that there is work to hand off.
prepare_run_examples() {
	local refused

	put_task 811-fenced <<<"# Fenced"
	run -1 dacli spawn --task 811 --runtime bot --grant rw --claim answer.txt
	refused=$(last_run)
	# shellcheck disable=SC2034
	OWN_CALL+=([tell]="tell $refused" ["handoff consume"]="handoff consume $refused"
		["claim expand"]="claim expand --task 811 --run $refused --add docs --reason Needed")
}

prepare_run_examples
