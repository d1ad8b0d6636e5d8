/* Where a command has its keys, as its syntax says. */
#pragma once

#include "harness/model/commands.h"

struct key_walk {
    int db;
    const struct slice *args;
    size_t count;
    model_key_visitor *visit;
    void *context;
};

struct key_layout {
    uint8_t fixed;   /* a bit for each of the first arguments that is a key */
    uint8_t written; /* those of them that it may write */
    /* A list of keys starts at `list`, unless that is 0. It runs up to the last `after` arguments,
     * or else the argument before it counts them. */
    uint8_t list;
    uint8_t stride;
    uint8_t after;
    bool is_counted;
    bool writes_list;
    void (*visit_others)(const struct key_layout *layout, const struct key_walk *walk);
};

struct key_layout key_layout_of(const struct model_command *command);
void key_layout_visit(const struct key_layout *layout, const struct key_walk *walk);
