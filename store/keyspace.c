#include "store/keyspace.h"

#include "base/contract.h"
#include "store/hash.h"
#include "store/pack.h"

/* Random picks before RANDOMKEY concludes that visible keys are rare, and looks through all. */
enum {
    RANDOM_TRIES = 100
};

static uint64_t hash_of(const struct access *access, struct slice key)
{
    return table_hash(&access_database(access)->keys, key);
}

/* A key is local while its deadline is one that a writable replica's client set. */
static void update_local(const struct access *access, struct slice key, bool has_new_deadline)
{
    struct database *database = access_database(access);
    const struct entry *entry = table_find(&database->keys, key);
    struct wall_time due = entry == NULL ? NO_NEXT_DEADLINE : entry_next_deadline(entry);
    bool is_local = has_new_deadline ? access->policy->writes_local
                                     : local_keys_find(&database->local, key) != NULL;
    local_keys_note(&database->local, key, is_local ? due : NO_NEXT_DEADLINE);
}

static void announce(const struct access *access, struct slice key, bool has_new_deadline)
{
    if (access->policy->writes_local || access_database(access)->local.notes.count > 0) {
        update_local(access, key, has_new_deadline);
    }
    access->observer->changed(access, key);
}

static void reap(const struct access *access, struct entry *entry, uint64_t hash)
{
    database_remove(access_database(access), entry, hash);
    announce(access, entry_key(entry), false);
    access->observer->reaped(access, entry);
    access->observer->dispose(access, entry, REMOVAL_EXPIRED);
}

/* Removes a batch of expired fields, and returns how many. Finish with keyspace_collection_changed.
 */
static size_t reap_fields(const struct access *access, const struct entry *entry)
{
    struct value *hash = entry_collection(entry);
    struct slice names[HASH_EXPIRED_BATCH];
    size_t count = hash_list_expired(hash, access->now, names);
    if (count > 0) {
        /* The names have to outlive their fields. */
        struct pack copies = {0};
        pack_insert(&copies, 0, names, count);
        for (size_t i = 0, offset = 0; i < count; i++) {
            names[i] = pack_next(&copies, &offset);
            hash_remove(hash, names[i]);
        }
        access->observer->fields_reaped(access, entry, names, count);
        pack_free(&copies);
    }
    if (count < HASH_EXPIRED_BATCH) {
        hash_refresh_next_deadline(hash);
    }
    return count;
}

static bool may_have_expired_fields(const struct access *access, const struct entry *entry)
{
    return entry_type(entry) == VALUE_HASH &&
           entry_collection(entry)->next_deadline.ms < access->now.ms;
}

/* Returns whether the hash is still there. */
static bool settle_after_reaping(const struct access *access, struct entry *entry, size_t reaped)
{
    if (reaped == 0) {
        database_recount(access_database(access), entry);
        return true;
    }
    return !keyspace_collection_changed(access, entry);
}

/* Returns whether the entry is still there. */
static bool survives_reaping(const struct access *access, struct entry *entry, uint64_t hash)
{
    if (entry_is_expired(entry, access->now)) {
        reap(access, entry, hash);
        return false;
    }
    if (!may_have_expired_fields(access, entry)) {
        return true;
    }
    size_t reaped = 0;
    while (may_have_expired_fields(access, entry)) {
        reaped += reap_fields(access, entry);
    }
    return settle_after_reaping(access, entry, reaped);
}

static struct entry **find_slot(const struct access *access, struct slice key, uint64_t hash)
{
    struct entry **slot = table_find_slot(&access_database(access)->keys, key, hash);
    if (slot == NULL) {
        return NULL;
    }
    if (access->policy->on_expired == EXPIRED_REAP ||
        (access->policy->reaps_local &&
         local_keys_find(&access_database(access)->local, key) != NULL)) {
        return survives_reaping(access, *slot, hash) ? slot : NULL;
    }
    return access_sees_expired(access, *slot) ? NULL : slot;
}

