/* The directives that a node or a Sentinel is started with. */
#pragma once

#include "harness/driver/server.h"

struct node_config {
    ARRAY(struct setting) passed;
    ARRAY(struct setting) unknown; /* to this server */
    ARRAY(struct setting) owned;   /* by the harness, though a config file has them */
};

/* From the config files, and then the scenario, the variant and the node. The text is borrowed. */
struct node_config node_config_make(const struct scenario *scenario, size_t variant, size_t node,
                                    const struct server *server);
void node_config_free(struct node_config *config);

static inline struct settings node_config_settings(const struct node_config *config)
{
    return (struct settings){config->passed.items, config->passed.count};
}
