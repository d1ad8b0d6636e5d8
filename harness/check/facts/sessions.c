#include "harness/check/facts/sessions.h"

int sessions_find(const struct sessions *sessions, int client, int node, int connection)
{
    int identity[] = {client, node, connection};
    return keys_find(&sessions->numbers, 0,
                     (struct slice){(const char *)identity, sizeof identity});
}

/* Sessions are numbered in the order of their first operations. */
static void read_operation(struct sessions *sessions, const struct facts *facts, size_t index)
{
    const struct history_operation *operation = &facts->history->operations.items[index];
    int number = facts->places[index].session;
    struct session_life *life = &sessions->lives[number];
    if ((size_t)number == sessions->numbers.all.count) {
        int identity[] = {operation->client, operation->node, operation->connection};
        struct slice name = {(const char *)identity, sizeof identity};
        keys_number(&sessions->numbers, 0, arena_copy(&sessions->names, name));
        *life = (struct session_life){.open_until = INT64_MIN, .last_heard = NO_OPERATION};
    }
    if (operation->reply != NULL) {
        life->open_until = MAX(life->open_until, operation->start);
        life->last_heard = index;
    }
}

struct sessions sessions_of(const struct facts *facts)
{
    struct sessions sessions = {
        .lives = allocate_zeroed(facts->session_count + 1, sizeof *sessions.lives)};
    for (size_t i = 0; i < facts->history->operations.count; i++) {
        read_operation(&sessions, facts, i);
    }
    ARRAY_EACH(end, &facts->history->disconnects) {
        int number = sessions_find(&sessions, end->client, end->node, end->connection);
        if (number >= 0) {
            sessions.lives[number].open_until = MAX(sessions.lives[number].open_until, end->start);
            sessions.lives[number].has_closed = true;
        }
    }
    return sessions;
}

void sessions_free(struct sessions *sessions)
{
    free(sessions->lives);
    keys_free(&sessions->numbers);
    arena_free(&sessions->names);
}

int64_t sessions_time_read(const struct facts *facts, size_t operation)
{
    const struct history_operation *operations = facts->history->operations.items;
    for (size_t i = operation; i-- > 0;) {
        if (facts->places[i].session == facts->places[operation].session) {
            return MAX(operations[operation].start, operations[i].end);
        }
    }
    return operations[operation].start;
}
