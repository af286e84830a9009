"""The calls that bench/wide times: every command, apart from those in ELSEWHERE.

TASK is the last open task of the first project, RUN the shape's own run, and NEWEST_RUN, AGENT and
QUESTION the newest of their kind. {n} is new in each pass.
"""


def split(calls: str) -> list[str]:
    return [" ".join(call.split()) for call in calls.split(";")]


READS = split("""agent show a-root; agent tree; agents; blame dir0/file0.txt; burndown; calibrate;
catchup --since 30m; completion bash; config; context TASK; contrib; critical-path --project core;
doctor; estimate TASK; events pending; events tail; executor list; glossary --project core; history;
lint; lint TASK; logs RUN --tail 20; loop status --project core; metrics; next --project core;
overview; preflight --runtime instant --grant rw; project list; project show core; prompt list;
prompt show git_workflow; proposals; queue list; replay RUN; risk list --project core; role list;
role show builder; runs list; runs show RUN; runtime list; sandbox path /usr; search bacode;
skill list; stage core; standup; status; taint external:; task list; task show TASK;
task status TASK; team; team assign TASK; team route dir0/file0.txt; template list;
template show tdd; threads; velocity; version; watch; wbs --project core; whoami; worktree list;
branches prune --project core --dry-run; cleanup --project core --dry-run;
events reconcile --project core --dry-run; reconcile --project core --dry-run""")

# Made for real, in this order. Each pass brings the things that it changes.
WRITES = split("""project add Other{n}; project rm other{n} --force;
task add Chore{n} --project core --accept Swept --accept Dusted --claim dir1;
task edit chore{n} --priority must; task estimate chore{n} --estimate 9,9,9;
task depend chore{n} --add TASK; task depend chore{n} --remove TASK; task block chore{n} --why No;
task unblock chore{n}; ask Why{n} --about chore{n}; answer QUESTION Because;
escalate Stuck{n} --about TASK; events dismiss QUESTION --reason Moot;
task decompose chore{n} --dry-run; task claim chore{n};
task takeover chore{n} --force --reason Gone; task check chore{n} --all; task done chore{n};
retro chore{n} --well Yes; task reopen chore{n} --reason No;
slice add --task chore{n} --title Part{n} --accept Done; task aggregate chore{n} --dry-run;
task add Spare{n} --project core; task rm spare{n}; note add finding Found{n} --project core; undo;
risk add Risky{n} --project core --impact high --likelihood low; taint clear chore{n} --reason Read;
agent spawn --grant ro; agent retire AGENT; role add role{n}; role bump role{n}; role rm role{n};
runtime add runtime{n} --binary /bin/true; runtime rm runtime{n};
executor add executor{n} --arg env; executor show executor{n}; executor rm executor{n};
shortcut add cut{n} --command true --effect read; run cut{n}; shortcut rm cut{n};
queue add queue{n} --step One; queue next queue{n}; queue advance queue{n}; queue rm queue{n};
skill add skill{n} --desc Never; skill show skill{n}; skill bump skill{n};
skill compile --runtime instant; catalog; sync; sandbox try true;
task add Job{n} --project core --verify true; worktree add --task job{n};
worktree remove --task job{n}; worktree prune; spawn --task job{n} --grant rw --claim dir0;
wait NEWEST_RUN; merge --task job{n}; accept job{n}; task add Fix{n} --project core --verify true;
supervise --task fix{n} --grant rw --claim dir0; integrate --tasks fix{n};
work Mend{n} --project core --verify true; ship --project core --dry-run;
work --project core --dry-run; loop --project core --dry-run; runs prune --keep 50 --dry-run""")

ELSEWHERE = {
    "reach GitHub: see bench/github": split("""github codeowners; github doctor; github link;
        github project; github projection; github pull; github push; github release; github sync;
        pr; pr land; pr status; push; release train; release train authority; report; skill fetch;
        slice reconcile; task acceptance migrate"""),
    "serve: see bench/dashboard and bench/mcp": split("dashboard; mcp serve"),
    "come before there is a backlog": split("adopt; init; new; start; template add; skill import"),
    "start another program, and read no task": split("executor check; runtime doctor"),
    "answer one agent or one event": split("""accept apply; accept propose; approve; claim expand;
        commit; events apply; handoff consume; handoff show; kill; shortcut promote; skill promote;
        stage advance; tell; verify; worktree reclaim"""),
}
