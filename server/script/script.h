/* Lua scripts. A script is one unit, and only its effects are replicated. */
#pragma once

#include "base/slice.h"

struct access;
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
    struct script_run *run;          /* NULL unless one is running or set aside */
    struct busy *busy;               /* made on first use; see server/script/busy.h */
    bool is_set_aside;
};

/* Compiles and keeps it. Replies with an error when it returns false. One that was only ever loaded
 * as evictable is forgotten once many others of that kind have run after it. */
bool script_load(struct call *call, struct slice text, bool is_evictable, struct script_name *name);
/* In any letter case. False if no such script is loaded. */
bool script_find(struct node *node, struct slice typed, struct script_name *name);
void script_forget_all(struct node *node);

/* The keys start at args[3], and the other arguments follow them. */
void script_run(struct call *call, const struct script_name *name, size_t key_count,
                bool is_read_only);
void script_kill(struct call *call);
/* For the keyspace's observer, while `run` is set. */
void script_note_change(const struct access *access, struct slice key);

/* Whether one is set aside, so that the data may hold a part of its writes. */
bool script_is_running(const struct node *node);
/* For a shutdown: has that one end soon, unless its writes can no longer be undone. */
void script_cut_short(struct node *node);
size_t script_memory(const struct node *node);
void script_stop(struct node *node);
