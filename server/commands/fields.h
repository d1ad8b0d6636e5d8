/* The commands that end in `FIELDS count field...`: their arguments, and changes to deadlines. */
#pragma once

#include "server/call.h"

enum field_syntax {
    FIELDS_AFTER_KEY,
    FIELDS_OF_EXPIRY,
    FIELDS_OF_GET_OR_SET,
};

struct field_list {
    enum field_syntax syntax;
    const struct slice *items; /* NULL until it is read */
    size_t count;
    size_t step; /* 2 where each name is followed by a value */
};

/* Reads the list whose FIELDS is at args[*at], and leaves `at` on its last argument. Set `syntax`
 * and `step` first. These reply with an error when they return false. */
bool fields_read_list(struct call *call, size_t *at, struct field_list *fields);
/* The same for a command that has nothing else after its key. */
bool fields_read_only(struct call *call, struct field_list *fields);
bool fields_read_deadline(struct call *call, size_t at, enum deadline_form form,
                          struct wall_time *deadline);

void fields_reply_value(struct call *call, struct view view, struct slice name);

enum field_change {
    FIELDS_DELETE,
    FIELDS_EXPIRE,
    FIELDS_PERSIST,
};

/* One change to some fields of the hash at args[1]. Only those that changed are streamed: to name
 * a dead one would revive it on a replica. Set the first three and zero the rest. */
struct field_edit {
    enum field_change change;
    struct wall_time deadline;
    struct entry *entry;
    ARRAY(struct slice) changed;
};

/* FIELDS_EXPIRE, or FIELDS_DELETE for a deadline that has passed. */
struct field_edit fields_edit_deadline(const struct call *call, struct entry *entry,
                                       struct wall_time deadline);
/* The field must exist. */
void fields_edit(struct field_edit *edit, struct slice name);
void fields_finish_edit(struct call *call, struct field_edit *edit);
