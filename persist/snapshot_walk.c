#include "persist/snapshot_walk.h"

enum {
    ITEM_COST_NS = 150
};

struct snapshot_walk snapshot_walk(const struct database *database,
                                   const struct rdb_save_options *options)
{
    bool hides = options->policy->on_expired != EXPIRED_LIVE;
    return (struct snapshot_walk){.options = options,
                                  .horizon = {hides ? options->now.ms : INT64_MIN},
                                  .keys = {.table = &database->keys}};
}

bool snapshot_walk_next(struct snapshot_walk *walk, struct visible_entry *visible)
{
    for (const struct entry *entry; (entry = table_walk_next(&walk->keys)) != NULL;) {
        *visible = visible_entry(entry, walk->horizon);
        size_t items = visible->members.value == NULL ? 1 : view_count(visible->members);
        bool may_be_empty = entry_type(entry) == VALUE_STREAM;
        if ((items > 0 || may_be_empty) && !entry_is_expired(entry, walk->horizon)) {
            walk->items += items;
            return true;
        }
    }
    if (walk->options->host != NULL) {
        host_bill(walk->options->host, (int64_t)walk->items * ITEM_COST_NS);
    }
    return false;
}
