# shellcheck disable=SC2034
OWN_CALL+=([verify]="verify --task 1 --panel bot,bot --claim Holds")
