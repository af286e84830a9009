#include "run/ledger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fs.h"
#include "run/record.h"

#define ACCOUNT_FILE "budget.txt"
#define BELL_FILE ".budget-spent"

enum {
	ACCOUNT_MAX_BYTES = 64
};

static long long number_after(const char *text, const char *key)
{
	const char *found = strstr(text, key);

	return found ? strtoll(found + strlen(key), NULL, 10) : 0;
}

/* Leaves the file locked as asked. */
static struct balance read_balance(const char *run, int file, int lock)
{
	char text[ACCOUNT_MAX_BYTES] = "";

	if (TEMP_FAILURE_RETRY(flock(file, lock)) < 0 || pread(file, text, sizeof(text) - 1, 0) < 0)
		return (struct balance){run};
	return (struct balance){run, number_after(text, "limit:"), number_after(text, "spent:")};
}

/* In place, since others hold the file open. The text never gets shorter. */
static bool write_balance(int file, struct balance balance)
{
	char text[ACCOUNT_MAX_BYTES];
	int len = snprintf(text, sizeof(text), "limit: %lld\nspent: %lld\n", balance.limit,
			   balance.spent);

	return pwrite(file, text, (size_t)len, 0) == len;
}

static bool create_account(const struct workspace *ws, struct balance balance, struct err *e)
{
	const char *path = record_path(ws, balance.run, ACCOUNT_FILE);
	auto_close int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	return (file >= 0 && mkfifo(record_path(ws, balance.run, BELL_FILE), 0666) == 0 &&
		write_balance(file, balance)) ||
	       err_errno(e, "cannot create %s", path);
}

/* A run with no budget has no account to join. */
static bool join(const struct workspace *ws, const char *run, struct ledger *ledger, struct err *e)
{
	const char *path = record_path(ws, run, ACCOUNT_FILE);
	struct account account = {run, open(path, O_RDWR | O_CLOEXEC)};
	struct epoll_event ring = {EPOLLIN | EPOLLONESHOT, {.u64 = ledger->accounts.len}};

	if (account.file < 0)
		return errno == ENOENT || err_errno(e, "cannot open %s", path);
	account.bell = open(record_path(ws, run, BELL_FILE), O_RDWR | O_NONBLOCK | O_CLOEXEC);
	vec_push(ws->arena, &ledger->accounts, account);
	if (account.bell >= 0 && ledger->watch < 0)
		ledger->watch = epoll_create1(EPOLL_CLOEXEC);
	return (account.bell >= 0 && ledger->watch >= 0 &&
		epoll_ctl(ledger->watch, EPOLL_CTL_ADD, account.bell, &ring) == 0) ||
	       err_errno(e, "cannot watch the budget of run %s", run);
}

bool ledger_open(const struct workspace *ws, const struct lease *lease, long long spent,
		 struct ledger *ledger, struct err *e)
{
	*ledger = (struct ledger){.watch = -1};
	if (lease->budget &&
	    (!create_account(ws, (struct balance){lease->run, lease->budget, spent}, e) ||
	     !join(ws, lease->run, ledger, e)))
		return false;
	vec_each (run, &lease->ancestors)
		if (!join(ws, *run, ledger, e))
			return false;
	/* A FIFO forgets its byte when its last holder closes it. */
	ledger_charge(ledger, 0);
	return true;
}

void ledger_charge(const struct ledger *ledger, long long tokens)
{
	vec_each (account, &ledger->accounts) {
		struct balance balance = read_balance(account->run, account->file, LOCK_EX);

		balance.spent += tokens;
		/* An account that cannot be kept counts as empty: no spending goes unrecorded. */
		if (!write_balance(account->file, balance) || balance.spent >= balance.limit)
			fd_write_all(account->bell, str_of("!"));
		flock(account->file, LOCK_UN);
	}
}

struct balance ledger_take_empty(const struct ledger *ledger)
{
	struct epoll_event ring;

	if (epoll_wait(ledger->watch, &ring, 1, 0) != 1)
		return (struct balance){0};

	const struct account *account = &ledger->accounts.items[ring.data.u64];
	struct balance balance = read_balance(account->run, account->file, LOCK_SH);
	flock(account->file, LOCK_UN);
	return balance;
}

void ledger_close(struct ledger *ledger)
{
	vec_each (account, &ledger->accounts) {
		fd_close(&account->file);
		fd_close(&account->bell);
	}
	fd_close(&ledger->watch);
}

struct balance ledger_balance(const struct workspace *ws, const char *run)
{
	auto_close int file = open(record_path(ws, run, ACCOUNT_FILE), O_RDONLY | O_CLOEXEC);

	return file < 0 ? (struct balance){0} : read_balance(run, file, LOCK_SH);
}

struct balance ledger_tightest(const struct workspace *ws, const strv *runs)
{
	struct balance tightest = {0};

	vec_each (run, runs) {
		struct balance balance = ledger_balance(ws, *run);

		if (balance.limit && (!tightest.limit || balance.limit - balance.spent <
								 tightest.limit - tightest.spent))
			tightest = balance;
	}
	return tightest;
}
