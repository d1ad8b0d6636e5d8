/*
 * Real bugs that can be switched on in simulated nodes, to prove that a search would find them.
 * They work from outside, by swapping a policy, a command or a host call, so the node's code
 * holds no trace of them and lapse-server does not link them.
 */
#pragma once

#include "server/node.h"

struct planting;

struct plant {
    const char *name;
    const char *summary;

    /* Each of the rest may be left out. */
    struct expiry_rules rules; /* the rows that differ from the sound ones */
    const char *commands[6];
    /* Runs in place of each of those commands. */
    void (*command)(struct call *call, void (*sound)(struct call *));
    void (*bend_disk)(struct disk_ops *disk);
    /* Runs after every turn. `before` is the stream as the turn found it. */
    void (*after_turn)(struct node *node, const struct stream *before);
};

extern const struct plant plants[];
extern const size_t plant_count;

const struct plant *plant_find(const char *name, struct error *error);

/* A plant in one life of one node. With no plant, all of these leave the node sound. */
struct planting *planting_new(const struct plant *plant, struct host *host);
const struct expiry_rules *planting_rules(const struct planting *planting);
void planting_take_root(struct planting *planting, struct node *node);
void planting_tend(struct planting *planting, struct node *node);
/* Destroy the node first. */
void planting_free(struct planting *planting);
