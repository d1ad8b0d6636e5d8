/* One connection through the proxy. */
#pragma once

#include "base/list.h"
#include "harness/wire/proxy.h"
#include "harness/wire/tap.h"

/* Of the bytes from one node to another. All zeroes is a sound link. */
struct link_faults {
    int64_t delay_us;
    int64_t rate;
    bool is_stalled;
    struct optional cut_after;
};

/* The bytes up to `end` were read at `read_us`. */
struct arrival {
    int64_t end;
    int64_t read_us;
};

/* One end of the connection, and the bytes that came from it. */
struct relay_end {
    struct relay *relay;
    struct socket *socket;
    struct buffer held;
    ARRAY(struct arrival) arrivals;
    size_t first_arrival;  /* the earlier ones were passed on */
    int64_t passed;        /* how many bytes were */
    int64_t paid_until_us; /* when the rate allows the next byte */
    struct optional closed_us;
    bool is_full; /* its socket takes no more for now */
    bool is_deaf; /* writing to it failed */
};

struct relay {
    struct list_link link;
    struct proxy *proxy;
    struct tap tap; /* which knows the two nodes */
    struct relay_end replica;
    struct relay_end primary;
    struct timer *timer;
};

/* Owns the socket. */
struct relay *relay_open(struct proxy *proxy, struct tap tap, struct socket *socket);
/* Looks at the link's faults again, in the next turn. */
void relay_wake(struct relay *relay);
void relay_close(struct relay *relay, bool reset);

/* What relays ask of their proxy. NODE_NONE stands for every caller that is not a node. */
struct link_faults *proxy_faults(const struct proxy *proxy, size_t from, size_t to);
void proxy_forget(struct proxy *proxy, struct relay *relay);
