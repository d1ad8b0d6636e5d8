/* Records what one node's MIGRATE sends to another, as the commands of a client. */
#pragma once

#include "harness/wire/dialogue.h"
#include "harness/wire/frames.h"

/* Set the first three and zero the rest. */
struct migration {
    struct stage *stage;
    size_t from;
    size_t to;
    struct frames commands;
    struct frames replies;
    struct dialogue dialogue; /* with no stage until the connection has shown what it is for */
    size_t logins;            /* whose replies are still to be passed over */
    bool is_other;            /* the connection is a replica's */
};

/* Call these as soon as the bytes are read, and before passing them on. */
void migration_from_sender(struct migration *migration, struct slice bytes);
void migration_from_recipient(struct migration *migration, struct slice bytes);
void migration_close(struct migration *migration);
