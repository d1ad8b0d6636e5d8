#include "harness/tools/diff/batch.h"

#include <xxhash.h>

/* A server without functions answers with an error, which lists none. */
static const struct resp_value *ask_libraries(struct side *side, struct error *error)
{
    REMOTE_SEND(&side->remote, SLICE("FUNCTION"), SLICE("LIST"), SLICE("WITHCODE"));
    const struct resp_value *reply = remote_receive(&side->remote, error);
    if (reply == NULL) {
        side_blame(side, error);
    }
    return reply;
}

bool side_list_libraries(struct side *side, struct key_list *names, bool *is_refused,
                         struct error *error)
{
    const struct resp_value *reply = ask_libraries(side, error);
    for (size_t i = 0; reply != NULL && i < reply->count; i++) {
        ARRAY_PUSH(&names->names,
                   arena_copy(&names->arena, reply_text_named(&reply->items[i], "library_name")));
    }
    *is_refused |= reply != NULL && reply->type == RESP_ERROR && !reply_has_code(reply, "err");
    return reply != NULL;
}

static bool read_libraries(struct side *side, const struct key_list *names, struct batch *batch,
                           struct error *error)
{
    *batch = (struct batch){.count = names->names.count};
    batch->states = ARENA_NEW(&batch->arena, struct key_state, batch->count);
    const struct resp_value *reply = ask_libraries(side, error);
    for (size_t i = 0; reply != NULL && i < batch->count; i++) {
        for (size_t j = 0; j < reply->count; j++) {
            if (slice_equal(reply_text_named(&reply->items[j], "library_name"),
                            names->names.items[i])) {
                struct slice code = reply_text_named(&reply->items[j], "library_code");
                batch->states[i] =
                    (struct key_state){.type = "library",
                                       .deadline_ms = NO_DEADLINE,
                                       .digest = XXH3_64bits(code.data, code.length)};
            }
        }
    }
    return reply != NULL;
}

bool side_read(struct side *side, const struct key_list *keys, struct batch *batch,
               struct error *error)
{
    if (keys->db == LIBRARIES) {
        return read_libraries(side, keys, batch, error);
    }
    if (!side_select(side, keys->db, error)) {
        return false;
    }
    key_reader_read(&side->reader, keys->names.items, keys->names.count, batch);
    return side_await_reader(side, error) || side_blame(side, error);
}
