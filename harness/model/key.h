/* How a command meets a key, and changes it. */
#pragma once

#include "harness/model/execution.h"

/* Each of these first takes out whatever is due or evicted. */
struct key *key_in(struct execution *run, int db, struct slice name);
struct key *key_named(struct execution *run, struct slice name);
/* It is absent or of the command's type, or else the command stops. It may be opaque. */
struct key *key_typed(struct execution *run, struct slice name);
/* The same, and it is not opaque. */
struct key *key_known(struct execution *run, struct slice name);

/* Whether it holds that type. A key whose type was not known gets one. */
bool key_has_type(struct execution *run, struct key *key, enum model_type type);

static inline const struct model_value *key_value(const struct key *key)
{
    return key->touch.left;
}

static inline bool key_exists(const struct key *key)
{
    return key_value(key) != NULL;
}

static inline bool key_is_opaque(const struct key *key)
{
    return key_exists(key) && key_value(key)->is_opaque;
}

static inline struct model_deadline key_deadline(const struct key *key)
{
    return key_exists(key) ? key_value(key)->deadline : DEADLINE_NONE;
}

/* Of a key that is not opaque. An absent one is empty. */
static inline struct model_elements key_elements(const struct key *key)
{
    return key_exists(key) ? *key_value(key)->elements : (struct model_elements){0};
}

/* NULL deletes it. */
static inline void key_write(struct key *key, const struct model_value *value)
{
    key->touch.left = value;
    key->touch.is_written = true;
    key->may_have_emptied = value != NULL && value->may_be_absent;
}

/* Says more exactly what it holds, which is no write. */
static inline void key_narrow(struct key *key, const struct model_value *value)
{
    key->touch.left = value;
    key->touch.found = key->touch.is_written ? key->touch.found : value;
}

/* Writes a collection of the command's type, and keeps the deadline. Nothing if it is unchanged. */
void key_update(struct execution *run, struct key *key, const struct model_elements *elements);
/* Writes it without a deadline. */
void key_replace(struct execution *run, struct key *key, const struct model_elements *elements);
/* Narrows a collection. */
void key_narrow_to(struct execution *run, struct key *key, const struct model_elements *elements);
/* Narrows an opaque key to what a reply showed. False if that was nothing. */
bool key_learn(struct execution *run, struct key *key, const struct model_elements *elements);

/* Values that last for the attempt. Those of an outcome are copied. */
struct model_value *value_copy(struct execution *run, const struct model_value *value);
const struct model_value *value_string(struct execution *run, struct slice bytes,
                                       struct model_deadline deadline);
const struct model_value *value_opaque(struct execution *run, enum model_type type,
                                       bool may_be_absent, struct model_deadline deadline);
/* NULL if it is empty, and so no key. */
const struct model_value *value_collection(struct execution *run, enum model_type type,
                                           const struct model_elements *elements,
                                           struct model_deadline deadline);
