/* One real server process with a blocking client, for tests that scenarios cannot express. */
#pragma once

#include <sys/types.h>

#include "proto/value.h"
#include "tests/support/shell.h"

struct process {
    pid_t id;
    int port;
    int reservation;
    int connection;
    struct buffer input;
};

/* In the folder `dir`, which is made if need be. It waits until the server has loaded. A process
 * that was stopped keeps its port when it is started again. */
void process_start(struct process *process, const char *program, const char *dir,
                   const char *flags);
void process_stop(struct process *process, int signal_number);

void process_tell(struct process *process, const char *command);
/* False if the connection ended. The reply lasts until the next call, and the caller frees it. */
bool process_hear(struct process *process, struct resp_value *reply);
const char *process_ask(struct process *process, const char *command);
void process_await_info(struct process *process, const char *field, const char *value);
