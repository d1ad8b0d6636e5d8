/*
 * Bytes, commands and replies as JSON. Bytes are a string if they are UTF-8, and otherwise
 * {"hex": "..."}. What is read is borrowed from the JSON or from `scratch`.
 */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "harness/history/arena.h"
#include "harness/history/json_line.h"
#include "proto/value.h"

json_t *bytes_to_json(struct slice bytes);
json_t *command_to_json(const struct slice *args, size_t count);
json_t *reply_to_json(const struct resp_value *reply);

/* A whole number stands for its digits. */
bool bytes_from_json(const struct json_item *json, struct arena *scratch, struct slice *bytes,
                     struct error *error);
bool command_from_json(const struct json_item *json, struct arena *scratch,
                       const struct slice **args, size_t *count, struct error *error);
/* Strings become RESP_BULK, and every aggregate RESP_ARRAY. */
bool reply_from_json(const struct json_item *json, struct arena *scratch, struct resp_value *reply,
                     struct error *error);
