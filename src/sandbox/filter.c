#include "sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <unistd.h>

#if defined(__x86_64__)
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#define ARCH_32 AUDIT_ARCH_I386
#define ADD_KEY_32 286
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#define ARCH_32 AUDIT_ARCH_ARM
#define ADD_KEY_32 309
#else
#define NATIVE_ARCH 0
#define ARCH_32 0
#define ADD_KEY_32 0
#endif

#define ASK SECCOMP_RET_USER_NOTIF
#define FAIL(error) (SECCOMP_RET_ERRNO | (error))
#define IF_ARG(index, wanted) .argument = (index), .mask = UINT32_MAX, .value = (wanted)
#define IF_FLAGS(index, wanted) .argument = (index), .mask = O_ACCMODE | O_TRUNC, .value = (wanted)

enum {
	X32_CALLS = 0x40000000
};

/* The first rule that matches decides. */
static const struct call_rule {
	uint32_t call, action;
	int until_abi; /* from which Landlock does this itself; 0 for never */
	uint32_t argument, mask, value;
} RULES[] = {
	/* Modes, owners, times and attributes of files. */
	{SYS_fchmod, ASK},
	{SYS_fchmodat, ASK},
	{CALL_FCHMODAT2, ASK},
	{SYS_fchown, ASK},
	{SYS_fchownat, ASK},
	{SYS_utimensat, ASK},
#ifdef SYS_chmod
	{SYS_chmod, ASK},
	{SYS_chown, ASK},
	{SYS_lchown, ASK},
	{SYS_utime, FAIL(ENOSYS)},
	{SYS_utimes, FAIL(ENOSYS)},
	{SYS_futimesat, FAIL(ENOSYS)},
#endif
	{SYS_setxattr, FAIL(ENOTSUP)},
	{SYS_lsetxattr, FAIL(ENOTSUP)},
	{SYS_fsetxattr, FAIL(ENOTSUP)},
	{CALL_SETXATTRAT, FAIL(ENOTSUP)},
	{SYS_removexattr, FAIL(ENOTSUP)},
	{SYS_lremovexattr, FAIL(ENOTSUP)},
	{SYS_fremovexattr, FAIL(ENOTSUP)},
	{CALL_REMOVEXATTRAT, FAIL(ENOTSUP)},
	{CALL_FILE_SETATTR, FAIL(ENOTSUP)},
	{SYS_ioctl, FAIL(ENOTSUP), IF_ARG(1, FS_IOC_SETFLAGS)},
	{SYS_ioctl, FAIL(ENOTSUP), IF_ARG(1, FS_IOC_FSSETXATTR)},

	{SYS_ioctl, ASK, IF_ARG(1, TIOCGPTPEER)},
	{SYS_ioctl, FAIL(EPERM), IF_ARG(1, TIOCSTI)},
	{SYS_connect, ASK, ABI_SOCKET_PATHS},
	/* A limit on its time or descriptors would end init. */
	{SYS_prlimit64, SECCOMP_RET_ALLOW, IF_ARG(0, 0)},
	{SYS_prlimit64, ASK},
	/* The monitor could not read the arguments of a process that is not dumpable. */
	{SYS_prctl, FAIL(0), IF_ARG(0, PR_SET_DUMPABLE)},
	/* Its operations pass no filter. */
	{SYS_io_uring_setup, FAIL(ENOSYS)},
	{SYS_add_key, FAIL(ENOSYS)},
	{SYS_request_key, FAIL(ENOSYS)},
	{SYS_keyctl, FAIL(ENOSYS)},

	{SYS_kill, ASK, ABI_SCOPES},
	{SYS_tkill, ASK, ABI_SCOPES},
	{SYS_tgkill, ASK, ABI_SCOPES},
	{SYS_rt_sigqueueinfo, ASK, ABI_SCOPES},
	{SYS_rt_tgsigqueueinfo, ASK, ABI_SCOPES},
	{SYS_pidfd_send_signal, FAIL(ENOSYS), ABI_SCOPES},
	/* A descriptor's owner is sent a signal of the caller's choice. */
	{SYS_fcntl, ASK, ABI_SCOPES, IF_ARG(1, F_SETOWN)},
	{SYS_fcntl, FAIL(EPERM), ABI_SCOPES, IF_ARG(1, F_SETOWN_EX)},
	{SYS_ioctl, FAIL(EPERM), ABI_SCOPES, IF_ARG(1, FIOSETOWN)},
	{SYS_ioctl, FAIL(EPERM), ABI_SCOPES, IF_ARG(1, SIOCSPGRP)},

	/* O_TRUNC empties even a file that is not opened for writing. */
	{SYS_truncate, ASK, ABI_TRUNCATE},
	{SYS_openat2, FAIL(ENOSYS), ABI_TRUNCATE},
	{SYS_openat, FAIL(EACCES), ABI_TRUNCATE, IF_FLAGS(2, O_RDONLY | O_TRUNC)},
	{SYS_openat, FAIL(EACCES), ABI_TRUNCATE, IF_FLAGS(2, O_ACCMODE | O_TRUNC)},
#ifdef SYS_open
	{SYS_open, FAIL(EACCES), ABI_TRUNCATE, IF_FLAGS(1, O_RDONLY | O_TRUNC)},
	{SYS_open, FAIL(EACCES), ABI_TRUNCATE, IF_FLAGS(1, O_ACCMODE | O_TRUNC)},
#endif
};

