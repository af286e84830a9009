put_task 871-by-hand <<<"# By hand"
dacli worktree add --task 811
echo unsaved >.dacli/worktrees/core-811-fenced/draft.txt
dacli worktree add --task 871
# shellcheck disable=SC2034
OWN_CALL+=(["worktree remove"]="worktree remove --task 811"
	["worktree reclaim"]="worktree reclaim --task 811 --claim src --apply")
