#include "server/commands/scan.h"

#include "base/glob.h"
#include "base/number.h"

enum {
    DEFAULT_COUNT = 10
};

bool scan_read_cursor(struct call *call, size_t index, struct scan *scan)
{
    uint64_t cursor;
    if (!parse_uint64(call->args[index], &cursor)) {
        reply_error(call, "ERR invalid cursor");
        return false;
    }
    *scan = (struct scan){.cursor = (uint32_t)cursor, .count = DEFAULT_COUNT};
    return true;
}

static void read_count(struct call *call, size_t index, struct scan *scan)
{
    int64_t count;
    if (!argument_integer(call, index, &count)) {
        return;
    }
    if (count < 1) {
        reply_syntax_error(call);
    }
    scan->count = (size_t)count;
}

bool scan_read_options(struct call *call, size_t first, enum scan_extra extra, struct scan *scan)
{
    for (size_t i = first; i < call->count && !call->has_failed; i++) {
        struct slice option = call->args[i];
        bool has_next = i + 1 < call->count;
        if (has_next && slice_is(option, "count")) {
            read_count(call, ++i, scan);
        } else if (has_next && slice_is(option, "match")) {
            scan->pattern = &call->args[++i];
        } else if (has_next && extra == SCAN_TAKES_TYPE && slice_is(option, "type")) {
            scan->type = &call->args[++i];
        } else if (!slice_is(option, "novalues")) {
            reply_syntax_error(call);
        } else if (extra == SCAN_TAKES_NOVALUES) {
            scan->omits_values = true;
        } else {
            reply_error(call, "ERR NOVALUES option can only be used in HSCAN");
        }
    }
    return !call->has_failed;
}

bool scan_matches(const struct scan *scan, struct slice name)
{
    return scan->pattern == NULL || glob_match(*scan->pattern, name);
}

static void collect(void *context, struct entry *entry)
{
    entry_array *entries = context;
    ARRAY_PUSH(entries, entry);
}

entry_array scan_stored_keys(const struct call *call, struct scan *scan)
{
    entry_array entries = {0};
    do {
        scan->cursor =
            table_scan(&access_database(call->access)->keys, scan->cursor, collect, &entries);
    } while (scan->cursor != 0 && entries.count < scan->count);
    return entries;
}

void scan_reply_cursor(struct call *call, const struct scan *scan)
{
    reply_array(call, 2);
    reply_bulk_integer(call, scan->cursor);
}
