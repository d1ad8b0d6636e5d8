#include "harness/check/model/decode.h"

struct known_command {
    const char *name;
    size_t least_words;
    decoder *decode;
    int variant;
};

static const struct known_command known_commands[] = {
    {"get", 2, decode_get, 0},
    {"set", 3, decode_set, 0},
    {"del", 2, decode_del, 0},
    {"unlink", 2, decode_del, 0},
    {"append", 3, decode_append, 0},
    {"incr", 2, decode_incr, 1},
    {"incrby", 3, decode_incr, 1},
    {"decr", 2, decode_incr, -1},
    {"decrby", 3, decode_incr, -1},
    {"mget", 2, decode_mget, 0},
    {"getex", 2, decode_getex, 0},
    {"getdel", 2, decode_getdel, 0},
    {"getset", 3, decode_getset, 0},
    {"strlen", 2, decode_strlen, 0},
    {"setnx", 3, decode_setnx, 0},
    {"setex", 4, decode_setex, TIME_SECONDS_LEFT},
    {"psetex", 4, decode_setex, TIME_MS_LEFT},
    {"mset", 3, decode_mset, 0},
    {"delex", 2, decode_delex, 0},
    {"delifeq", 3, decode_delifeq, 0},
    {"exists", 2, decode_exists, 0},
    {"touch", 2, decode_exists, 0},
    {"type", 2, decode_type, 0},
    {"llen", 2, decode_size, 0},
    {"scard", 2, decode_size, 0},
    {"zcard", 2, decode_size, 0},
    {"ttl", 2, decode_ttl, TIME_SECONDS_LEFT},
    {"pttl", 2, decode_ttl, TIME_MS_LEFT},
    {"expiretime", 2, decode_ttl, TIME_UNIX_SECONDS},
    {"pexpiretime", 2, decode_ttl, TIME_UNIX_MS},
    {"expire", 3, decode_expire, TIME_SECONDS_LEFT},
    {"pexpire", 3, decode_expire, TIME_MS_LEFT},
    {"expireat", 3, decode_expire, TIME_UNIX_SECONDS},
    {"pexpireat", 3, decode_expire, TIME_UNIX_MS},
    {"persist", 2, decode_persist, 0},
    {"hset", 4, decode_hset, true},
    {"hmset", 4, decode_hset, false},
    {"hsetnx", 4, decode_hsetnx, 0},
    {"hsetex", 6, decode_hsetex, 0},
    {"hget", 3, decode_hget, 0},
    {"hmget", 3, decode_hmget, 0},
    {"hgetall", 2, decode_hgetall, 0},
    {"hgetex", 5, decode_hgetex, 0},
    {"hgetdel", 5, decode_hgetdel, 0},
    {"hexists", 3, decode_hexists, 0},
    {"hdel", 3, decode_hdel, 0},
    {"hincrby", 4, decode_hincrby, 0},
    {"httl", 5, decode_httl, TIME_SECONDS_LEFT},
    {"hpttl", 5, decode_httl, TIME_MS_LEFT},
    {"hexpiretime", 5, decode_httl, TIME_UNIX_SECONDS},
    {"hpexpiretime", 5, decode_httl, TIME_UNIX_MS},
    {"hexpire", 6, decode_hexpire, TIME_SECONDS_LEFT},
    {"hpexpire", 6, decode_hexpire, TIME_MS_LEFT},
    {"hexpireat", 6, decode_hexpire, TIME_UNIX_SECONDS},
    {"hpexpireat", 6, decode_hexpire, TIME_UNIX_MS},
    {"hpersist", 5, decode_hpersist, 0},
    {"eval", 3, decode_eval, 0},
    {"evalsha", 3, decode_evalsha, 0},
    {"fcall", 3, decode_evalsha, 0},
    {"flushdb", 1, decode_flush, false},
    {"flushall", 1, decode_flush, true},
    {"swapdb", 1, decode_swapdb, 0},
    {"debug", 2, decode_debug, 0},
};