struct entry *keyspace_peek(const struct access *access, struct slice key)
{
    struct entry **slot = find_slot(access, key, hash_of(access, key));
    if (access->counts != NULL) {
        access->counts->hits += slot != NULL;
        access->counts->misses += slot == NULL;
        if (slot == NULL && access->observer->missed != NULL) {
            access->observer->missed(access, key);
        }
    }
    return slot == NULL ? NULL : *slot;
}

struct entry *keyspace_find(const struct access *access, struct slice key)
{
    struct entry *entry = keyspace_peek(access, key);
    if (entry != NULL && access->usage != NULL) {
        entry->usage = usage_touch(access->usage, entry->usage, access->now) & USAGE_MASK;
    }
    return entry;
}

bool keyspace_shows(const struct access *access, struct slice key)
{
    const struct entry *entry = table_find(&access_database(access)->keys, key);
    return entry != NULL && !access_sees_expired(access, entry);
}

void keyspace_prepare_hash(const struct access *access, struct entry *hash)
{
    if (access->policy->writes_local) {
        REQUIRE(survives_reaping(access, hash, hash_of(access, entry_key(hash))));
    }
}

static uint32_t usage_after_put(const struct access *access, struct entry *const *old)
{
    if (access->usage == NULL) {
        return 0;
    }
    return old == NULL ? usage_of_new_key(access->usage, access->now)
                       : usage_touch(access->usage, (*old)->usage, access->now);
}

static void put(const struct access *access, struct entry *entry, bool has_new_deadline)
{
    /* Writing over a hidden key would be an expiry decision that nobody hears of. */
    REQUIRE(policy_allows_writes(access->policy));
    struct slice key = entry_key(entry);
    uint64_t hash = hash_of(access, key);
    struct entry **slot = find_slot(access, key, hash);
    entry->usage = usage_after_put(access, slot) & USAGE_MASK;
    if (slot == NULL && access->policy->writes_local) {
        /* Without a deletion, the AOF would replay this write on the hidden value. */
        struct entry *hidden = table_find(&access_database(access)->keys, key);
        if (hidden != NULL) {
            reap(access, hidden, hash);
        }
    }
    if (slot == NULL) {
        database_add(access_database(access), entry, hash);
        if (access->observer->created != NULL) {
            access->observer->created(access, key);
        }
    } else {
        struct entry *old = database_replace(access_database(access), slot, entry);
        access->observer->dispose(access, old, REMOVAL_SIDE_EFFECT);
    }
    announce(access, key, has_new_deadline);
}

void keyspace_put(const struct access *access, struct entry *entry)
{
    put(access, entry, true);
}

void keyspace_put_as_new(const struct access *access, struct entry *entry)
{
    put(access, entry, true);
    entry->usage = usage_after_put(access, NULL) & USAGE_MASK;
}

void keyspace_put_keeping_deadline(const struct access *access, struct entry *entry,
                                   const struct entry *old)
{
    entry_set_deadline(entry, old->deadline);
    put(access, entry, false);
}

void keyspace_take(const struct access *access, struct entry *entry)
{
    database_remove(access_database(access), entry, hash_of(access, entry_key(entry)));
    announce(access, entry_key(entry), false);
}

void keyspace_delete(const struct access *access, struct entry *entry, enum removal_cause cause)
{
    keyspace_take(access, entry);
    access->observer->dispose(access, entry, cause);
}

void keyspace_set_deadline(const struct access *access, struct entry *entry,
                           struct wall_time deadline)
{
    database_set_deadline(access_database(access), entry, deadline);
    announce(access, entry_key(entry), true);
}

void keyspace_clear_deadline(const struct access *access, struct entry *entry)
{
    database_clear_deadline(access_database(access), entry);
    announce(access, entry_key(entry), false);
}

char *keyspace_edit_string(const struct access *access, struct entry *entry, size_t length)
{
    entry = database_resize_string(access_database(access), entry, length);
    announce(access, entry_key(entry), false);
    return entry_writable_string(entry);
}

