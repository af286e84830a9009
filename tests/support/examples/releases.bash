prepare_release_examples() {
	put projects/core/tasks/blocked/851-whole.md "id: t-851" <<<"# Whole"
	put roles/scoped.md "scope: [docs]" </dev/null
}

prepare_release_examples
# shellcheck disable=SC2034
OWN_CALL+=(["slice add"]="slice add --task 851 --title Part --accept Works")
