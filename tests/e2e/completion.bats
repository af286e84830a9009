load ../support/common
load ../support/workspace
load ../support/terminal

HOSTILE='$(touch ~/ran) `touch ~/ran` %F{red}a:b\n'

setup() {
	common_setup
	new_workspace
	dacli task add "Fix the pager" --verify true >/dev/null
	put_task 012-odd <<<"# $HOSTILE"$'\e[2J'
	put_task '013-$(touch ran)' <<<"# Named to run"
}

teardown() {
	term_close
}

offers() {
	dacli completion bash --json -- "$@" | jq -r '[.offers[].word] | join(" ")'
}

# completes TYPED PATTERN: after a tab, a line of the screen matches.
completes() {
	term send-keys C-e C-u \; send-keys -l "$1" \; send-keys Tab
	term_await "$2"
}

completes_in_this_shell() {
	completes "dacli critic" '^ready> dacli critical-path'
	completes "dacli task reo" '^ready> dacli task reopen'
	completes "dacli task list --sta" '^ready> dacli task list --status'
	completes "dacli task list --status=bl" '^ready> dacli task list --status=blocked'
	completes "dacli work --task 00" '^ready> dacli work --task 001-fix-the-pager'
	completes "dacli blame answ" '^ready> dacli blame answer.txt'
	completes "dacli task show " "$1"
	[[ ! -e ~/ran && ! -e ran ]]
}

@test "what is offered follows the declarations and the workspace" {
	prints "advance" offers stage adv
	prints "runs runtime" eval "offers help run | cut -d' ' -f2-"
	prints "--dry-run" offers task add Title --priority must --dr
	prints "must" offers task add --priority m
	prints "bash zsh fish" offers completion ""
	prints "001-fix-the-pager 012-odd 13" offers task show ""
	prints "1,fix-the-pager" offers task add --depends-on 1,fix
	prints "--json --help" offers task status 1 ""
	prints "" offers task add Fix

	dacli project add Other >/dev/null
	prints "core other" offers task list --project ""
	prints "core/001-fix-the-pager" offers approve core/00
	cd "$HOME"
	prints "" offers task show ""
}

@test "bash completes commands, flags, values, tasks and files" {
	term_open 100 20
	term_run 'bind "set show-all-if-ambiguous on"; source <(dacli completion bash); echo loaded'
	term_await '^loaded'
	completes_in_this_shell '001-fix-the-pager +012-odd +13'
}

@test "zsh does, and shows titles as text" {
	term_open 100 20 env 'PS1=ready> ' zsh --no-rcs
	term_run 'autoload compinit; compinit -uD; source <(dacli completion zsh); echo loaded'
	term_await '^loaded'
	completes_in_this_shell '012-odd +-- '
	assert_contains "$(term_screen)" "$HOSTILE\\x1b[2J"
}

@test "fish does, and shows titles as text" {
	term_open 160 20 fish --no-config --init-command 'set fish_autosuggestion_enabled 0
		function fish_prompt; echo "ready> "; end; dacli completion fish | source'
	completes_in_this_shell '012-odd +\('
	assert_contains "$(term_screen)" "$HOSTILE\\x1b[2J"
}
