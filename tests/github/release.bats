load ../support/common
load ../support/workspace
load ../support/github
load ../support/pulls

setup() {
	common_setup
	linked_workspace
}

released() {
	hub "[[r[key] for key in '$*'.split()] for r in repo.tables['releases'].values()]"
}

@test "a release is cut once, even as a draft whose reply was lost" {
	prints "release v1 of acme/widgets would be cut" dacli github release core v1 --dry-run
	prints "" writes
	hub 'fault("POST .*releases", "lose")'
	for existed in false true; do
		prints $existed json .existed github release core v1 --draft --notes "Built in $PWD, @all"
	done
	hub 'repo.visibility = "public"'
	dacli github release core v2 --title Two --prerelease
	exits 3 "cannot be undone" dacli undo
	prints '[["v1", true, false, false], ["Two", false, true, true]]' \
		released name draft prerelease generate_release_notes
	assert_lacks "$(writes)" "$PWD"
	assert_lacks "$(writes)" @all
}

@test "a release is refused for a bad tag, a tag that is elsewhere, and without the grant" {
	git tag v1
	git commit -qm Later --allow-empty
	git push -q origin main v1
	exits 2 "git allows no tag" dacli github release core 'v 1'
	exits 3 "the tag v1 is at" dacli github release core v1 --target main
	DACLI_AGENT=$(new_agent a-reader ro) exits 3 "rw grant" dacli github release core v2
	prints "" writes
}

@test "ship releases the commit that it pushed, and is refused before it lands anything" {
	branch_by_hand "Fix the answer" answer.txt 42
	start=$(git rev-parse main)
	ship=(ship --tasks 1 --project core --release v1)
	exits 2 "needs --push" dacli "${ship[@]}"
	exits 2 "after the merge" dacli "${ship[@]}" --push --pr
	hub 'fault("^GET", 401)'
	exits 1 "gh auth login" dacli "${ship[@]}" --push
	hub 'fault("POST .*releases", 500)'
	assert_contains "$(dacli "${ship[@]}" --push --dry-run)" "would be cut"
	prints "$start" git rev-parse main

	exits 1 "shipped, but not released" dacli "${ship[@]}" --push
	dacli "${ship[@]}" --push --release-title One
	prints "[[\"One\", \"$(git rev-parse main)\", \"legacy\"]]" released name target_commitish make_latest
	prints 42 git -C "$ORIGIN" show v1:answer.txt
}

@test "the roster goes to the wiki once, with consent, and replaces nobody's page" {
	run -1 dacli catalog --publish-wiki --dry-run
	assert_lacks "$output" written
	exits 1 "exists only once it has a page" dacli catalog --publish-wiki
	wiki=${ORIGIN%.git}.wiki.git
	git init -q -b master ../pages
	(cd ../pages && echo Ours | tee Home.md >Roster.md && commit_all Start)
	git clone -q --bare ../pages "$wiki"
	dacli role add builder --summary "Builds in $PWD"
	exits 3 "not made by dacli" dacli catalog --publish-wiki
	assert_contains "$(dacli catalog --publish-wiki --force --dry-run)" "Roster would be published"
	hub 'repo.visibility = "public"'
	exits 0 "the wiki is left as it was" dacli catalog --publish-wiki --force
	prints 1 git -C "$wiki" rev-list --count master

	dacli github link --allow-public
	prints true json .wiki.changed catalog --publish-wiki --force
	prints false json .wiki.changed catalog --publish-wiki
	prints Ours git -C "$wiki" show master:Home.md
	assert_contains "$(git -C "$wiki" show master:Roster.md)" "Builds in . |"
	dacli project add Other
	exits 3 "not linked" dacli catalog --publish-wiki --project other
}
