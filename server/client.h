/*
 * A client's connection and session. Replies gather in `output` and leave at the end of the turn.
 * A closed client is freed then too, so pointers to it stay good for the rest of the turn.
 */
#pragma once

#include "primary/link.h"
#include "server/config/config.h"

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
    bool is_doomed;      /* a command was refused while queueing */
    unsigned flags;      /* of all the queued commands */
    size_t count;
    struct buffer queue; /* the commands, in RESP */
};

enum reply_mode {
    REPLY_ON,
    REPLY_OFF,
    REPLY_SKIP_NEXT,
};

struct client {
    struct node *node;
    struct socket *socket; /* NULL for an internal client */
    enum client_state state;
    uint64_t id;
    struct list_link in_all;
    struct list_link in_to_flush;
    struct list_link in_to_resume;

    struct buffer input;
    struct request_parser parser;
    struct buffer output;
    struct output_watch output_watch;
    struct mono_time connected;
    struct mono_time last_active;

    unsigned db;
    int protocol; /* 2 or 3 */
    enum reply_mode reply_mode;
    char *name; /* these three may be NULL */
    char *library_name;
    char *library_version;
    const struct command *last_command;
    struct transaction transaction;
    struct wait *wait;
    int64_t write_offset;            /* where the stream stood after its last write */
    struct replica_profile *profile; /* NULL until it sends REPLCONF */
};

struct clients {
    struct list all;
    struct list to_flush;
    struct list to_resume;
    struct list waits;
    uint64_t last_id;
    struct timer *checks; /* for timeouts, and running only when one is configured */
    struct timer *nudge;  /* starts a turn */
};

void clients_start(struct node *node);
void clients_stop(struct node *node);
void clients_accept(struct node *node, struct socket *socket);
void clients_close_all(struct node *node);
bool clients_start_checks(struct node *node, struct error *error);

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
void client_close(struct client *client);
void client_close_after_reply(struct client *client);
/* Gives up the socket to the caller, and closes the client. */
struct socket *client_detach(struct client *client);

void client_discard_transaction(struct client *client);
/* Back to the state of a new connection, as RESET does. */
void client_reset(struct client *client);

enum client_class client_class(const struct client *client);
bool client_is_local(const struct client *client);
bool client_is_permitted(const struct client *client, enum permission permission);

/* In server/client_input.c. */
void client_read(struct client *client);
void client_run_input(struct client *client);
