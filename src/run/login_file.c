#include "run/login_file.h"

#include "base/base64.h"
#include "base/json.h"

/* A time this large counts milliseconds: in seconds it would lie in the year 5138. */
#define MILLISECONDS_FROM 100000000000LL

static json_t *parse(struct str text)
{
	return text.ptr ? json_loadb(text.ptr, text.len, 0, NULL) : NULL;
}

static long long jwt_expiry(struct arena *a, const char *token)
{
	const char *dot = strchr(token, '.');
	json_auto_t *claims = parse(base64_decode(a, dot ? dot + 1 : ""));

	return js_get_int(claims, "exp");
}

static int64_t time_at(const json_t *value, const strv *keys)
{
	auto_arena struct arena scratch = {0};

	vec_each (key, keys)
		value = json_object_get(value, *key);

	long long time = json_is_string(value) ? jwt_expiry(&scratch, json_string_value(value))
					       : json_integer_value(value);
	return time >= MILLISECONDS_FROM ? time / 1000 : time;
}

static bool has_several_providers(const struct login_shape *shape)
{
	return shape->expiry.len && str_equal(shape->expiry.items[0], "*");
}

int64_t login_expiry(const struct login_shape *shape, struct str login)
{
	json_auto_t *root = parse(login);
	int64_t earliest = 0;
	const char *provider;
	json_t *part;

	if (!has_several_providers(shape))
		return time_at(root, &shape->expiry);
	json_object_foreach (root, provider, part) {
		int64_t time =
			time_at(part, &(strv){shape->expiry.items + 1, shape->expiry.len - 1});

		if (time && (!earliest || time < earliest))
			earliest = time;
	}
	return earliest;
}

/* One provider's expiry says nothing of which version has the newer tokens for another. */
static int64_t recency(const struct login_shape *shape, const json_t *login)
{
	return has_several_providers(shape) ? 0 : time_at(login, &shape->expiry);
}

static void blank_refresh_tokens(json_t *part)
{
	const char *key;
	json_t *value;

	json_object_foreach (part, key, value)
		if (strncasecmp(key, "refresh", strlen("refresh")) == 0)
			json_string_set(value, "");
}

struct str login_without_refresh(struct arena *a, struct str login)
{
	json_auto_t *root = parse(login);
	const char *key;
	json_t *part;

	blank_refresh_tokens(root);
	json_object_foreach (root, key, part)
		blank_refresh_tokens(part);
	return str_of(js_dump(a, root));
}

/* The keys that a refresh writes; with none named, all that `agreed` has. */
static json_t *tokens_of(const struct login_shape *shape, json_t *login, const json_t *agreed)
{
	json_t *tokens = json_object();
	const char *key;
	json_t *value;

	json_object_foreach (login, key, value)
		if (shape->keys.len ? strv_has(&shape->keys, key)
				    : json_object_get(agreed, key) != NULL)
			json_object_set(tokens, key, value);
	return tokens;
}

/* Descriptive fields may come and go with a refresh; a token that does has been revoked. */
static bool lost_token(json_t *old, const json_t *new)
{
	const char *key;
	json_t *value;

	json_object_foreach (old, key, value)
		if (strcasestr(key, "token") && json_string_length(value) &&
		    !json_string_length(json_object_get(new, key)))
			return true;
	return false;
}

/* Rules out a half-written file and a logout: every part that held something still does. */
static bool is_refresh_of(json_t *old, const json_t *new)
{
	const char *key;
	json_t *part;

	json_object_foreach (old, key, part) {
		const json_t *now = json_object_get(new, key);

		if ((json_object_size(part) && !json_object_size(now)) ||
		    (json_string_length(part) && !json_string_length(now)) || lost_token(part, now))
			return false;
	}
	return json_object_size(old) && json_object_size(new);
}

enum login_move login_reconcile(struct arena *a, const struct login_shape *shape,
				const struct login_versions *versions, struct str *next)
{
	json_auto_t *agreed_file = parse(versions->agreed);
	json_auto_t *user_file = parse(versions->user);
	json_auto_t *run_file = parse(versions->run);
	json_auto_t *agreed = tokens_of(shape, agreed_file, agreed_file);
	json_auto_t *user = tokens_of(shape, user_file, agreed_file);
	json_auto_t *run = tokens_of(shape, run_file, agreed_file);

	/* The user's CLI is writing it, or has logged out; a run must not undo that. */
	if (!json_object_size(user))
		return LOGIN_STAY;

	bool run_changed = run_file && !json_equal(run, agreed);
	bool run_refreshed = run_changed && is_refresh_of(agreed, run);
	bool user_changed = !json_equal(user, agreed) || (run_changed && versions->just_pulled);
	int64_t run_expiry = recency(shape, run_file);
	int64_t user_expiry = recency(shape, user_file);

	if (run_refreshed && (user_changed ? run_expiry > user_expiry && is_refresh_of(user, run)
					   : run_expiry >= user_expiry)) {
		json_object_update(user_file, run);
		*next = str_of(js_dump(a, user_file));
		return LOGIN_TO_USER;
	}
	*next = versions->user;
	return user_changed ? LOGIN_TO_RUN : LOGIN_STAY;
}
