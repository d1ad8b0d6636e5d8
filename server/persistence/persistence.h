/* A node's files: the RDB that it saves, the AOF that it appends to, and loading either. */
#pragma once

#include "persist/rdb_load.h"
#include "persist/rdb_save.h"
#include "server/persistence/aof.h"
#include "server/persistence/claim.h"
#include "server/persistence/loader.h"
#include "server/persistence/original.h"
#include "server/persistence/rewriter.h"
#include "server/persistence/saver.h"

struct persistence {
    struct saver saver;
    struct aof aof;
    struct claim rdb_claim;
    struct claim aof_claim;
    struct rewriter rewriter;
    struct loader *loader; /* NULL unless it is loading */
    struct rdb_load_summary last_load;
    char *original;     /* the path of a file that original_keep has yet to copy, or NULL */
    struct timer *tick; /* for what falls due with time, and running only while something may */
    bool is_ticking;
};

void persistence_start(struct node *node);
/* Writes nothing. */
void persistence_stop(struct node *node);

/* Writes the AOF, and starts the snapshots that are wanted. */
void persistence_end_turn(struct node *node);
/* Only the first of those. */
void persistence_flush(struct node *node);

/* The MISCONF error that writes get while files cannot be written, or NULL. */
const char *persistence_refusal(const struct node *node);

/* `flags` are shutdown_flags. */
bool persistence_saves_at_shutdown(const struct node *node, unsigned flags);
bool persistence_shut_down(struct node *node, unsigned flags, struct error *error);

struct rdb_save_options persistence_save_options(const struct node *node);
struct rdb_load_options persistence_load_options(struct node *node,
                                                 const struct expiry_policy *policy);

/* For the table of directives. */
bool persistence_check_directory(struct node *node, struct error *error);
