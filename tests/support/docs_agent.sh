#!/bin/sh
# The agent of the docs' examples. It votes, reviews or writes, as its brief asks.
cat >~/brief
if grep -q '^## A claim to test' ~/brief; then
	dacli note add finding "verdict: confirmed"
elif grep -q ^DACLI_REVIEW_RESULT ~/brief; then
	grep ^DACLI_REVIEW_RESULT ~/brief | sed 's/VERDICT/approve/; s/SUMMARY/Read it/'
else
	grep -q '^## Task: .*page number' ~/brief && file=pager || file=$DACLI_RUN
	echo 'int more;' >>"src/$file.c"
	dacli task "done"
fi
