/* The host that real programs run on: Linux, through libevent. */
#pragma once

#include "base/disk.h"
#include "base/socket.h"

/* Takes over SIGTERM and SIGINT, so a process has one at a time. SIGPIPE and SIGXFSZ become the
 * errors of the calls that cause them. Programs that are started later inherit none of this. */
struct host *system_host_new(struct error *error);

/* Finishes the jobs. Close everything else that was opened on the host first. Accepts NULL. */
void system_host_free(struct host *host);

/* Waits until something is ready and runs one turn. False once the host has stopped. */
bool system_host_turn(struct host *host);

/* Runs turns until host_stop, and returns the status that it was given. */
int system_host_run(struct host *host);

/* Sets this host's wall clock, and returns how far it is then ahead of the machine's. */
int64_t system_host_set_date(struct host *host, int64_t date_us);

/* Appends the log to a file. It goes to standard output at first, and when `path` is "". */
bool system_host_log_to(struct host *host, const char *path, struct error *error);

/* Takes ownership of anything that epoll can watch, such as a pipe, a Unix socket or a pidfd, and
 * makes it non-blocking. Its addresses are empty. */
struct socket *system_host_adopt(struct host *host, int descriptor);

/* For two TLS sockets: `outgoing`, which is new, shows no certificate unless the peer of `incoming`
 * has shown one. */
void system_host_match_certificate(struct socket *outgoing, struct socket *incoming);
