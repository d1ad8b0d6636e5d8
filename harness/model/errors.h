/* What a recorded error says about the command that got it. */
#pragma once

#include "harness/model/model.h"

enum error_meaning {
    ERROR_TELLS_NOTHING, /* and nothing was done: servers differ in the arguments that they accept
                          */
    ERROR_TELLS_OF_DATA, /* the model must fail too */
    ERROR_HIDES_EFFECTS, /* a script ended somewhere, for a reason that the model cannot see */
};

enum error_meaning error_meaning(const struct model_command *command,
                                 const struct resp_value *error, bool is_strict);

/* A part of a script's reply that may tell of a call which the node turned away, or NULL. */
const struct resp_value *error_find_refusal(const struct resp_value *reply);
