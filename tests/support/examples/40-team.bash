dacli role add tester --kind reviewer
dacli skill add testing --desc "Use when testing"
dacli note add finding "Pages count from 1" --scope workspace
new_agent a-builder-h4pmgy rw
mkdir -p ~/.claude/skills/imported
printf '%s\n' --- "name: imported" --- >~/.claude/skills/imported/SKILL.md
# shellcheck disable=SC2034
OWN_CALL+=(["role bump"]="role bump tester" ["role rm"]="role rm tester"
	["skill bump"]="skill bump testing")
