#include "cli/sketch.h"

#include "base/text.h"
#include "fixture.h"

#define WIDE "日本語の題名 é 🙂 \x1b[2J\n日本語の題名日本語の題名"
#define COMMAND_TEXT "dacli approve core/001"

static struct datum *crowded_picture(void)
{
	struct datum *picture = datum_object(a);
	struct datum *needs = put_array(picture, "needs");
	struct datum *agents = put_array(picture, "agents");

	put_int(picture, "needs_total", 70);
	for (int i = 0; i < 5; i++) {
		struct datum *need = push_object(needs);
		struct datum *agent = push_object(agents);

		put_text(need, "command", COMMAND_TEXT);
		for (const char *const *key = ARGV("kind", "ref", "title", "text"); *key; key++)
			put_text(need, *key, WIDE);
		put_text(agent, "ref", "core/002");
		for (const char *const *key = ARGV("title", "runtime", "tool"); *key; key++)
			put_text(agent, *key, i % 2 ? WIDE : "x");
		put_int(agent, "output_tokens", 123456LL * i);
	}
	return picture;
}

TEST(it_fits_every_window_and_stays_inert)
{
	for (size_t columns = 1; columns <= 130; columns++) {
		for (size_t rows = 1; rows <= 22; rows += 1 + rows / 8) {
			const strv lines = sketch_picture(a, crowded_picture(),
							  &(struct canvas){columns, rows}, "q");
			const char *all = str_join(a, lines.items, "|");

			assert_in_range(lines.len, 1, rows);
			vec_each (line, &lines)
				assert_in_range(text_width(str_of(*line)), 0, columns);
			assert_true(text_is_line(str_of(all)) && text_is_utf8(str_of(all)));
			if (rows >= 6 && columns >= strlen(COMMAND_TEXT)) {
				assert_non_null(strstr(all, COMMAND_TEXT));
				assert_non_null(strstr(all, "core/002"));
			}
			arena_free(a);
		}
	}
}

TEST(it_says_how_much_it_leaves_out)
{
	const strv lines = sketch_picture(a, crowded_picture(), &(struct canvas){80, 9}, NULL);

	assert_string_equal(lines.items[1], "Needs you (1 of 70 shown)");
	assert_string_equal(lines.items[4], "Running (4 of 5 shown)");
}

TEST(a_queued_run_shows_how_long_it_has_waited)
{
	struct datum *picture = datum_object(a);
	struct datum *agent = push_object(put_array(picture, "agents"));

	put_array(picture, "needs");
	put_text(agent, "ref", "core/002");
	put_text(agent, "state", "queued");
	put_text(agent, "phase", "turn 1/3");
	put_int(agent, "queued_ms", 63500);
	assert_string_equal(sketch_picture(a, picture, &(struct canvas){80, 9}, NULL).items[3],
			    "  core/002  queued  1m3s");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_fits_every_window_and_stays_inert),
		cmocka_unit_test(it_says_how_much_it_leaves_out),
		cmocka_unit_test(a_queued_run_shows_how_long_it_has_waited),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
