load ../support/common
load ../support/agents
load ../support/workspace

setup() {
	common_setup
	new_workspace
}

# foreign_skill FOLDER: one as vendors write them, with a script.
foreign_skill() {
	mkdir -p "$1/scripts"
	printf '%s\n' --- "name: ${1##*/}" "description: |" "  Use for PDFs:" "  any size" --- "Run it." >"$1/SKILL.md"
	printf '#!/bin/sh\necho converted\n' >"$1/scripts/run.sh"
	chmod +x "$1/scripts/run.sh"
}

# publish REPO: makes ~/work/REPO what github.com/acme/REPO serves.
publish() {
	git config --global "url.file://$HOME/hub/.insteadOf" https://github.com/
	(cd ~/work/"$1" && git init -q && commit_all Skills)
	git clone -q --bare ~/work/"$1" ~/hub/acme/"$1".git
}

files_in() {
	find "$1" -type f -printf '%P\n' | LC_ALL=C sort | xargs
}

@test "skill add writes format 0, and bump, list and show follow" {
	dacli skill add paging --desc "Use for: pages" --body $'## Rules\nCount from 1.' --min-delivery context
	prints "skill paging is now v2" dacli skill bump paging

	assert_file .dacli/skills/paging/skill.md <<-'EOF'
		---
		name: paging
		version: v2
		description: "Use for: pages"
		min_delivery: context
		created_by: a-root
		---
		# paging
		## Rules
		Count from 1.
	EOF
	prints "paging  v2  Use for: pages" dacli skill list
	prints '["## Rules\nCount from 1.",["skill.md"]]' json '[.body, .files]' skill show paging
	exits 1 "already exists" dacli skill add paging --desc Again
	exits 2 "cannot name a skill" dacli skill add ../out --desc Out
	exits 4 "did you mean 'paging'?" dacli skill bump pagign
}

@test "a skill's file may be in any case, and a broken one hides no other" {
	put skills/odd/Skill.MD "description: |" "  one" "  two" <<<Body
	put skills/bad/skill.md "no colon" </dev/null

	exits 0 "skills/bad/skill.md:2" dacli skill list
	prints '[["odd","v1","one\ntwo"]]' json 'map([.name, .version, .description])' skill list
	dacli skill bump odd
	assert_equal "$(files_in .dacli/skills/odd)" Skill.MD
	prints v2 json .version skill show odd
}

@test "skill import copies each skill as it is, without .git" {
	foreign_skill ~/from/pdf
	foreign_skill ~/from/docx
	mkdir ~/from/not-a-skill
	printf '\0\377' >~/from/pdf/.logo
	git init -q ~/from/pdf

	prints $'skill docx imported\nskill pdf imported' dacli skill import ../home/from

	assert_equal "$(files_in .dacli/skills/pdf)" ".logo SKILL.md scripts/run.sh"
	cmp ~/from/pdf/.logo .dacli/skills/pdf/.logo
	cmp ~/from/pdf/SKILL.md .dacli/skills/pdf/SKILL.md
	prints converted .dacli/skills/pdf/scripts/run.sh
	[[ ! -x .dacli/skills/pdf/SKILL.md ]]
	exits 1 "skill pdf already exists" dacli skill import ~/from/pdf
	exits 4 "has no SKILL.md" dacli skill import ~/from/not-a-skill
	exits 4 "there is no folder" dacli skill import missing
}

@test "a skill with a link, a special file or too much is left out whole" {
	for name in big crowded good linked piped; do
		foreign_skill ~/from/$name
	done
	truncate -s 16M ~/from/big/data
	touch ~/from/crowded/{1..498}
	ln -s ~/.gitconfig ~/from/linked/scripts/config
	mkfifo ~/from/piped/pipe
	ln -s good ~/from/alias

	run -3 dacli skill import ~/from

	assert_contains "$output" "skill big: it is over the limit of 16 MiB"
	assert_contains "$output" "skill crowded: it has more than 500 files"
	assert_contains "$output" "skill linked: scripts/config is a link"
	assert_contains "$output" "skill piped: pipe is a special file"
	assert_contains "$output" "skill alias: its folder is a link"
	assert_contains "$output" "5 of 6 skills were not imported"
	prints good ls .dacli/skills
}

