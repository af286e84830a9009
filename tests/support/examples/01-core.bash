dacli task check 2 --all
run -3 dacli work "Relax the check" --verify ./check.sh
as_agent "$(new_agent a-reader ro)" note add finding "Pending"
# shellcheck disable=SC2034
OWN_CALL+=(["project show"]="project show --landing-mode pr" ["task done"]="task done 2"
	["runtime add"]="runtime add codex" [approve]="approve 3")
