/*
 * A client's connection and session. Replies gather in `output` and leave at the end of the turn.
 * A closed client is freed then too, so pointers to it stay good for the rest of the turn.
 */
#pragma once

#include "primary/link.h"
#include "server/config/config.h"
#include "server/pubsub.h"
#include "server/tracking.h"

struct node;

enum client_state {
    CLIENT_READY,
    CLIENT_WAITING,   /* its command has not replied yet; see server/wait.h */
    CLIENT_POSTPONED, /* its next command must not start yet */
    CLIENT_DRAINING,  /* to be closed once its output is sent */
    CLIENT_CLOSED,
};

struct transaction {
    bool is_open;
    bool is_doomed; /* a command was refused while queueing */
    unsigned flags; /* of all the queued commands */
    size_t count;
    struct buffer queue; /* the commands, in RESP */
};

enum reply_mode {
    REPLY_ON,
    REPLY_OFF,
    REPLY_SKIP_NEXT,
};

/* The replies from this turn's first write on. They are withdrawn if the AOF cannot take it. */
struct unstored_replies {
    size_t start; /* in the output */
    size_t count;
};

struct client {
    struct node *node;
    struct socket *socket; /* NULL for an internal client */
    enum client_state state;
    uint64_t id;
    struct list_link in_all;
    struct list_link in_to_flush;
    struct list_link in_to_resume;
    struct list_link in_monitors;

    struct buffer input;
    struct request_parser parser;
    struct buffer output;
    struct buffer held_pushes; /* that would have landed inside the reply being written */
    struct output_watch output_watch;
    struct mono_time connected;
    struct mono_time last_active;

    unsigned db;
    int protocol; /* 2 or 3 */
    enum reply_mode reply_mode;
    bool is_authenticated;
    bool leaves_no_trace; /* CLIENT NO-TOUCH */
    char *name;           /* these three may be NULL */
    char *library_name;
    char *library_version;
    const struct command *last_command;
    struct transaction transaction;
    struct list watches;
    bool watched_key_changed;
    struct list subscriptions[SUBSCRIPTION_KIND_COUNT];
    struct tracker tracker;
    struct wait *wait;
    int64_t write_offset;  /* where the stream stood after its last write */
    uint64_t aof_position; /* and where the AOF did */
    struct unstored_replies unstored;
    struct replica_profile *profile; /* NULL until it sends REPLCONF */
};

struct clients {
    struct list all;
    struct list to_flush;
    struct list to_resume;
    struct list waits;
    struct list monitors;
    struct client *running; /* the one whose command is, or NULL */
    size_t reply_start;     /* in its output */
    size_t reply_room;      /* for its replies, or 0 while they are short */
    uint64_t last_id;
    struct timer *checks; /* for timeouts */
};

void clients_start(struct node *node);
void clients_stop(struct node *node);
void clients_accept(struct node *node, struct socket *socket);
void clients_close_all(struct node *node);

/* The two halves of a turn's end: run the input of clients that were woken, and send replies. */
void clients_resume(struct node *node);
void clients_flush(struct node *node);
/* Lets every postponed client try its command again. */
void clients_retry_postponed(struct node *node);

/* One that runs commands for the stream, the AOF or a script. Its owner takes its output. */
struct client *client_new_internal(struct node *node);
void client_free(struct client *client);

void client_enter(struct client *client, enum client_state state);
/* Call after adding to the output of a client whose command is not the one running. */
void client_wrote(struct client *client);
/* Where to write a message that answers no command. Follow with client_wrote. */
struct buffer *client_push_output(struct client *client);
void client_close(struct client *client);
void client_close_after_reply(struct client *client);
/* Gives up the socket to the caller, and closes the client. */
struct socket *client_detach(struct client *client);

void client_discard_transaction(struct client *client);
/* Back to the state of a new connection, as RESET does. */
void client_reset(struct client *client);

static inline bool client_is_subscribed(const struct client *client)
{
    return client->subscriptions[SUBSCRIPTION_CHANNEL].count +
               client->subscriptions[SUBSCRIPTION_PATTERN].count +
               client->subscriptions[SUBSCRIPTION_SHARD].count >
           0;
}

/* It has no output limit, and so much is unread that its next commands must wait. */
bool client_is_backed_up(const struct client *client);
size_t client_footprint(const struct client *client);
/* As host:port. */
void client_append_address(struct buffer *out, const struct client *client);
enum client_class client_class(const struct client *client);
bool client_is_permitted(const struct client *client, enum permission permission);

/* In server/client_input.c. */
void client_read(struct client *client);
void client_run_input(struct client *client);
