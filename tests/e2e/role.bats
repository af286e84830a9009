load ../support/common
load ../support/agents
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

teardown() {
	end_background
}

# sized_task NNN-SLUG POINTS TITLE [KEY LINE]...
sized_task() {
	put_task "$1" "estimate: {optimistic: $2, probable: $2, pessimistic: $2}" "${@:4}" <<<"# $3"
}

@test "role add writes format 0, and list and show read it back" {
	exits 0 "there is no skill 'loans'" dacli role add builder --summary "Writes code: loans" \
		--kind implementer --grant rw --runtime stub --model small --cost-tier 1 --wip 2 \
		--max-points 2.5 --context-limit 9000 --skill loans --scope 'src/**' --scope lib \
		--out-of-scope 'src/ui/**' --shortcut count --escalate-to human --capability-tag c \
		--prompt $'Be brief.\n## Log'

	assert_file .dacli/roles/builder.md <<-'EOF'
		---
		id: role-builder
		kind: role
		created: TIME
		created_by: a-root
		name: builder
		version: v1
		summary: "Writes code: loans"
		skills: "[loans]"
		scope: "[src/**, lib]"
		out_of_scope: "[src/ui/**]"
		shortcuts: "[count]"
		escalate_to: "[human]"
		grant: rw
		role_kind: implementer
		wip: 2
		runtime: stub
		model_id: small
		cost_tier: 1
		max_task_points: 2.5
		context_limit: 9000
		capability_tags: "[c]"
		---
		# builder
		Be brief.
		\## Log
	EOF
	prints "builder  v1  implementer  rw  Writes code: loans" dacli role list
	prints '[2.5,["src/**","lib"],[]]' json '[.max_points, .scope, .history]' role show builder
}

@test "role add refuses bad input and a name that is taken" {
	exits 0 "changes nothing about an agent" dacli role add plain
	before=$(tree_digest)

	exits 1 "already exists" dacli role add plain --wip 1
	exits 2 "cannot name a role" dacli role add ../out
	exits 2 "stands for the operator" dacli role add human
	exits 2 "from 1 to 98" dacli role add dear --cost-tier 99
	exits 2 "above 0, not 'nan'" dacli role add odd --max-task-points nan
	exits 4 "did you mean 'plain'?" dacli role show plian
	assert_equal "$(tree_digest)" "$before"
}

@test "role bump changes only the version, and show lists the file's commits" {
	put roles/old.md "version: v9 # reviewed" "extra: kept" <<<"# old"
	git add -f .dacli/roles
	git commit -qm "Add the old role"

	prints "role old is now v10" dacli role bump old

	assert_equal "$(<.dacli/roles/old.md)" $'---\nversion: v10 # reviewed\nextra: kept\n---\n# old'
	prints "$(git log -1 --format='%h %as') Add the old role" json '.history[]' role show old
	dacli role bump old --runtime impl
	prints '["v11","impl"]' json '[.version, .runtime]' role show old
	put roles/odd.md "version: beta" </dev/null
	exits 1 "does not end in a number" dacli role bump odd
}

@test "a broken role is named, hides no other, and can be removed" {
	dacli role add good --wip 1
	put roles/bad.md "wip: many" </dev/null

	exits 0 "role bad: wip must be a whole number" dacli role list
	put roles/bad.md "max_task_points: five" </dev/null
	exits 0 "max_task_points must be a number from 0 up; edit .dacli/roles/bad.md" dacli role list
	prints good json '.[].name' role list
	prints "role bad removed" dacli role rm bad
}

@test "agent spawn prints only a token, within the role's and the caller's grant" {
	dacli role add writer --grant rw
	dacli role add reader --grant ro

	token=$(dacli agent spawn --role writer)

	[[ $token =~ ^[0-9a-f]{48}$ ]]
	run -1 grep -r "$token" .dacli
	[[ $(as_agent "$token" whoami) == a-writer-??????" (grant: rw, role: writer)" ]]
	prints ro json .grant agent spawn
	prints "" dacli agent spawn --dry-run
	exits 3 "role reader is read-only" dacli agent spawn --role reader --grant rw
	exits 4 "there is no role" dacli agent spawn --role nobody
	exits 3 "cannot hand out" as_agent "$(new_agent a-reader ro)" agent spawn --grant rw --dry-run
}

@test "agent tree and show give the lineage, even one that was edited into a circle" {
	token=$(new_agent a-lead rw)
	child=$(as_agent "$token" agent spawn --json | jq -r .id)
	put agents/a-x.md "created: 2999" "parent: [[a-y]]" </dev/null
	put agents/a-y.md "created: 2999" "parent: [[a-x]]" "retired: true" </dev/null

	prints "a-root (rw, root)
  a-lead (rw)
    $child (ro)
a-x (ro)
  a-y (ro, retired)" dacli agent tree
	prints "$child (ro)"$'\n'"lineage: a-root, a-lead, $child" dacli agent show "$child"
	exits 4 "did you mean 'a-lead'?" dacli agent show a-laed
}

@test "agent show keeps to the last five events" {
	token=$(new_agent a-reader ro)
	for n in 1 2 3 4 5 6; do
		ids+=("$(as_agent "$token" note add finding "Finding $n" --json | jq -r .id)")
	done

	prints "${ids[*]:1}" json '[.events[].id] | join(" ")' agent show a-reader
}

