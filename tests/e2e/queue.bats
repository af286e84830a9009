load ../support/common
load ../support/workspace

setup() {
	common_setup
	new_workspace
	dacli queue add closing --title "Closing the desk" --step "touch ran" --step "## Lock up"
}

# receipt FOLDER KEY
receipt() {
	echo ".dacli/queues/closing.$1/$(printf %s "$2" | sha256sum | cut -c1-64).json"
}

@test "a queue is walked to its end, and no step is executed" {
	prints "step 1/2: touch ran" dacli queue next closing
	prints "step 2/2: ## Lock up" dacli queue advance closing
	prints "closing  1/2  Closing the desk" dacli queue list
	prints '{"Key":"queue:closing:0:success","Actor":"a-root","Outcome":"success","Reason":"","State":"applied","BeforeCursor":0}' \
		jq -c . "$(receipt transitions queue:closing:0:success)"
	prints 8 wc -l <"$(receipt transitions queue:closing:0:success)"
	prints 'queue transition key="queue:closing:0:success" outcome=success cursor=1' \
		tail -1 .dacli/events/*/*/*/*-run.md
	prints "queue complete" dacli queue advance closing
	exits 3 "is complete" dacli queue advance closing
	[[ ! -e ran ]]
}

@test "a key moves the cursor once, however many send it" {
	prints "0 0 0 0 0 0" race "dacli queue advance closing --key k" < <(seq 6)
	prints '[1,true]' json '[.cursor, .repeated]' queue advance closing --key k
	exits 1 "already records success by a-root" dacli queue advance closing --key k --retry again
}

@test "a retry only records, and a terminal failure halts with a dead letter" {
	prints $'retryable failure: busy\nstep 1/2: touch ran' dacli queue advance closing --retry busy
	exits 2 "give only one" dacli queue advance closing --retry a --fail b
	prints $'terminal failure: no key\nqueue halted' dacli queue advance closing --fail "no key"
	cmp "$(receipt transitions queue:closing:0:terminal)" "$(receipt dead-letter queue:closing:0:terminal)"
	prints true json .repeated queue advance closing --terminal "no key"
	exits 1 "halted: no key" dacli queue next closing
	exits 3 "delete the halted line" dacli queue advance closing
	sed -i /^halted/d .dacli/queues/closing.md
	prints 1 json .cursor queue advance closing
}

@test "an existing receipt is honoured, and a pending one is finished exactly once" {
	mkdir .dacli/queues/closing.transitions
	for case in "applied 0 0" "pending 0 1" "pending 0 1"; do
		read -r state before cursor <<<"$case"
		printf '{"Key":"k","Actor":"a-root","Outcome":"success","Reason":"","State":"%s","BeforeCursor":%d}' \
			"$state" "$before" >"$(receipt transitions k)"
		prints "$cursor" json .cursor queue advance closing --key k
		prints '["applied",0]' jq -c '[.State, .BeforeCursor]' "$(receipt transitions k)"
	done
	echo junk >"$(receipt transitions k)"
	exits 1 "is damaged" dacli queue advance closing --key k
}

@test "only its owner advances a queue" {
	exits 3 "belongs to a-root" as_agent "$(new_agent a-writer rw)" queue advance closing
}

@test "removing a queue takes its receipts, so that its name starts afresh" {
	dacli queue advance closing
	exits 1 "already exists" dacli queue add closing --step a
	put_task 001-close <<<$'# Close\nFollow [[q-closing]].'
	exits 3 "links to [[q-closing]]" dacli queue rm closing
	rm "$(task_file 1)"
	dacli queue rm closing
	exits 4 "there is no queue" dacli queue next closing
	dacli queue add closing --step a
	prints "queue complete" dacli queue advance closing
}

@test "hand-edited steps are read, and a broken queue hides no other" {
	put queues/edited.md "cursor: 1" <<<$'# E\r\n## steps\r\n1) a\r\n   - detail\r\nprose\r\n- b  \r'
	put queues/broken.md "cursor: -1" </dev/null
	prints "step 2/2: b" dacli queue next edited
	exits 1 "edit .dacli/queues/broken.md" dacli queue advance broken
	prints '["closing","edited"]' json 'map(.slug)' queue list
}
