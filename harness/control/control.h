/* Carries out the orders that a running cluster gets. */
#pragma once

#include "harness/control/judge.h"

struct control_request {
    struct host *host;
    struct scenario *scenario; /* keeps the steps that it reads, and the rules that "down" adds */
    struct judge *judge;
    const char *name;   /* may be NULL */
    const char *server; /* as --server named it; may be NULL */
    bool may_reset;
};

struct control;

struct control *control_new(const struct control_request *request, struct error *error);
const char *control_path(const struct control *control);

/* Orders wait until this is called. Whoever ordered a reset is answered here. */
void control_serve(struct control *control, struct run *run);
/* Call before the run is freed. True if the run ended so that the cluster can be reset. */
bool control_suspend(struct control *control);

/* Whoever ordered "down" is answered here, with this status and text, so end the nodes first.
 * Accepts NULL. */
void control_free(struct control *control, int status, const char *text);
