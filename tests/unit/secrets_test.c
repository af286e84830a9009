/* Which values are secrets, and that none gets through, however a stream is split or escaped. */
#include <sys/param.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/json.h"
#include "base/redactor.h"
#include "run/credentials.h"
#include "run/transcript.h"

#include "fixture.h"

#define TOKEN TOKEN_PREFIX "0123456789abcdef0123456789abcdef0123"
#define KEY "1//0gMade\"Up&Key+With/Every=Sign"
#define PASSWORD "hunter2x"

static uint64_t seed = 20240229;

static size_t below(size_t limit)
{
	seed = seed * 6364136223846793005U + 1442695040888963407U;
	return (seed >> 33) % limit;
}

static struct secrets known(void)
{
	struct secrets s = {a};

	secrets_add(&s, str_of(KEY "\n" PASSWORD));
	return s;
}

static void collect(void *out, struct str bytes)
{
	buf_add(out, bytes);
}

static void check_random_stream(const struct secrets *s, size_t parts, size_t filler, size_t step)
{
	static const char *const HIDDEN[] = {
		(TOKEN),
		KEY,
		PASSWORD,
		"1\\/\\/0gMade\\\"Up\\u0026Key+With\\/Every=Sign",
		"1//0gMade\\\\\\\"Up&Key+With/Every=Sign",
		"Up&Key+With/Every",
	};
	static const char *const HARMLESS[] = {"hunter2 ", TOKEN_PREFIX "01 ", "1//0gMade ", "\\n"};
	auto_arena struct arena scratch = {0};
	struct buf input = {&scratch};
	struct buf expected = {&scratch};
	struct buf got = {&scratch};
	struct redactor r = {{&scratch}, s, collect, &got};

	while (parts--) {
		size_t from = input.len;

		buf_puts(&input, HARMLESS[below(COUNT_OF(HARMLESS))]);
		for (size_t n = 1 + below(filler); n--;)
			buf_putc(&input, "x \0\xff\n"[below(filler > 100 ? 4 : 5)]);
		buf_add(&expected, str_slice(buf_str(&input), from, input.len));
		buf_puts(&input, HIDDEN[below(COUNT_OF(HIDDEN))]);
		buf_puts(&expected, REDACTED);
	}
	for (size_t at = 0, next; at < input.len; at = next) {
		next = at + 1 + below(step);
		redactor_add(&r, str_slice(buf_str(&input), at, MIN(next, input.len)));
		assert_in_range(r.held.len, 0, 256 * 1024);
	}
	redactor_end(&r);
	assert_int_equal(got.len, expected.len);
	assert_memory_equal(got.ptr, expected.ptr, got.len);
}

TEST(no_split_lets_a_secret_through_or_changes_anything_else)
{
	struct secrets s = known();

	for (int round = 0; round < 1000; round++)
		check_random_stream(&s, 8, 10, 1 + below(60));
	for (int round = 0; round < 5; round++)
		check_random_stream(&s, 12000, 101, 70000); /* one line, too long to hold */
}

TEST(a_piece_is_no_whole_secret)
{
	struct secrets s = known();
	struct str found;

	assert_false(secrets_find(&s, MATCH_WHOLE, str_of("1//0gMade\"Up&Key+With/Every"), &found));
	assert_true(secrets_find(&s, MATCH_WHOLE, str_of("x" KEY), &found));
}

/* Streams a reply in random fragments, with stderr in between, and joins what the log has of it. */
static const char *logged_reply(const char *event_format, const char *key, struct str reply)
{
	char path[] = "/tmp/dacli-transcript-XXXXXX";
	auto_close int fd = mkstemp(path);
	struct secrets s = known();
	struct buf events = {a};
	struct buf joined = {a};
	struct transcript t;
	struct str log;
	struct err e;

	for (size_t at = 0, len; at < reply.len; at += len) {
		len = 1 + below(7);

		json_auto_t *fragment = json_stringn(reply.ptr + at, MIN(len, reply.len - at));
		char *quoted = json_dumps(fragment, JSON_ENCODE_ANY);
		buf_printf(&events, "{%s,\"%s\":%s}\n", event_format, key, quoted);
		free(quoted);
	}
	assert_true(transcript_open(a, path, NULL, &s, &t, &e));
	for (size_t at = 0, next; at < events.len; at = next) {
		next = at + 1 + below(200);
		transcript_add(&t, PROC_STDOUT,
			       str_slice(buf_str(&events), at, MIN(next, events.len)));
		transcript_add(&t, PROC_STDERR, str_of("{}\n"));
	}
	assert_int_equal(t.log.written, lseek(fd, 0, SEEK_END));
	assert_int_equal(t.partial[PROC_STDOUT].len + t.redactors[PROC_STDOUT].held.len, 0);
	transcript_close(&t);
	assert_true(fs_read(a, path, SIZE_MAX / 2, &log, &e));
	unlink(path);
	for (struct str line; str_next(&log, '\n', &line);) {
		json_auto_t *event = js_parse_object(line);

		assert_non_null(event);
		buf_puts(&joined, str_or(js_get(event, key), ""));
	}
	return buf_text(&joined);
}