/* They change no live key, and the checks learn nothing about one from them. */
static const char *const harmless_commands[] = {
    "ping",     "select",   "multi",       "exec",      "discard",  "watch",      "unwatch",
    "replconf", "wait",     "waitaof",     "info",      "config",   "client",     "dbsize",
    "keys",     "scan",     "randomkey",   "object",    "memory",   "dump",       "echo",
    "publish",  "script",   "getrange",    "substr",    "getbit",   "bitcount",   "hlen",
    "hkeys",    "hvals",    "hstrlen",     "hscan",     "lrange",   "lindex",     "hrandfield",
    "lpos",     "smembers", "sismember",   "sscan",     "sinter",   "sunion",     "smismember",
    "sdiff",    "zrange",   "srandmember", "zscore",    "zmscore",  "zrank",      "zrangebyscore",
    "zcount",   "zscan",    "zrevrange",   "eval_ro",   "fcall_ro", "evalsha_ro", "xrange",
    "xlen",     "save",     "bgsave",      "replicaof", "slaveof",  "shutdown",   "bgrewriteaof",
};

static const struct known_command *find_known(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(known_commands); i++) {
        if (slice_is(name, known_commands[i].name)) {
            return &known_commands[i];
        }
    }
    return NULL;
}

static bool is_harmless(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(harmless_commands); i++) {
        if (slice_is(name, harmless_commands[i])) {
            return true;
        }
    }
    return false;
}

struct access *decoding_key(struct decoding *decoding, struct slice key)
{
    ARRAY_PUSH(&decoding->accesses, decoding->origin);
    struct access *access = ARRAY_LAST(&decoding->accesses);
    access->key = key;
    return access;
}

struct access *decoding_field(struct decoding *decoding, struct slice field)
{
    struct access *access = decoding_key(decoding, decoding->args[1]);
    access->scope = SCOPE_FIELD;
    access->field = field;
    return access;
}

void decoding_spoil_key(struct decoding *decoding, struct slice key)
{
    struct access *access = decoding_key(decoding, key);
    access->db = ANY_DB;
    access->change = CHANGE_ANYTHING;
}

void decoding_spoil_all(struct decoding *decoding)
{
    decoding_spoil_key(decoding, SLICE(""));
    ARRAY_LAST(&decoding->accesses)->scope = SCOPE_DATABASE;
}

/* A reply that shows whether the cell was there also shows whether such a guard held. */
static void settle_outcome(struct access *access)
{
    enum presence presence = access->saw.presence;
    if (access->outcome != OUTCOME_EITHER || (presence != SAW_ABSENT && presence != SAW_PRESENT)) {
        return;
    }
    unsigned held = presence == SAW_ABSENT ? IF_ABSENT : IF_PRESENT;
    if (access->guards & (IF_ABSENT | IF_PRESENT) & ~held) {
        access->outcome = OUTCOME_REFUSED;
    } else if (access->guards == held) {
        access->outcome = OUTCOME_APPLIED;
    }
}

static bool understand(struct decoding *decoding)
{
    const struct known_command *known = find_known(decoding->args[0]);
    bool is_script =
        known != NULL && (known->decode == decode_eval || known->decode == decode_evalsha);
    /* Only a script can fail after it has written. */
    if (decoding->reply != NULL && decoding->reply->type == RESP_ERROR && !is_script) {
        return true;
    }
    if (known == NULL) {
        return is_harmless(decoding->args[0]);
    }
    decoding->variant = known->variant;
    return decoding->count >= known->least_words && known->decode(decoding);
}

void decode(struct decoding *decoding)
{
    decoding->accesses.count = 0;
    if (!understand(decoding)) {
        decoding->accesses.count = 0;
        for (size_t i = 1; i < decoding->count; i++) {
            decoding_spoil_key(decoding, decoding->args[i]);
        }
    }
    ARRAY_EACH(access, &decoding->accesses) {
        settle_outcome(access);
    }
}
