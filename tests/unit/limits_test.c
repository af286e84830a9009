/* The limits of docs/limits.md that no command reaches quickly. */
#include <fcntl.h>

#include "base/fs.h"
#include "base/path.h"
#include "fixture.h"
#include "flow/backlog.h"
#include "run/remote/exchange.h"
#include "store/index.h"

static int make_folder(void **folder)
{
	struct err e;

	return !fs_make_temporary_dir(a, "limits", (const char **)folder, &e);
}

static int remove_folder(void **folder)
{
	struct err e;

	return !fs_remove_tree(*folder, &e);
}

static void write_file(const char *folder, const char *name, const char *text)
{
	struct err e;

	assert_true(fs_write(path_join(a, folder, name), str_of(text), 0600, &e));
}

TEST(a_workers_pack_is_refused_past_2_gib)
{
	auto_close int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
	struct relay relay = {.mission.order = {.run = "r", .launch.grant = GRANT_RW}};
	struct exchange x = {&relay, .spool = {.fd = sink, .size = (2UL << 30) - 1},
			     .stage = EXCHANGE_RETURNING};
	struct buf one_byte = {a};
	struct err e;

	wire_encode(&one_byte, &(struct wire_message){MESSAGE_PACK, .bytes = str_of("x")});
	x.link.unread = buf_str(&one_byte);
	assert_true(exchange_read(&x, &e));
	x.link.unread = buf_str(&one_byte);
	assert_false(exchange_read(&x, &e));
	assert_text(e.text, "the agent's change is over 2 GiB");
}

TEST(only_64_kib_of_a_blocker_are_kept)
{
	const struct workspace ws = {a};
	const struct slot slot = {&ws, .home = *state, .vault = vault_new(a, *state)};

	write_file(*state, "blocked.txt", str_format(a, "%0*d", 100000, 0));
	assert_int_equal(strlen(station_blocker(&slot)), 64 * 1024);
}

static bool count_and_refuse(void *count, UNUSED const struct task *t,
			     UNUSED const lease_list *live)
{
	++*(int *)count;
	return false;
}

TEST(one_look_passes_over_500_tasks)
{
	const struct actor root = {"a-root", GRANT_RW};
	struct workspace ws = {a, .dry_run = true};
	struct backlog backlog = {&(struct runner){&ws, &root}};
	int passed_over = 0;
	const struct backlog_look look = {a, count_and_refuse, &passed_over};
	struct task t;
	struct err e;
	int lock = -1;

	write_file(*state, ".dacli/config.yml", "format: 0\n");
	write_file(*state, ".dacli/projects/core/project.md", "---\nid: p-core\n---\n# Core\n");
	for (int n = 1; n <= 501; n++)
		write_file(*state, str_format(a, ".dacli/projects/core/tasks/open/%03d-t.md", n),
			   str_format(a, "---\nid: t-%d\n---\n# T\n", n));

	assert_true(workspace_open_at(&ws, *state, &e));
	assert_true(backlog_open(&backlog, &e));
	assert_true(backlog_next(&backlog, &look, &t, &lock, &e));
	assert_null(t.file.name);
	assert_int_equal(passed_over, 500);
	indexes_close(&ws);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_workers_pack_is_refused_past_2_gib),
		cmocka_unit_test(only_64_kib_of_a_blocker_are_kept),
		cmocka_unit_test(one_look_passes_over_500_tasks),
	};

	return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
