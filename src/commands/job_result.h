/* What the commands that drive the engine share. `at` is their struct job_options. */
#pragma once

#include "commands/launch_options.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `at` is a member's name
#define OPT_REVIEW(args, at)                                                                       \
	OPT_LINE(args, at.review, "review", "who",                                                 \
		 "A runtime or role that must approve it; auto for another vendor, none to waive")

#define OPT_MERGES(args, at)                                                                       \
	OPT_FLAG(args, at.merges, "merge-when-green",                                              \
		 "Merge each pull request once its checks pass")

#define OPT_BY_PR(args, at)                                                                        \
	OPT_FLAG(args, at.by_pr, "pr", "Land by pull request, whatever the project's policy")
// NOLINTEND(bugprone-macro-parentheses)

#define PLAN_VIEW                                                                                  \
	"{#plan}" LAUNCH_VIEW "{#checks}  check:\t{.}\n{/}{^checks}  check:\tnone\n{/}"            \
	"{#claims}  claim:\t{.}\n{/}{#review}  review:\t{review}\n{/}"                             \
	"{#attempts}  attempts:\t{attempts}\n{/}"                                                  \
	"  lands:\t{#lands}yes{#pull_request_in}, by pull request in "                             \
	"{pull_request_in}{/}{/}{^lands}no{/}\n{/}"

#define JOBS_VIEW                                                                                  \
	"{#tasks}{task}: {outcome}{#landed} on {trunk} as {commit:short}{/}{#reason}: "            \
	"{reason}{/}\n"                                                                            \
	"{_check_output:quote}" PLAN_VIEW                                                          \
	"{#branch}  work:\tbranch {branch} (git diff {trunk}...{branch})\n{/}"                     \
	"{#attempts}  attempt {number}:\t{outcome}{#runtime} ({runtime}){/}{#reason}: {reason}{/}" \
	"{#saved}; saved at {saved}{/}\n{/}"                                                       \
	"{#_removed_tests}  tests deleted or moved:\t{_removed_tests}\n{/}"                        \
	"{#pr}  pull request:\t{pr}\n{/}"                                                          \
	"{#saved}  set aside:\t{saved}\n{/}"                                                       \
	"{#next}{#last_run}  log:\tdacli runs show {last_run}\n{/}  next:\t{next}\n{/}"            \
	"{#alternative}  or:\t{alternative}\n{/}{/}"

#define SUMMARY_VIEW                                                                               \
	"{#summary}{#_elapsed}{landed} of {taken} landed in {_elapsed}{#need_you}; {need_you} "    \
	"left for you{/}{#output_tokens}; {output_tokens} output tokens"                           \
	"{#output_tokens_estimated}, estimated{/}{/}{#cost_usd}; ${cost_usd:.2}{/}\n{/}{/}"
