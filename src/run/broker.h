/*
 * The only way from a run into the workspace. Inside the run, dacli sends its arguments over a
 * socket; outside, they are carried out as the run's identity, whatever the sender claims to be.
 * The broker executes nothing for a run: it sends the command back, and is told how it ended.
 */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "run/caller_shell.h"
#include "store/agent.h"

struct broker_request {
	const char *root; /* of the workspace */
	const struct actor *actor;
	const char *const *args; /* without the program's name */
	FILE *out, *err;
	FILE *reply; /* a third stream, if the client asked for one */
	struct caller_shell *shell;
	const char *run;
	const struct login *login;
	int lifeline;	   /* a pipe that is closed when the run ends, or its supervisor dies */
	int call_lifeline; /* with `reply`: one that is closed when the client hangs up */
};

/* Returns the exit code. The front end supplies it, since commands lie above this layer. */
typedef int broker_handler(const struct broker_request *request);

struct broker {
	pid_t pid; /* 0 unless it is running */
	int listener, lifeline;
};

/* The run that a broker serves. */
struct broker_site {
	const struct workspace *ws;
	const struct actor *actor;
	const char *run, *checkout;
	broker_handler *handler;
	const struct login *login;
};

/* The socket in a run's gate: the folder that also holds the `dacli` on its PATH. */
const char *broker_socket_in(struct arena *a, const char *gate);

/* Serves from a process of its own, so that no request can delay the run's deadline. */
bool broker_start(const struct broker_site *site, const char *socket_path, struct broker *broker,
		  struct err *e);
/* Tells the runs that it spawned to stop, and waits for the requests that are under way. */
void broker_stop(struct broker *broker);

/* The socket of the run that this process is in, or NULL outside any. */
const char *broker_find(struct arena *a);
/*
 * Sends one command, copies its output to this process's own, and executes what it is told to.
 * With `reply`, the command gets that third stream, and is interrupted if this process ends first.
 */
bool broker_call(struct arena *a, const char *socket_path, const char *const *args, FILE *reply,
		 int *code, struct err *e);
