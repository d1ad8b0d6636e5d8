/* Replaces the AOF by a snapshot and a new increment, which is also how an AOF begins. */
#pragma once

#include "persist/aof_directory.h"
#include "server/persistence/snapshot_task.h"

struct rewriter {
    struct snapshot_task task; /* set `is_wanted` to ask for a background rewrite */
    struct aof_rewrite files;
    bool writes_rdb;
};

bool rewriter_rewrite_now(struct node *node, struct error *error);
void rewriter_cancel(struct node *node);

/* Whether the AOF has passed auto-aof-rewrite-percentage and -min-size. */
bool rewriter_sees_growth(const struct node *node);
void rewriter_check_growth(struct node *node);
void rewriter_end_turn(struct node *node);
