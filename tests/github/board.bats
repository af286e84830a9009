load ../support/common
load ../support/workspace
load ../support/github

setup() {
	common_setup
	linked_workspace
}

mapped() {
	put "projects/core/tasks/$1/$2.md" "id: t-$2" github: "  issue: $3" "  repo: acme/widgets" <<<"# $2"
}

@test "a board is made once, whichever reply is lost, and follows the tasks" {
	mapped open 001-a 1
	mapped blocked 002-b 2
	put_task 003-unpushed <<<"# Unpushed"
	put projects/core/notes/findings/leak.md "id: f-leak" "note_kind: finding" <<<"# Leak"
	ws=$(sed -n 's/^id: //p' .dacli/config.yml)
	hub "add_issue(repo, 'A', labels=['area:cli']); add_issue(repo, 'B'); add_issue(repo, 'Theirs')
add_issue(repo, 'Leak', '<!-- dacli-finding-issue:f-leak ws:$ws -->', 'operator', ['severity:major'])
fault('CreateBoard', 'lose'); fault('AddItem', 'lose', skip=1)"
	before=$(tree_digest)
	prints "new board widgets: core: 3 added, 0 updated, 0 unchanged" dacli github project --dry-run
	prints "$before" tree_digest
	prints "" writes

	exits 1 "reply was lost" dacli github project
	exits 1 "issue 2: GitHub's reply was lost" dacli github project
	exits 0 "left off (1)" dacli github project
	prints $'A | Todo | cli\nB | Blocked\nLeak | Todo | major' hub '[board] = boards; cards(board)'
	prints $'github_project:\n  number: 1\n  id: PVT_1\n  owner: acme' \
		grep -A3 ^github_project .dacli/projects/core/project.md

	# People rename the board, archive a card and drop an option.
	hub 'board["title"] = "Ours"; board["items"][2].update(archived=True, values={})
del board["fields"][0]["options"][1]'
	dacli task unblock 2
	prints '["Ours",0,1,2]' json '[.title, .added, .updated, .unchanged]' github project
	prints $'A | Todo | cli\nB | Todo\nLeak' hub 'cards(board)'
}

@test "a board that is public, misshapen or half read is not written to" {
	mapped open 001-a 150
	hub 'board = add_board("acme", "widgets: core"); board["public"] = True
for n in range(150): add_issue(repo, "A")'
	exits 3 "is public" dacli github project
	hub 'board["public"] = False; add_field(board, "Area", "NUMBER"); fault("Boards", 403)'
	exits 3 "gh auth refresh --scopes project" dacli github project
	exits 3 "field Area" dacli github project
	hub 'repo.visibility = "public"'
	exits 3 "--allow-public" dacli github project
	prints "" writes

	hub 'repo.visibility = "private"; board["fields"].pop(); fault("Items.*after\":", "drop")'
	exits 1 "cannot reach GitHub" dacli github project
	prints "" requests AddItem
	dacli github project
	forget_requests
	prints 1 json .unchanged github project
	prints "" writes
	# The repository, its boards, the fields, and two pages each of issues and of items.
	prints 7 grep -c '' "$HUB/log"
}
