/*
 * Keeps passwords out of whatever a run writes or prints. In a command or a setting they are known
 * by their place. Free text, such as a log, is searched for the ones that were seen in such places.
 */
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "proto/value.h"

#define SECRET_MASK "(hidden)"

/* All zeroes is none. */
struct secrets {
    ARRAY(char *) known;
};

/* Whether the value of this directive is a password, or may hold one. */
bool secret_is_setting(struct slice name);
bool secret_is_argument(const struct slice *args, size_t count, size_t index);
/* Whether an item of an aggregate is named as a password, as in the reply to CONFIG GET. */
bool secret_is_item(const struct resp_value *aggregate, size_t index);
/* Whether the whole reply to this command is about passwords. */
bool secret_is_reply(const struct slice *args, size_t count);

void secrets_add(struct secrets *secrets, struct slice secret);
void secrets_add_setting(struct secrets *secrets, struct slice name, struct slice value);
/* Appends `text` with the mask in place of each known secret. Returns whether there was one. */
bool secrets_mask(const struct secrets *secrets, struct slice text, struct buffer *out);
void secrets_free(struct secrets *secrets);
