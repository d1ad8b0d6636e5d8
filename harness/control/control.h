/*
 * Takes orders for a running cluster, over a Unix socket. An order is "status", "down" or a step
 * in YAML, and ends when its sender stops writing. The answer is an exit status as one digit, and
 * then text.
 */
#pragma once

#include "harness/run/run.h"

struct control;

/* `name` may be NULL. The steps that it reads are kept in `scenario`. */
struct control *control_new(struct host *host, struct scenario *scenario, const char *name,
                            struct error *error);
/* Orders wait until this is called. */
void control_serve(struct control *control, struct run *run);
const char *control_path(const struct control *control);
/* Whoever ordered "down" is answered here, so end the nodes first. Accepts NULL. */
void control_free(struct control *control);

/* The other end: sends an order, prints the answer, and returns its status. */
int control_order(const char *cluster, struct slice order);
