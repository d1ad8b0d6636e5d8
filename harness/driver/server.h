/* One server program: its driver, its version, and what follows from those. */
#pragma once

#include "harness/driver/driver.h"

struct server {
    const struct driver *driver;
    int version;
    char title[64];      /* "Redis 7.0.15" */
    const char *program; /* NULL for one that the harness does not start as a process */
};

/* lapse-server, as the simulator runs it. */
extern const struct server simulated_server;

/* From what the program prints for `--version`, or from its INFO. */
struct server server_identify(struct slice text);
/* "7.0.15", and whatever follows. */
int server_parse_version(struct slice text);

bool server_lacks(const struct server *server, enum lack_kind kind, const char *name);
bool server_lacks_command(const struct server *server, struct command_line command);
bool server_has(const struct server *server, enum feature feature);

/* Before Redis 7.0, the bus cannot be given a port of its own. */
bool server_can_join_cluster(const struct server *server);
/* Whether its log says that it keeps time by the processor's counter, and so without any call. */
bool server_reads_processor_clock(const char *log);
/* Cuts off the dumps that follow the cause in the report of a crash, unless the server has started
 * again since. */
struct slice server_log_until_crash(struct slice log);
