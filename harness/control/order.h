/*
 * An order to a running cluster, and its way there over a Unix socket. It is sent as a RESP
 * command, after which its sender stops writing. The answer is an exit status as one digit, and
 * then text.
 */
#pragma once

#include "harness/check/rules.h"

#define ORDER_MAX_BYTES (64 * KIB)

enum order_kind {
    ORDER_STEP,
    ORDER_STATUS,
    ORDER_ENV,
    ORDER_VERDICT,
    ORDER_RESET,
    ORDER_DOWN,
};

struct order {
    enum order_kind kind;
    const char *text; /* a step in YAML, or the folder for a verdict's files; may be NULL */
    bool as_json;
    struct rules rules;
    struct arena arena; /* of one that was read */
};

/* Free the order even on failure. */
bool order_read(struct order *order, struct slice bytes, struct error *error);
void order_free(struct order *order);

/* Waits for the answer, appends its text, and returns its status. `cluster` is as for
 * directory_connect. */
int order_send(const char *cluster, const struct order *order, struct buffer *answer);