struct program {
	struct arena *arena;
	VEC(struct sock_filter) code;
};

static void emit(struct program *p, uint16_t operation, uint32_t operand)
{
	vec_push(p->arena, &p->code, {operation, .k = operand});
}

static void load(struct program *p, size_t offset)
{
	emit(p, BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset);
}

static void skip_unless(struct program *p, uint16_t test, uint32_t operand, uint8_t count)
{
	vec_push(p->arena, &p->code, {BPF_JMP | test | BPF_K, 0, count, operand});
}

static void add_rule(struct program *p, const struct call_rule *rule)
{
	load(p, offsetof(struct seccomp_data, nr));
	skip_unless(p, BPF_JEQ, rule->call, rule->mask ? 4 : 1);
	if (rule->mask) {
		/* The low half, which is all that the kernel reads of these arguments. */
		load(p, offsetof(struct seccomp_data, args) + rule->argument * sizeof(uint64_t));
		emit(p, BPF_ALU | BPF_AND | BPF_K, rule->mask);
		skip_unless(p, BPF_JEQ, rule->value, 1);
	}
	emit(p, BPF_RET | BPF_K, rule->action);
}

/* A 32-bit call has other numbers, and would pass every rule. */
static void refuse_foreign_calls(struct program *p)
{
	load(p, offsetof(struct seccomp_data, arch));
	vec_push(p->arena, &p->code, {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, NATIVE_ARCH});
	emit(p, BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
	load(p, offsetof(struct seccomp_data, nr));
	skip_unless(p, BPF_JGE, X32_CALLS, 1);
	emit(p, BPF_RET | BPF_K, FAIL(ENOSYS));
}

bool filter_install(const struct domain *domain, int *listener, struct err *e)
{
	struct program p = {domain->plan.arena};

	if (!NATIVE_ARCH)
		return err_set(e, ERR_FAILED, "dacli uses Landlock only on x86-64 and arm64");
	refuse_foreign_calls(&p);
	for (size_t i = 0; i < COUNT_OF(RULES); i++)
		if (!RULES[i].until_abi || domain->abi < RULES[i].until_abi)
			add_rule(&p, &RULES[i]);
	emit(&p, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

	const struct sock_fprog program = {(unsigned short)p.code.len, p.code.items};
	*listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
				 SECCOMP_FILTER_FLAG_NEW_LISTENER |
					 SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
				 &program);
	return *listener >= 0 || err_errno(e, "cannot install a seccomp filter");
}

/* request_key and keyctl have the two numbers after that of add_key. */
static void refuse_key_calls(struct program *p, uint32_t arch, uint32_t add_key)
{
	load(p, offsetof(struct seccomp_data, arch));
	skip_unless(p, BPF_JEQ, arch, 5);
	load(p, offsetof(struct seccomp_data, nr));
	emit(p, BPF_ALU | BPF_AND | BPF_K, ~(uint32_t)X32_CALLS);
	skip_unless(p, BPF_JGE, add_key, 2);
	vec_push(p->arena, &p->code, {BPF_JMP | BPF_JGT | BPF_K, 1, 0, add_key + 2});
	emit(p, BPF_RET | BPF_K, FAIL(ENOSYS));
}

/* Leaving the keyring instead would lock the run out of an encrypted or AFS checkout. */
void filter_hide_keyrings(void)
{
	auto_arena struct arena scratch = {0};
	struct program p = {&scratch};

	refuse_key_calls(&p, NATIVE_ARCH, SYS_add_key);
	refuse_key_calls(&p, ARCH_32, ADD_KEY_32);
	emit(&p, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
	syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
		&(struct sock_fprog){(unsigned short)p.code.len, p.code.items});
}
