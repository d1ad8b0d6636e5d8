/* Asks the running nodes which of the model's commands they have. */
#pragma once

#include "harness/cluster/stage.h"
#include "harness/model/commands.h"

typedef ARRAY(struct slice) question_words;

/* COMMAND INFO, and the name of each command that the generator draws. */
question_words availability_question(void);
/* Whether `reply`, which may be NULL, says that the server lacks what a word of the question names.
 * A server that does not say is taken to have them all. */
bool availability_is_denied(const question_words *question, size_t word,
                            const struct resp_value *reply);

/* `on_done` is called from a later turn. */
struct availability *availability_ask(struct stage *stage, void (*on_done)(void *context),
                                      void *context);
/* Accepts NULL. */
void availability_free(struct availability *availability);

/* Every node counts: a replica must apply the command, and may be promoted. */
bool availability_has(const struct availability *availability, const struct model_command *command);
/* Whether their drivers know of nothing that they lack for it, such as an option. */
bool availability_allows(const struct availability *availability, const struct slice *args,
                         size_t count);
