load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli project add Other
	dacli task add "Rename the café menu" --project core --context "Mention pagers once."
	dacli task add "Fix the pager" --project core --accept "Paging ends on the last line"
	dacli note add finding "Tabs vanish" --project other --body "Seen in the pager, and in the menu."
}

found() {
	json 'map(.ref) | join(" ")' search "$@"
}

@test "search ranks a title above a body, and needs every word" {
	prints 002-fix-the-pager json '.[0].ref' search pager
	prints 3 json length search pager
	prints f-tabs-vanish found pager tabs
	prints "" found pager zebra
}

@test "search ignores case, accents and endings, and takes prefixes" {
	prints 001-rename-the-cafe-menu found CAFE
	prints f-tabs-vanish found vanishing
	prints f-tabs-vanish found 'vani*'

	# None of these starts the stem of its word.
	dacli note add ref "Keyboard déployment" --project core --body "About the CONFIGURATION."
	prints r-keyboard-deployment found 'key*' 'deploy*' 'configurat*'
}

@test "search finds a word inside text that has no spaces" {
	dacli note add ref "Chinese" --project core --body "修复parsers解析器错误，并更新文档"
	dacli note add ref "Japanese" --project core --body "パーサーのエラーを修正する"

	prints r-chinese found 解析器
	prints r-chinese found parser 文档
	prints r-japanese found エラー
	prints "" found 器解
	prints "修复parsers解析器错误，并更新文..." json '.[0].excerpt' search 解析器
}

@test "the excerpt of a very long body is its start" {
	dacli note add ref "Trace" --project core --body "It begins. $(printf 'stall %.0s' {1..20000})"

	prints "It begins. stall" json '.[0].excerpt[:16]' search stall
}

@test "search narrows by project, kind and number" {
	prints f-tabs-vanish found pager --project other
	prints f-tabs-vanish found pager --kind finding
	prints 002-fix-the-pager found pager --kind task --limit 1
	prints $'other/f-tabs-vanish (finding): Tabs vanish\n    Seen in the pager, and in the menu.' \
		dacli search tabs
}

@test "search takes operators and quotes as plain words, and leaves the log out" {
	for words in '"' 'NEAR(' 'title:' '*' '-' "a'b" 'tabs OR zebra' '^'; do
		prints "" found -- "$words"
	done
	dacli task claim core/2
	prints "" found claimed
}
