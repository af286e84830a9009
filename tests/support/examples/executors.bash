dacli executor add old --arg env
# shellcheck disable=SC2034
OWN_CALL["executor check"]="executor check old"
# shellcheck disable=SC2034
OWN_CALL["executor rm"]="executor rm old"
