/* The lines of a history file, declared once for both the writer and the reader. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "harness/history/history.h"
#include "harness/history/json_line.h"

enum {
    HISTORY_VERSION = 1
};

/* Far above any real time or offset, and low enough that sums of a few cannot overflow. */
#define HISTORY_MAX_NUMBER INT64_C(100000000000000000)

enum member_type {
    MEMBER_NODE,   /* int, written as the node's name */
    MEMBER_PARTY,  /* the same, or NODE_CLIENTS */
    MEMBER_SMALL,  /* int, not negative */
    MEMBER_NUMBER, /* int64_t, up to HISTORY_MAX_NUMBER either way */
    MEMBER_SIZE,   /* the same, but not negative */
    MEMBER_WIDE,   /* any int64_t */
    MEMBER_FLAG,   /* bool */
    MEMBER_ID,     /* char[HISTORY_ID_SIZE] */
    MEMBER_BYTES,  /* struct slice */
};

/* One member of a JSON object, and where it lives in a record. */
struct record_member {
    const char *name; /* NULL ends a table */
    size_t offset;
    enum member_type type;
    bool required;
    int64_t absent; /* the value that is not written, and is read when the member is missing */
};

extern const struct record_member header_members[];
extern const struct record_member operation_members[];
extern const struct record_member message_members[];
extern const struct record_member disconnect_members[];
const struct record_member *event_members_of(enum event_kind kind);
extern const struct record_member link_size_members[];
extern const struct record_member link_members[];
extern const struct record_member command_members[];
extern const struct record_member ack_members[];
extern const struct record_member sample_members[];
extern const struct record_member dump_members[];
extern const struct record_member entry_members[];

void members_write(json_t *line, const struct record_member *members, const void *record,
                   const struct history *history);
/* Adds nodes that `history` lacks. Bytes are borrowed from `line` or `scratch`. */
bool members_read(const struct json_item *line, const struct record_member *members, void *record,
                  struct history *history, struct arena *scratch, struct error *error);

/* Finds the node that `name` names, or adds it. */
bool node_from_json(const struct json_item *name, struct history *history, int *node,
                    struct error *error);
