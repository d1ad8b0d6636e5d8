/* The commands on keys of any type, and on whole databases. */
#include "harness/check/model/decode.h"

bool decode_del(struct decoding *decoding)
{
    for (size_t i = 1; i < decoding->count; i++) {
        struct access *access = decoding_key(decoding, decoding->args[i]);
        plan_delete(access);
        /* With nothing to learn the guard changes nothing, and a blind write is searched faster. */
        access->guards = decoding->reply != NULL ? access->guards : 0;
    }
    return learn_count(decoding, SAW_PRESENT);
}

bool decode_exists(struct decoding *decoding)
{
    for (size_t i = 1; i < decoding->count; i++) {
        decoding_key(decoding, decoding->args[i]);
    }
    return learn_count(decoding, SAW_PRESENT);
}

bool decode_size(struct decoding *decoding)
{
    struct access *access = decoding_key(decoding, decoding->args[1]);
    access->guards = IF_PRESENT;
    return learn_outcome(access, decoding->reply);
}

bool decode_type(struct decoding *decoding)
{
    if (decoding->reply != NULL) {
        decoding_key(decoding, decoding->args[1])->saw.presence =
            slice_is(decoding->reply->text, "none") ? SAW_ABSENT : SAW_PRESENT;
    }
    return true;
}

bool decode_ttl(struct decoding *decoding)
{
    return learn_ttl(decoding_key(decoding, decoding->args[1]), decoding->reply,
                     (enum time_form)decoding->variant);
}

bool decode_expire(struct decoding *decoding)
{
    struct access *access = decoding_key(decoding, decoding->args[1]);
    for (size_t i = 3; i < decoding->count; i++) {
        if (!plan_expiry_guard(access, decoding->args[i])) {
            return false;
        }
    }
    return plan_expire(access, decoding->args[2], (enum time_form)decoding->variant) &&
           learn_outcome(access, decoding->reply);
}

bool decode_persist(struct decoding *decoding)
{
    struct access *access = decoding_key(decoding, decoding->args[1]);
    access->guards = IF_PRESENT | IF_DEADLINE;
    access->deadline.kind = DEADLINE_NONE;
    return learn_outcome(access, decoding->reply);
}

/* The variant says whether it empties every database. */
bool decode_flush(struct decoding *decoding)
{
    struct access *access = decoding_key(decoding, SLICE(""));
    access->scope = SCOPE_DATABASE;
    access->change = CHANGE_DELETE;
    access->db = decoding->variant ? ANY_DB : access->db;
    return true;
}

bool decode_swapdb(struct decoding *decoding)
{
    decoding_spoil_all(decoding);
    return true;
}

bool decode_debug(struct decoding *decoding)
{
    static const char *const replacing[] = {"reload", "loadaof", "populate", "flushall"};
    for (size_t i = 0; i < COUNT_OF(replacing); i++) {
        if (slice_is(decoding->args[1], replacing[i])) {
            decoding_spoil_all(decoding);
        }
    }
    return true;
}