bool keyspace_collection_changed(const struct access *access, struct entry *entry)
{
    database_recount(access_database(access), entry);
    if (value_is_void(entry_collection(entry))) {
        keyspace_delete(access, entry, REMOVAL_SIDE_EFFECT);
        return true;
    }
    bool has_field_deadlines = entry_collection(entry)->next_deadline.ms != NO_NEXT_DEADLINE.ms;
    announce(access, entry_key(entry), has_field_deadlines && access->policy->writes_local);
    return false;
}

void keyspace_revised(const struct access *access, struct entry *entry)
{
    database_recount(access_database(access), entry);
    if (access->observer->revised != NULL) {
        access->observer->revised(access, entry_key(entry));
    }
}

struct entry *keyspace_random(const struct access *access, struct random *random)
{
    const struct table *keys = &access_database(access)->keys;
    for (int tries = 0; tries < RANDOM_TRIES && keys->count > 0; tries++) {
        struct slice key = entry_key(table_random(keys, random));
        struct entry **slot = find_slot(access, key, table_hash(keys, key));
        if (slot != NULL) {
            return *slot;
        }
    }
    struct table_walk walk = {.table = keys};
    struct entry *entry;
    do {
        entry = table_walk_next(&walk);
    } while (entry != NULL && access_sees_expired(access, entry));
    return entry;
}

size_t keyspace_reap_due_fields(const struct access *access)
{
    struct database *database = access_database(access);
    struct entry *alarms[KEYSPACE_REAP_BATCH];
    size_t count =
        deadline_index_list_expired(&database->alarms, access->now, alarms, COUNT_OF(alarms));
    size_t work = 0;
    for (size_t i = 0; i < count && work < KEYSPACE_REAP_BATCH; i++) {
        struct entry *entry = table_find(&database->keys, entry_key(alarms[i]));
        size_t reaped = 0;
        if (entry_is_expired(entry, access->now)) {
            reap(access, entry, hash_of(access, entry_key(entry)));
        } else {
            reaped = reap_fields(access, entry);
            settle_after_reaping(access, entry, reaped);
        }
        work += MAX(reaped, 1);
    }
    return work;
}

static size_t reap_due_keys(const struct access *access)
{
    struct database *database = access_database(access);
    /* Four passes, so that the cache misses of each overlap. */
    struct entry *due[KEYSPACE_REAP_BATCH];
    uint64_t hashes[KEYSPACE_REAP_BATCH];
    size_t count =
        deadline_index_list_expired(&database->deadlines, access->now, due, COUNT_OF(due));
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(access, entry_key(due[i]));
    }
    for (size_t i = 0; i < count; i++) {
        table_prefetch_bucket(&database->keys, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        reap(access, due[i], hashes[i]);
    }
    return count;
}

static size_t reap_due_local(const struct access *access)
{
    struct database *database = access_database(access);
    struct entry *notes[KEYSPACE_REAP_BATCH];
    size_t count =
        deadline_index_list_expired(&database->local.by_time, access->now, notes, COUNT_OF(notes));
    for (size_t i = 0; i < count; i++) {
        struct entry *entry = table_find(&database->keys, entry_key(notes[i]));
        if (survives_reaping(access, entry, hash_of(access, entry_key(entry)))) {
            update_local(access, entry_key(entry), false);
        }
    }
    return count;
}

size_t keyspace_reap_due(const struct access *access)
{
    if (!access->policy->sweeps && access->policy->reaps_local) {
        return reap_due_local(access);
    }
    struct database *database = access_database(access);
    if (database->next_deadline.ms >= access->now.ms) {
        return 0;
    }
    size_t count = reap_due_keys(access);
    count += keyspace_reap_due_fields(access);
    if (count < KEYSPACE_REAP_BATCH) {
        database_refresh_next_deadline(database);
    }
    return count;
}

bool keyspace_reap_if_due(const struct access *access, struct entry *entry)
{
    bool is_due = entry_is_expired(entry, access->now);
    if (is_due) {
        reap(access, entry, hash_of(access, entry_key(entry)));
    }
    return is_due;
}
