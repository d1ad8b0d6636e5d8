#include "harness/wire/roster.h"

static int add_client(struct roster *roster, struct history *history, struct slice name)
{
    if (roster->spare.count == 0) {
        return history_add_client(history, name);
    }
    int client = roster->spare.items[--roster->spare.count];
    history->clients.items[client].name = arena_copy(&history->arena, name).data;
    return client;
}

/* The searches go from the end, as most programs that have come are gone. */
int roster_join(struct roster *roster, struct history *history, struct slice name)
{
    for (size_t i = roster->entries.count; i-- > 0;) {
        struct roster_entry *entry = &roster->entries.items[i];
        if (slice_equal(slice_of(history->clients.items[entry->client].name), name)) {
            entry->connections++;
            return entry->client;
        }
    }
    int client = add_client(roster, history, name);
    ARRAY_PUSH(&roster->entries, (struct roster_entry){client, 1});
    return client;
}

void roster_leave(struct roster *roster, int client)
{
    for (size_t i = roster->entries.count; i-- > 0;) {
        if (roster->entries.items[i].client == client) {
            roster->entries.items[i].connections--;
            return;
        }
    }
}

void roster_forget_absent(struct roster *roster)
{
    size_t kept = 0;
    ARRAY_EACH(entry, &roster->entries) {
        if (entry->connections > 0) {
            roster->entries.items[kept++] = *entry;
        } else {
            ARRAY_PUSH(&roster->spare, entry->client);
        }
    }
    roster->entries.count = kept;
}

void roster_free(struct roster *roster)
{
    ARRAY_FREE(&roster->entries);
    ARRAY_FREE(&roster->spare);
}