@test "one import takes at most 100 skills" {
	mkdir -p ~/from/s{0..100}
	for dir in ~/from/*; do
		printf -- '---\n---\n' >"$dir/SKILL.md"
	done

	exits 3 "101 skills, over the limit of 100" dacli skill import ~/from
	prints "" dacli skill list
}

@test "skill fetch takes a repository that is a skill or holds some, and records the commit" {
	foreign_skill ~/work/pdf
	foreign_skill ~/work/many/skills/docx
	publish pdf
	publish many

	prints "skill pdf imported" dacli skill fetch acme/pdf
	prints "skill docx imported" dacli skill fetch acme/many.git

	prints "github:acme/pdf@$(git -C ~/work/pdf rev-parse HEAD)" json .origin skill show pdf
	assert_equal "$(files_in .dacli/skills/pdf)" "SKILL.md scripts/run.sh"
	prints converted .dacli/skills/docx/scripts/run.sh
	prints "" find .dacli -name 'fetch-*'
}

@test "skill fetch refuses links, and names that are not owner/repo" {
	foreign_skill ~/work/linked
	ln -s ../../../../config.yml ~/work/linked/config
	publish linked

	exits 3 "config is a link" dacli skill fetch acme/linked
	exits 1 "cannot fetch acme/missing" dacli skill fetch acme/missing
	for name in acme ../x acme/.. /tmp/x acme/a/b -u/x acme/-x host:a/b "acme/a b" acme/; do
		exits 2 "is not owner/repo" dacli skill fetch -- "$name"
	done
	prints "" dacli skill list
	prints "" find .dacli -name 'fetch-*'
}

@test "only the operator promotes, and only a note for the whole workspace" {
	dacli note add finding "Pages count from 1" --body "Never 0." --scope workspace --origin file:a.c
	dacli note add finding "Local" --body "Only here."
	put projects/core/notes/findings/no.md "id: f-no" "scope: workspace" "trust: refuted" <<<"# No"

	exits 3 "only the operator" as_agent "$(new_agent a-writer rw)" skill promote f-pages-count-from-1
	exits 3 "a note for one project" dacli skill promote f-local
	exits 3 refuted dacli skill promote f-no
	exits 4 "no note has" dacli skill promote Missing
	dacli skill promote pages count from 1

	prints '["Pages count from 1","Never 0.","f-pages-count-from-1","file:a.c"]' \
		json '[.description, .body, .promoted_from, .origin]' skill show pages-count-from-1
	dacli project add Other
	dacli note add finding "Pages count from 1" --project other --scope workspace
	exits 1 "names several notes" dacli skill promote f-pages-count-from-1
	prints paging json .name skill promote other/f-pages-count-from-1 --name paging
}

# A role with a plain skill, one with a script, one that must be native and one that is missing.
skilled_role() {
	put skills/paging/skill.md "description: Use for: pages" <<<$'# paging\nCount from 1.'
	foreign_skill .dacli/skills/pdf
	dacli skill add picky --desc Picky --min-delivery native
	dacli skill add spare --desc Spare
	dacli role add builder --skill paging,pdf,picky,gone
}

@test "skill compile copies folders for a native runtime, and drops what an earlier one left" {
	skilled_role
	out=.dacli/build/skills/claude-code

	dacli skill compile --runtime claude-code --dry-run
	[[ ! -e $out ]]
	dacli skill compile --runtime claude-code
	rm -r .dacli/skills/spare
	prints $out/_all json .dir skill compile --runtime claude-code

	assert_equal "$(files_in $out/_all)" "paging/SKILL.md pdf/SKILL.md pdf/scripts/run.sh picky/SKILL.md"
	prints converted $out/_all/pdf/scripts/run.sh
	prints $'---\nname: paging\ndescription: "Use for: pages"\n---\n# paging\nCount from 1.' \
		cat $out/_all/paging/SKILL.md
	exits 4 "there is no role" dacli skill compile --runtime codex --role nobody
	exits 4 "there is no runtime" dacli skill compile --runtime nothing
}

@test "skill compile falls back to the context file, then to inline.md, and says what is lost" {
	skilled_role
	script_agent context --skills-context-file docs/RULES.md </dev/null
	script_agent plain --skills-native-dir ../outside </dev/null

	prints "context context omitted omitted" json '[.skills[].delivery] | join(" ")' \
		skill compile --runtime context --role builder
	run -0 dacli skill compile --runtime plain --role builder

	assert_contains "$output" "picky is omitted: it needs native delivery, and the runtime offers inline"
	assert_contains "$output" "gone is omitted: there is no skill 'gone'"
	assert_contains "$output" "pdf is incomplete"
	cmp .dacli/build/skills/{context/builder/RULES.md,plain/builder/inline.md}
	assert_file .dacli/build/skills/plain/builder/inline.md <<-'EOF'
		## Skills

		### paging
		Use for: pages

		Count from 1.

		### pdf
		Use for PDFs:
		any size

		Run it.
	EOF
}

@test "a launched agent finds its role's skills in its HOME, and the next one does not" {
	skilled_role
	dacli task add "Fix the answer" --accept "It is 42"
	script_agent native --skills-native-dir .bot/skills <<-'EOF'
		grep -F pdf/SKILL.md
		ls ~/.bot/skills 2>/dev/null && ~/.bot/skills/pdf/scripts/run.sh
		dacli skill show spare --json | grep -c Spare
	EOF

	exits 0 "gone is omitted" dacli spawn --task 1 --role builder

	prints $'- `~/.bot/skills/pdf/SKILL.md`: Use for PDFs: any size\npaging\npdf\npicky\nconverted\n1' transcript
	grep -qx "declared_role_skills: paging,pdf,picky,gone" ".dacli/runs/$(last_run)/invocation.txt"
	dacli spawn --task 1
	prints 1 transcript
	grep -qx "declared_role_skills: -" ".dacli/runs/$(last_run)/invocation.txt"
}

@test "with no skills folder, a launched agent gets them in its prompt" {
	skilled_role
	dacli task add "Fix the answer" --accept "It is 42"
	script_agent plain <<<"grep -e 'Count from' -e 'Run it' -e Picky -e Spare"

	run -0 dacli spawn --task 1 --role builder

	assert_contains "$output" "picky is omitted"
	assert_contains "$output" "tokens to each brief"
	prints $'Count from 1.\nRun it.' transcript
}

@test "a skill's values may be wrapped as YAML wraps them" {
	for start in 'Use it' '"Use it' $'>+\n  Use it'; do
		rm -rf .dacli/skills
		mkdir -p ~/wrapped
		printf -- '---\ndescription: %s\n  for PDF: forms%s\nlicense: MIT,\n\tmostly\n  # why\n---\nText\n' \
			"$start" "${start//[^\"]/}" >~/wrapped/SKILL.md
		dacli skill import ~/wrapped
		dacli skill bump wrapped
		prints '["Use it for PDF: forms","v2"]' json '[.description, .version]' skill show wrapped
		grep -v ^version .dacli/skills/wrapped/SKILL.md | cmp - ~/wrapped/SKILL.md
	done
}
