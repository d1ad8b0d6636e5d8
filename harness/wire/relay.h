/*
 * One connection through the harness. It passes bytes on unchanged, as far as the faults of its
 * link allow, and shows them to an observer. It holds a bounded number of bytes each way, and then
 * stops reading.
 */
#pragma once

#include "harness/wire/links.h"

enum relay_side {
    RELAY_CALLER,
    RELAY_CALLEE,
};

/* Each may be NULL. Of the relay's functions, they may call relay_wake and relay_hang_up. */
struct relay_observer {
    /* As soon as the bytes are read, and before any of them is passed on. */
    void (*on_read)(void *context, enum relay_side from, struct slice bytes);
    /* That side's bytes, up to the `total`th of the connection, are about to be written. Returns
     * how many of them may be. The rest wait for relay_wake or for more traffic. */
    int64_t (*before_write)(void *context, enum relay_side from, int64_t total);
    /* The last call. */
    void (*on_close)(void *context);
};

struct relay_request {
    struct socket *socket; /* the caller's, which the relay then owns */
    size_t caller;         /* parties, as in links.h */
    size_t callee;
    struct address address; /* the callee's */
    bool tls;
    /* When the caller stops sending, the callee is told so and may still answer. Otherwise the
     * connection ends there. */
    bool passes_half_close;
    /* If the link is stalled from the start until the caller gives up, nothing that it sent
     * arrives, as TCP would never have connected. */
    bool needs_sound_link;
    const struct relay_observer *observer; /* may be NULL */
    void *context;
};

/* One end of the connection, and the bytes that came from it. */
struct relay_end {
    struct relay *relay;
    size_t party; /* the observer may change it, on learning who it is */
    struct socket *socket;
    struct buffer held;
    struct buffer arrivals; /* when those came */
    int64_t passed;         /* how many bytes were passed on */
    int64_t paid_until_us;  /* when the rate allows the next byte */
    struct optional closed_us;
    bool is_full; /* its socket takes no more for now */
    bool is_deaf; /* writing to it failed */
};

struct relay {
    struct list_link link;
    struct links *links;
    const struct relay_observer *observer;
    void *context;
    struct relay_end ends[2]; /* by side */
    struct mono_time opened;
    struct timer *timer;
    bool is_hung_up;
    bool passes_half_close;
    bool is_half_closed;
    bool awaits_sound_link;
};

/* It frees itself when the connection ends, and at the latest with `links`. */
struct relay *relay_open(struct links *links, const struct relay_request *request);
/* Looks again, in the next turn, at what may pass. */
void relay_wake(struct relay *relay);
/* Closes both ends by the next turn, and drops what it holds. */
void relay_hang_up(struct relay *relay);
/* The same at once. With `reset`, the ends see a failure. */
void relay_close(struct relay *relay, bool reset);
