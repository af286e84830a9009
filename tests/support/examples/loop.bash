# The most urgent task, so that the loop takes none that another example needs.
put_task 891-looped "priority: must" <<<"# Looped"
# shellcheck disable=SC2034
OWN_CALL+=([loop]="loop --width 1")
