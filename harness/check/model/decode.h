/* Turns a command and its reply into accesses. */
#pragma once

#include "base/array.h"
#include "harness/check/model/access.h"
#include "harness/history/history.h"

struct decoding {
    const struct slice *args;
    size_t count;
    const struct resp_value *reply; /* NULL if it is not known */
    struct access origin;           /* who, where and when, for every access */
    struct arena *arena;            /* for values that the history does not spell out */
    int variant;                    /* from the command's row in the table */
    ARRAY(struct access) accesses;
};

/* Replaces `accesses`. What it does not understand may have done anything to the keys named. */
void decode(struct decoding *decoding);

/* The rest is for the decoders. */

enum time_form {
    TIME_SECONDS_LEFT,
    TIME_MS_LEFT,
    TIME_UNIX_SECONDS,
    TIME_UNIX_MS,
};

/* Each returns false for arguments or a reply that it does not understand. */
typedef bool decoder(struct decoding *decoding);

decoder decode_get, decode_mget, decode_getex, decode_getdel, decode_getset, decode_strlen,
    decode_set, decode_setnx, decode_setex, decode_mset, decode_append, decode_incr, decode_delex,
    decode_delifeq;
decoder decode_del, decode_exists, decode_size, decode_type, decode_ttl, decode_expire,
    decode_persist, decode_flush, decode_swapdb, decode_debug;
decoder decode_hset, decode_hsetnx, decode_hsetex, decode_hget, decode_hmget, decode_hgetall,
    decode_hgetex, decode_hgetdel, decode_hexists, decode_hdel, decode_hincrby, decode_httl,
    decode_hexpire, decode_hpersist;
decoder decode_eval, decode_evalsha;

/* Delete the key, or give it a new TTL, if it holds `token`. */
bool decode_release(struct decoding *decoding, struct slice key, struct slice token);
bool decode_extend(struct decoding *decoding, struct slice key, struct slice token,
                   struct slice ms);

/* The results are valid until the next access is added. */
struct access *decoding_key(struct decoding *decoding, struct slice key);
struct access *decoding_field(struct decoding *decoding, struct slice field);
/* Anything may have happened to this key in any database, or to every key. */
void decoding_spoil_key(struct decoding *decoding, struct slice key);
void decoding_spoil_all(struct decoding *decoding);

bool reply_as_integer(const struct resp_value *reply, int64_t *number);
/* Whether the reply is unknown or a list of `count`. */
bool reply_has_items(const struct resp_value *reply, size_t count);
const struct resp_value *reply_item(const struct resp_value *reply, size_t index);

/* Each of these learns what it can from one kind of reply, which may be NULL. */
bool learn_value(struct access *access, const struct resp_value *reply);
bool learn_outcome(struct access *access, const struct resp_value *reply);
bool learn_ttl(struct access *access, const struct resp_value *reply, enum time_form form);
/* The reply counts those of all the accesses whose cells were `counted`. */
bool learn_count(struct decoding *decoding, enum presence counted);

void plan_set(struct access *access, struct slice value);
void plan_delete(struct access *access);
bool plan_deadline(struct access *access, struct slice amount, enum time_form form);
/* As EXPIRE does, which deletes when no time is left. */
bool plan_expire(struct access *access, struct slice amount, enum time_form form);
bool plan_add(struct decoding *decoding, struct access *access, int64_t amount);
/* Takes EX, PX, EXAT, PXAT, KEEPTTL or PERSIST at `*next`, and moves past it. */
bool plan_expiry_option(const struct decoding *decoding, size_t *next, struct access *access);
/* Takes EXPIRE's NX, XX, GT or LT. */
bool plan_expiry_guard(struct access *access, struct slice word);
