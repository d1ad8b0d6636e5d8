/* Takes apart replies of the shapes that many commands share. */
#pragma once

#include "proto/value.h"

/* In a reply that lists names and values in turn, or is NULL. Gives NULL if the name is not there.
 */
const struct resp_value *reply_value_named(const struct resp_value *reply, const char *name);
/* The same, or else no text. */
struct slice reply_text_named(const struct resp_value *reply, const char *name);

/* Reads the reply to TIME, which may be NULL. */
bool reply_read_time(const struct resp_value *reply, int64_t *time_us);

/* Whether it is an error whose first word is among `codes`, which are in lower case. */
bool reply_has_code(const struct resp_value *reply, const char *codes);
/* Says that this is no fit reply to the command. Always false. */
bool reply_reject(const struct resp_value *reply, const char *command, struct error *error);
