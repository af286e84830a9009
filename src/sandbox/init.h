/*
 * The first process of every sandbox is dacli itself. It starts the command, adopts its orphans,
 * and does not exit until all of them are dead. So its exit means that nothing is left running.
 *
 * It holds a socket to the supervisor on PROC_EXTRA_FD, and sends one byte once it is up. A byte
 * from the supervisor asks everything to stop; the socket's end, for any reason, kills it all.
 */
#pragma once

#define SANDBOX_INIT_FLAG "--sandbox-init"
/* Init takes this off the name of each variable that has it, for the command. */
#define SANDBOX_ENV_WRAPPER "DACLI_INSIDE_"

/*
 * Takes a Landlock domain, if any, and the command, and exits as that did. With no command it only
 * proves that the sandbox can start.
 */
_Noreturn void sandbox_init(char **arguments);
