/* Reads the reply to INFO. */
#pragma once

#include "base/socket.h"
#include "harness/driver/server.h"
#include "harness/history/history.h"

struct node_info {
    const struct server *server;
    bool is_known; /* false until a proper reply is read */
    struct history_sample sample;
    struct address upstream; /* of a replica */
    bool is_failing_over;
    /* How many commands from a primary have failed here, which they cannot on equal data. */
    int64_t stream_errors;
};

struct node_info node_info_asked(const struct server *server, size_t node, int64_t time_us);
/* `reply` may be NULL or an error. */
void node_info_read(struct node_info *info, const struct resp_value *reply, int64_t time_us);

/* Finds a field such as "role", or a part of one such as "db0.keys". Letter case does not matter.
 * On failure, `error` suggests the nearest name. */
bool info_find(const struct server *server, struct slice text, const char *name,
               struct slice *value, struct error *error);

struct database_list {
    ARRAY(int) numbers;
};

/* The databases that hold keys. The caller frees the array. */
struct database_list info_list_databases(struct slice text);

/* Whether it is a refusal, or an INFO, that says the node is loading its files. */
bool reply_says_loading(const struct resp_value *reply);