@test "an agent that has yet to run holds its role until it is retired" {
	dacli role add writer --grant rw
	read -r id token < <(json '"\(.id) \(.token)"' agent spawn --role writer)

	exits 3 "held by $id" dacli role rm writer
	prints "$id retired" dacli agent retire "$id"
	exits 3 retired as_agent "$token" whoami
	prints "role writer removed" dacli role rm writer
	exits 4 "there is no role" dacli role rm writer
	exits 3 "cannot be retired" dacli agent retire a-root
	exits 4 "there is no agent" dacli agent retire a-nobody
}

@test "a live run fills its role, and frees it when it ends" {
	dacli task add "Fix the answer" --accept "It is 42"
	dacli role add solo --grant rw --wip 1
	dacli role add wide --kind planner
	share_folder
	mkfifo "$SHARED/go"
	script_agent waiter <<<"touch $SHARED/up; read -r _ <$SHARED/go"
	in_background spawn_writer --role solo
	wait_until test -e "$SHARED/up"

	prints $'solo  1 live  0 of 1 free\nwide  0 live  no limit' dacli team
	exits 3 "limit of 1 live runs" dacli agent spawn --role solo
	exits 3 "held by $(run_field child)" dacli role rm solo
	prints '[true,"running"]' json '[.live, .runs[].outcome]' agent show "$(run_field child)"
	echo >"$SHARED/go"
	await_background

	prints '{"role":"solo","live":0,"wip":1,"headroom":1}' json '.[0]' team
	prints "role solo removed" dacli role rm solo
}

@test "team route names the owners and the way to them" {
	dacli role add core --scope 'src/**' --escalate-to human
	dacli role add docs --scope docs --escalate-to core

	prints $'owners of src/a.c: core\nescalation: docs -> core' \
		dacli team route "$PWD/docs/../src/a.c" --from docs
	prints $'owners of Makefile: none\nescalation: docs -> core -> human' \
		dacli team route Makefile --from docs
	exits 2 "outside the repository" dacli team route ../a.c
	exits 4 "did you mean 'docs'?" dacli team route a.c --from dcos
}

@test "team assign prefers the cheapest role that fits, then the best match, then the smallest" {
	dacli role add cheap --kind implementer --model haiku --max-points 2
	dacli role add any --kind implementer --cost-tier 5
	dacli role add medium --kind implementer --cost-tier 5 --max-points 8
	dacli role add storage --kind implementer --cost-tier 5 --scope 'src/db/**' --capability-tag sql
	sized_task 001-small 2 "Fix the SQL"
	sized_task 002-plain 3 "Paging"
	sized_task 003-words 3 "Fix the SQL"
	sized_task 004-paths 3 "Fix it" "claims: [src/db/a.c]"
	sized_task 005-large 9 "Fix it"

	prints '["cheap","storage","medium","any"]' json '[.role] + .alternatives' team assign 1
	prints '["medium","default"]' json '[.role, .kind_source]' team assign 2
	prints storage json .role team assign 3
	prints storage json .role team assign 4
	prints $'005-large: any (implementer by title, 9.0 points)\n  also fits: storage' dacli team assign 5
}

@test "team assign takes the kind from the flag, the task, the title, then the phase" {
	for kind in planner reviewer designer researcher; do
		dacli role add "$kind" --kind "$kind"
	done
	sed -i '2i phase_allows: [researcher]' .dacli/projects/core/project.md
	sized_task 001-keyed 1 "Review it" "role_kind: designer"
	sized_task 002-titled 1 "Review it"
	sized_task 003-plain 1 "Paging"
	put_task 004-unsized <<<"# Review it"

	prints planner json .role team assign 1 --kind planner
	prints designer json .role team assign 1
	prints reviewer json .role team assign 2
	exits 0 "a launch would be refused" dacli team assign 2
	prints researcher json .role team assign 3
	exits 3 "has no estimate" dacli team assign 4
	exits 3 "no role of kind implementer" dacli team assign 3 --kind implementer
}

@test "catalog writes a roster in which text stays text" {
	dacli skill add paging --desc 'See [this](x) <b>'
	dacli role add core --summary 'a | b' --scope 'src/**' --skill paging --wip 2

	prints "docs/ROSTER.md written (roles: 1, skills: 1)" dacli catalog --project core

	assert_file docs/ROSTER.md <<-'EOF'
		<!-- Generated by `dacli catalog` from the roles and skills in .dacli. -->
		# Roster: Core

		## Roles

		| Role | Version | Kind | Grant | Runtime | Model | WIP | Points | Scope | Out of scope | Skills | Escalates to | Summary |
		|---|---|---|---|---|---|---|---|---|---|---|---|---|
		| core | v1 | - | - | - | - | 2 | - | src/\*\* | - | paging | - | a \| b |

		## Skills

		| Skill | Version | Roles | Description |
		|---|---|---|---|
		| paging | v1 | core | See \[this\](x) \<b\> |
	EOF
}

@test "catalog stays among the repository's files, and loses none of them" {
	dacli catalog --out team.md
	dacli catalog --out team.md
	ln -s "$HOME" docs
	before=$(tree_digest)

	for out in ../out.md .git/config .dacli/config.yml docs/new/out.md; do
		exits 3 "not among the repository's files" dacli catalog --force --out "$out"
	done
	exits 3 "not among the repository's files" dacli catalog
	exits 3 "is not a roster" dacli catalog --out answer.txt
	assert_equal "$(tree_digest)" "$before"

	dacli catalog --out answer.txt --force
	mkdir -p .dacli/roles
	echo broken >.dacli/roles/bad.md
	exits 1 "team.md is left as it was" dacli catalog --out team.md
	cmp team.md answer.txt
}