TEST(a_secret_spread_over_deltas_is_masked_and_no_event_waits)
{
	static const char *const SHAPES[][2] = {
		{"\"type\":\"text_delta\"", "text"},
		{"\"type\":\"input_json_delta\"", "partial_json"},
		{"\"type\":\"assistant.message_delta\"", "deltaContent"},
		{"\"delta\":true", "content"},
	};

	for (size_t round = 0; round < 40; round++) {
		const char *const *shape = SHAPES[round % COUNT_OF(SHAPES)];
		const char *got = logged_reply(
			shape[0], shape[1], str_of("It is " TOKEN " or " KEY " or " PASSWORD "."));
		strv rest = strv_split(a, got, FRAGMENT_MASK);

		assert_items(rest, "It is|or|or|.");
	}
}

static const char *secrets_of(const char *file)
{
	struct secrets s = {a};

	credentials_in_file(&s, str_of(file));
	return s.values.len ? str_join(a, s.values.items, "|") : "";
}

TEST(names_tell_secrets_from_settings)
{
	assert_text(
		secrets_of("{\"tokens\":{\"id_token\":\"made-up-id-1\",\"account_id\":\"account-"
			   "12345\"},"
			   "\"last_refresh\":\"2020-01-01T00:00:00Z\",\"token_type\":\"Bearer\","
			   "\"email\":\"someone1@example.com\",\"model\":\"claude-opus-4-1\"}"),
		"made-up-id-1");
	assert_text(secrets_of("{\"authTokens\":{\"https://example.com:me\":\"gho_madeup1\"}}"),
		    "gho_madeup1");
	assert_text(secrets_of("{\"agent_identity\":\"made.up.jwt1\"}"), "made.up.jwt1");
	assert_text(
		secrets_of(
			"{\"a\":{\"apiKey\":\"{env:MY_KEY_1}\"},\"b\":{\"apiKey\":\"not-needed\"},"
			"\"env\":{\"X_CUSTOM_HEADERS\":\"Accept: text/x-json1\\nX-Api-Key: "
			"header-key-1\"}}"),
		"header-key-1");
	assert_text(secrets_of("model = \"gpt-5-codex\"\n[p]\nenv_key = \"OPENAI_API_KEY\"\n"
			       "http_headers = { \"Authorization\" = \"Bearer toml-key-1\" }\n"
			       "export GEMINI_API_KEY=env-key-1 # mine\n"),
		    "toml-key-1|env-key-1");
}

TEST(a_proxy_password_is_a_secret_and_its_host_is_not)
{
	struct secrets s = {a};
	strv env = {0};

	strv_extend(a, &env,
		    ARGV("HTTPS_PROXY=http://me:p%40ssw0rd-1@proxy.test:3128",
			 "http_proxy=someone:pw@proxy.test", "NO_PROXY=localhost:8080",
			 "USER=someone12345"));
	credentials_in_env(&s, &env);
	assert_items(s.values, "p%40ssw0rd-1|p@ssw0rd-1|someone:pw@");
	credentials_in_file(&s, str_of("{\"proxyUrl\": \"me:made-up-pass-4@proxy.test:3128\"}"));
	assert_items(s.values, "p%40ssw0rd-1|p@ssw0rd-1|someone:pw@|made-up-pass-4");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(no_split_lets_a_secret_through_or_changes_anything_else),
		cmocka_unit_test(a_piece_is_no_whole_secret),
		cmocka_unit_test(a_secret_spread_over_deltas_is_masked_and_no_event_waits),
		cmocka_unit_test(names_tell_secrets_from_settings),
		cmocka_unit_test(a_proxy_password_is_a_secret_and_its_host_is_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
