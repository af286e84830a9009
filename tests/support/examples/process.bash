dacli shortcut add count --command 'echo {{shelf}}' --param shelf --effect read
dacli queue add closing --step "Lock up"
dacli run --cmd true
sed -i "2i template: standard" .dacli/projects/core/project.md
# shellcheck disable=SC2034
OWN_CALL+=(["stage advance"]="stage advance core --retry later"
	["shortcut promote"]="shortcut promote size --effect read --from-event $(json .event run --cmd true)")
