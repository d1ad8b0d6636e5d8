/*
 * Which fields of a hash are due. One that may be due stays in the hash until a command needs to
 * know, so that a hash with many such fields does not give an outcome for each subset of them.
 */
#pragma once

#include "harness/model/key.h"

/* Redis refuses a field's deadline from here on. */
#define LATEST_FIELD_DEADLINE (INT64_C(1) << 46)

/* Takes out those that are surely due, and the key if no field is alive. */
void field_drop_due(struct execution *run, struct key *key);
/* NULL if it is absent or due. The key is not opaque. */
const struct element *field_find(struct execution *run, struct key *key, struct slice name);
/* Both are for a field that has been looked for. A NULL deadline keeps the old one. */
void field_store(struct execution *run, struct key *key, struct slice name, struct slice value,
                 const struct model_deadline *deadline);
void field_delete(struct execution *run, struct key *key, struct slice name);
/* Leaves only fields that are alive. `shown`, which may be NULL, lists their names `stride` apart.
 */
void field_settle_all(struct execution *run, struct key *key, const struct resp_value *shown,
                      size_t stride);
/* How many fields HLEN may count. */
struct range field_count(struct execution *run, const struct key *key);
