/* The arguments and the reply that SCAN and its kin share. */
#pragma once

#include "server/call.h"

enum scan_extra {
    SCAN_NO_EXTRA,
    SCAN_TAKES_TYPE,
    SCAN_TAKES_NOVALUES,
};

struct scan {
    uint32_t cursor;
    size_t count;
    const struct slice *pattern; /* these two may be NULL */
    const struct slice *type;
    bool omits_values;
};

/* Each replies with Redis's error when it returns false. */
bool scan_read_cursor(struct call *call, size_t index, struct scan *scan);
bool scan_read_options(struct call *call, size_t first, enum scan_extra extra, struct scan *scan);

bool scan_matches(const struct scan *scan, struct slice name);

typedef ARRAY(struct entry *) entry_array;

/* Moves the cursor over about `count` stored keys of the selected database, expired or not. */
entry_array scan_stored_keys(const struct call *call, struct scan *scan);

/* The array of what was found must follow. */
void scan_reply_cursor(struct call *call, const struct scan *scan);
