/* Asks the running nodes which of the model's commands they have. */
#pragma once

#include "harness/cluster/stage.h"
#include "harness/model/commands.h"

/* `on_done` is called from a later turn. A node that does not say is taken to have them all. */
struct availability *availability_ask(struct stage *stage, void (*on_done)(void *context),
                                      void *context);
/* Accepts NULL. */
void availability_free(struct availability *availability);

/* Every node counts: a replica must apply the command, and may be promoted. */
bool availability_has(const struct availability *availability, const struct model_command *command);
/* Whether their drivers know of nothing that they lack for it, such as an option. */
bool availability_allows(const struct availability *availability, const struct slice *args,
                         size_t count);
