/* How servers differ, and the directives that each node is started with. */
#pragma once

#include "harness/scenario/scenario.h"

enum server_family {
    SERVER_LAPSE,
    SERVER_REDIS,
    SERVER_VALKEY,
    SERVER_OTHER, /* taken to be like Redis 7.0 */
};

struct server_identity {
    enum server_family family;
    int major;
    int minor;
    int patch;
};

/* Reads what `redis-server --version` and its kin print. */
void server_identify(struct slice version_line, struct server_identity *server);
/* Appends "Redis 7.0.15". */
void server_describe(struct buffer *out, const struct server_identity *server);

bool server_has(const struct server_identity *server, enum feature feature);
bool server_meets_needs(const struct server_identity *server, const struct scenario *scenario,
                        struct error *error);
/* Whether a full sync may be over, by INFO, while the primary still holds back the stream. */
bool server_holds_stream_after_sync(const struct server_identity *server);

struct node_config {
    ARRAY(struct setting) passed;
    ARRAY(struct setting) withheld; /* as this server would refuse them */
};

/* The harness's defaults, then the scenario's, the variant's and the node's own directives. The
 * text is borrowed. */
struct node_config node_config_make(const struct scenario *scenario, size_t variant, size_t node,
                                    const struct server_identity *server);
void node_config_free(struct node_config *config);
