/* What the parts of the simulated network share. */
#pragma once

#include "harness/cluster/sim/world.h"

/* One direction between two machines. */
struct route {
    struct sim_machine *from;
    struct sim_machine *to;
    struct sim_link link;
    struct random random; /* seeds each connection's own stream */
};

enum segment_kind {
    SEGMENT_CALL,
    SEGMENT_ANSWER,
    SEGMENT_BYTES,
    SEGMENT_FINISH,
    SEGMENT_RESET,
};

struct segment {
    enum segment_kind kind;
    size_t length;
    int64_t arrives_ns;
};

/* One end of a connection, with all that is on its way to it. */
struct sim_endpoint {
    struct socket socket;
    struct connection *connection;
    struct sim_endpoint *peer;
    struct sim_task task;     /* its process is NULL until a listener has answered the call */
    struct list_link backlog; /* while it waits to be accepted */
    uint16_t port;
    unsigned watched;

    bool established;
    bool finished; /* the peer will send no more */
    int failure;   /* an errno value, or 0 */
    bool shut;     /* its system has let go of it, so bytes that arrive are answered by a reset */
    bool released; /* no program holds it, or ever will */

    struct route *route; /* towards this end */
    struct random random;
    struct buffer inbox; /* the bytes that have arrived, then those in flight */
    size_t arrived;
    struct buffer in_flight; /* of struct segment */
    int64_t last_arrival_ns;
    struct occurrence arrival;
};

struct connection {
    struct list_link link;
    struct sim *sim;
    struct address called;
    struct sim_endpoint caller;
    struct sim_endpoint callee;
};

/* link.c */
struct route *route_between(struct sim_machine *from, struct sim_machine *to);

/* connection.c */
struct connection *sim_connection_new(struct sim_process *caller, struct sim_machine *callee);
/* Sends a segment that leaves at `sent_ns`. For bytes, they must be in the inbox of `to`. */
void endpoint_send(struct sim_endpoint *to, enum segment_kind kind, size_t length, int64_t sent_ns);
void endpoint_await_arrival(struct sim_endpoint *end);
void endpoint_shut(struct sim_endpoint *end, bool reset);
/* Frees the connection once both ends are released. */
void endpoint_release(struct sim_endpoint *end);

/* socket.c */
void endpoint_attach(struct sim_endpoint *end, struct sim_process *process);
/* Call it after any change that may make the socket ready, or no longer ready. */
void endpoint_update(struct sim_endpoint *end);

/* network.c: hands the callee's end to a listener. False if none listens. */
bool network_answer(struct connection *connection);
