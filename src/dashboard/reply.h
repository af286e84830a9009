/* Responses, each with the headers that keep the page to itself. */
#pragma once

#include <microhttpd.h>

#include "base/err.h"

/* If `json` is NULL, the error as {"error": text}, with the status that suits its kind. */
enum MHD_Result reply_json(struct MHD_Connection *connection, const char *json,
			   const struct err *e);
/* One of the files under web/, which are embedded at build time. */
enum MHD_Result reply_asset(struct MHD_Connection *connection, const char *path);
enum MHD_Result reply_refusal(struct MHD_Connection *connection, unsigned status, const char *text);
enum MHD_Result reply_redirect(struct MHD_Connection *connection, const char *path);
