/* A server claims the files that it writes, so that another in the same folder cannot replace them.
 */
#pragma once

#include "base/disk.h"

struct node;

/* All zeroes is none. */
struct claim {
    struct file *lock;
    char *directory;
    char *name;
};

/* Each moves its claim to where the config now points. */
bool claim_rdb(struct node *node, struct error *error);
bool claim_aof(struct node *node, struct error *error);
void claim_release(struct claim *claim);

/* Before any file is read or changed. */
bool claim_at_start(struct node *node, struct error *error);
/* For the table of directives. */
bool claim_apply_settings(struct node *node, struct error *error);
