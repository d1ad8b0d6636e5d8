/*
 * Lua scripts. A script is one unit, and only its effects are replicated. One that passes
 * busy-reply-threshold is set aside between turns, so that the node can answer BUSY and take
 * SCRIPT KILL.
 */
#pragma once

#include "base/slice.h"

struct call;
struct node;

enum {
    SCRIPT_NAME_LENGTH = 40
};

/* The SHA-1 of its text, in lower case. */
struct script_name {
    char text[SCRIPT_NAME_LENGTH + 1];
};

struct scripts {
    struct interpreter *interpreter; /* made on first use */
    struct script_run *suspended;    /* NULL unless one is set aside */
};

/* Compiles and keeps it. Replies with an error when it returns false. */
bool script_load(struct call *call, struct slice text, struct script_name *name);
/* In any letter case. False if no such script is loaded. */
bool script_find(struct node *node, struct slice typed, struct script_name *name);
void script_forget_all(struct node *node);

/* The keys start at args[3], and the other arguments follow them. */
void script_run(struct call *call, const struct script_name *name, size_t key_count,
                bool is_read_only);
void script_kill(struct call *call);

bool script_is_running(const struct node *node);
size_t script_memory(const struct node *node);
void script_end_turn(struct node *node);
void script_stop(struct node *node);
