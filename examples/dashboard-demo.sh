#!/usr/bin/env bash
# Makes a small project in FOLDER and sets scripts, not models, to work on its backlog, so that
# the dashboard has something to show. The last three agents stay for ten minutes.
#
#   examples/dashboard-demo.sh FOLDER &
#   cd FOLDER && dacli dashboard
set -euo pipefail
agent=$(realpath "$(dirname "$0")/dashboard-agent.sh")

git init -q -b main "${1:?name a new folder}"
cd "$1"
printf '#!/bin/sh\n! grep -r TODO src && echo "all tests passed"\n' >test.sh
chmod +x test.sh
mkdir src
echo '# Ledger' >src/README
dacli init >/dev/null
git add -A
git commit -qm Start
dacli project add Ledger >/dev/null
for runtime in builder scribe; do
	dacli runtime add $runtime --preset generic-exec --binary "$agent" \
		--usage-format stream-json >/dev/null
done

while IFS='|' read -r title priority size after; do
	edges=()
	for earlier in $after; do
		edges+=(--depends-on "$earlier")
	done
	dacli task add "$title" --priority "$priority" --estimate "$size,$size,$size" --force \
		--verify ./test.sh "${edges[@]}" >/dev/null
done <<'TASKS'
Parse bank statements|must|3|
Store amounts as whole cents|must|2|
Document the file format|should|1|
Detect duplicate transactions|must|3|1
Convert between currencies|should|2|2
Speed up the test script|should|1|
Write the quick start|could|1|3
Match payments to invoices|must|5|4
Import from CSV|should|2|1
Export a monthly report|should|3|2
Describe the import rules|could|1|3
Reconcile accounts|must|5|8 9
Round tax per line|should|2|5
Chart the cash flow|could|3|10
Close the financial year|must|3|12 13
Email the report|could|2|10
Release version 1.0|must|1|11 14 15
TASKS

dacli work --task 3 --task 7 --runtime scribe &
dacli work --task 1 --task 2 --task 4 --task 5 --task 6 --width 2 --runtime builder || true
wait
dacli ask 'Should tax round half up, or half to even?' --about 13
dacli task block 9 --why 'The bank has not sent a sample file yet'
for job in 8:builder 10:builder 11:scribe; do
	dacli work --task "${job%:*}" --runtime "${job#*:}" &
	sleep 3
done
wait
