#include "harness/run/dump_rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "base/number.h"

enum {
    DEADLINE_UNTOLD = -2
};

static struct slice text_or_digest(struct arena *arena, struct slice text, uint64_t digest)
{
    char spelled[NUMBER_TEXT_SIZE];
    snprintf(spelled, sizeof spelled, "#%016" PRIx64, digest);
    return arena_copy(arena, text.data != NULL ? text : slice_of(spelled));
}

static uint64_t digest_of_whole(const struct key_state *state)
{
    uint64_t digest = state->digest;
    ARRAY_EACH(member, &state->elements) {
        digest =
            XXH3_64bits_withSeed(member->name.data, member->name.length, digest) + member->digest;
    }
    return digest;
}

void dump_rows_add(dump_rows *rows, struct arena *arena, int db, const struct key_state *state)
{
    struct slice type = slice_of(state->type);
    /* What expired between two pages was read only in part. */
    bool may_be_torn = state->pages > 1 && state->deadline_ms != NO_DEADLINE &&
                       state->deadline_ms <= state->after_ms + state->error_ms &&
                       state->deadline_ms >= state->before_ms;
    if (type.length == 0 || may_be_torn) {
        return;
    }
    struct history_entry row = {
        .db = db,
        .key = arena_copy(arena, state->key),
        .type = arena_copy(arena, type),
        .deadline_ms = state->error_ms > 0 ? DEADLINE_UNTOLD : state->deadline_ms,
        .estimate_ms = state->error_ms > 0 ? state->deadline_ms : 0,
        .estimate_error_ms = state->error_ms,
        .digest = SLICE(""),
    };
    bool has_rows = slice_is_among(type, "hash stream");
    if (!state->is_opaque && !slice_is(type, "hash")) {
        row.digest =
            text_or_digest(arena, state->text, has_rows ? state->digest : digest_of_whole(state));
    }
    ARRAY_PUSH(rows, row);
    row.estimate_ms = row.estimate_error_ms = 0;
    for (size_t i = 0; has_rows && i < state->elements.count; i++) {
        const struct element *element = &state->elements.items[i];
        row.field = arena_copy(arena, element->name);
        row.deadline_ms = element->deadline_ms;
        row.digest = text_or_digest(arena, element->text, element->digest);
        ARRAY_PUSH(rows, row);
    }
}
