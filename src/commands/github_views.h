/* How results that several commands share are shown. */
#pragma once

#define RELEASE_VIEW                                                                               \
	"{#draft}draft {/}release {tag} of {repo}{#existed} was there already{/}"                  \
	"{#url}: {url}{/}{^url} would be cut{/}\n"

#define APPEAL_VIEW                                                                                \
	"{#url}{#existed}already {/}filed as {url}\n{/}"                                           \
	"{^url}would file in {repo}: {title}\n\n{body:text}{/}"
