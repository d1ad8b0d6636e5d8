/* Ends the node in order: it lets its replicas catch up, so that they can resume, and saves. */
#pragma once

#include "base/host.h"

struct node;

enum shutdown_flag {
    SHUTDOWN_SAVE = 1 << 0,
    SHUTDOWN_NO_SAVE = 1 << 1,
    SHUTDOWN_NOW = 1 << 2,   /* without waiting for replicas */
    SHUTDOWN_FORCE = 1 << 3, /* even if saving fails */
};

/* In the order of the flags. */
#define SHUTDOWN_WORDS "save nosave now force"

struct shutdown {
    bool is_pending;
    unsigned flags;
    struct mono_time give_up;
    struct timer *timer;
};

struct call;

/* `call` may be NULL. Its client gets a reply only if the node stays up. */
void shutdown_begin(struct node *node, unsigned flags, struct call *call);
void shutdown_abort(struct node *node);
void shutdown_end_turn(struct node *node);
