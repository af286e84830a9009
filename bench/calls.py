"""The calls that bench/wide and bench/github time: every command, apart from those in ELSEWHERE.

TASK is the last open task of the first project, RUN the shape's own run, and NEWEST_RUN, AGENT,
EVENT, QUESTION, PROPOSAL and ENDORSEMENT the newest of their kind. {n} is new in each pass.
A call marked "# fails" is meant to. One marked "# reviewer" works only in a run, so every pass
sends it through a reviewer's broker.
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
events reconcile --project core --dry-run; reconcile --project core --dry-run;
start --project core --profile wave --show; github codeowners core --owner acme --stdout""")

# Made for real, in this order. Each pass brings the things that it changes.
DAILY = split("""project add Other{n}; project rm other{n} --force;
task add Chore{n} --project core --accept Swept --accept Dusted --claim dir1;
task edit chore{n} --priority must; task estimate chore{n} --estimate 9,9,9;
task depend chore{n} --add TASK; task depend chore{n} --remove TASK; task block chore{n} --why No;
task unblock chore{n}; ask Why{n} --about chore{n}; answer QUESTION Because;
escalate Stuck{n} --about TASK; events dismiss QUESTION --reason Moot;
task decompose chore{n} --dry-run; task claim chore{n};
task takeover chore{n} --force --reason Gone; task check chore{n} --all; task done chore{n};
retro chore{n} --well Yes; task reopen chore{n} --reason No;
slice add --task chore{n} --title Part{n} --accept Done; task aggregate chore{n} --dry-run;
task add Spare{n} --project core --accept Gone; task rm spare{n};
note add finding Found{n} --project core; undo;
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

# The last two read no task: what they cost is the sandboxes and the worker that they start.
SET_UP = split("""init # fails;
new Product{n} --goal 'Show a long file one screen at a time' --stack rust;
project rm product{n} --force; adopt --project core --todos; template add tdd;
start --project core --profile wave --configure; skill import .git/skills/imported{n};
note add finding Lesson{n} --project core --scope workspace; skill promote f-lesson{n};
run --cmd 'echo {n}'; run --cmd 'echo {n}' # again;
shortcut promote echo{n} --effect read --from-event EVENT; stage core # with gates;
stage advance core --key k{n}; runtime doctor --runtime instant; executor check here""")

RESPONSES = split("""shortcut add proposed{n} --command true --effect read # reviewer;
events apply PROPOSAL; accept propose review --verify true # reviewer; kill review;
accept apply review --proposal ENDORSEMENT; task reopen review --reason Again;
task add Stray{n} --project core --verify true;
spawn --task stray{n} --grant rw --claim dir1 # fails; handoff show stray{n};
handoff consume stray{n}; claim expand --task stray{n} --run NEWEST_RUN --add dir0 --reason Needed;
worktree add --task stray{n}; worktree reclaim --task stray{n} --claim dir0 --apply;
worktree remove --task stray{n}; verify stray{n} --panel skeptic --claim Holds; tell wait Go;
run --cmd 'git switch -qc side{n} && touch dir0/side'; commit Side --task stray{n};
run --cmd 'git switch -q main';
work Meddle{n} --project core --verify true --runtime meddler # fails; approve meddle{n}""")

WRITES = {"daily": DAILY, "set-up": SET_UP, "responses": RESPONSES}

# For bench/github, in this order. The first push only stores each issue's number. REPO is the
# linked repository, and PLAN what a dry run of that call gives.
GITHUB = split("""github doctor; github link core; github projection core; github push core # first;
github push core; github push core 1; github pull core; github sync core; github project core;
task acceptance migrate wrap --from-section More --apply PLAN;
task add Whole --project core --accept Done;
slice add --task whole --title Part --accept Done --verify true;
spawn --task part --grant rw --claim dir0; push --task part; pr --task part; pr status --task part;
slice reconcile --task whole; pr land --task part; github release core v1;
escalate Stuck --about whole --github; report Fault --repo REPO; skill fetch acme/skills;
run --cmd 'git push -q origin $(git commit-tree -p main -m Next main:):refs/heads/next';
release train authority --project core --allow-merge;
release train --project core --source next --target main --apply # open;
release train --project core --source next --target main --apply --merge;
run --cmd 'git pull -q origin main'; ship --project core --push --record-branch dacli-record;
run --cmd 'git clone -q $(git remote get-url origin) .git/clone'; init # in the clone""")

ELSEWHERE = split("dashboard; mcp serve")  # see bench/dashboard and bench/mcp
