/*
 * The keys as one asker sees them at one moment. This is the only place where an expiry policy is
 * applied, and every change made through it reaches the observer.
 *
 * An entry pointer stays valid until that key is replaced, resized or deleted.
 */
#pragma once

#include "store/dataset.h"
#include "store/policy.h"
#include "store/usage.h"
#include "store/view.h"

/* Why an entry left the keyspace. */
enum removal_cause {
    REMOVAL_DEL,
    REMOVAL_UNLINK,
    REMOVAL_SIDE_EFFECT, /* overwritten, renamed over or emptied */
    REMOVAL_EXPIRED,
    REMOVAL_EVICTED,
    REMOVAL_CAUSE_COUNT,
};

struct access;

struct keyspace_observer {
    /* The key was created, changed or removed. */
    void (*changed)(const struct access *access, struct slice key);
    /* The policy reaped this entry; `dispose` follows. */
    void (*reaped)(const struct access *access, const struct entry *entry);
    /* The policy reaped these fields of a hash. If that left it empty, it is deleted next. */
    void (*fields_reaped)(const struct access *access, const struct entry *entry,
                          const struct slice *names, size_t count);
    /* These three may be NULL: see keyspace_revised; a key was stored under a free name; and a read
     * found no key. */
    void (*revised)(const struct access *access, struct slice key);
    void (*created)(const struct access *access, struct slice key);
    void (*missed)(const struct access *access, struct slice key);
    /* Takes ownership. */
    void (*dispose)(const struct access *access, struct entry *entry, enum removal_cause cause);
};

struct lookup_counts {
    uint64_t hits;
    uint64_t misses;
};

struct access {
    struct dataset *dataset;
    unsigned db;
    const struct expiry_policy *policy;
    struct wall_time now; /* the unit's one time sample */
    const struct keyspace_observer *observer;
    void *context;                /* the observer's */
    struct lookup_counts *counts; /* NULL for lookups that are not reads */
    struct usage_meter *usage;    /* NULL when using a key leaves no trace */
};

static inline struct database *access_database(const struct access *access)
{
    return access->dataset->databases[access->db];
}

/* A collection without the fields that the asker must not see. NULL gives an empty view. */
static inline struct view keyspace_view(const struct access *access, const struct entry *entry)
{
    const struct value *value = entry == NULL ? NULL : entry_collection(entry);
    return access->policy->on_expired == EXPIRED_LIVE ? view_of_stored(value)
                                                      : (struct view){value, access->now};
}

/* Whether the asker must act as if this stored entry were gone: it has expired, or it is a hash
 * whose fields all have. */
static inline bool access_sees_expired(const struct access *access, const struct entry *entry)
{
    return access->policy->on_expired != EXPIRED_LIVE &&
           (entry_is_expired(entry, access->now) ||
            (entry_type(entry) == VALUE_HASH && view_count(keyspace_view(access, entry)) == 0));
}

/* Whether setting this deadline amounts to a deletion. It never does for the stream or the AOF:
 * only the primary decides that. */
static inline bool access_is_past(const struct access *access, struct wall_time deadline)
{
    return deadline.ms <= access->now.ms && access->policy->on_expired != EXPIRED_LIVE;
}

/* NULL when the key is missing, hidden or has just been reaped. A policy that reaps leaves no
 * expired field in a hash that is found. */
struct entry *keyspace_find(const struct access *access, struct slice key);
/* The same, but it does not count as a use of the key. */
struct entry *keyspace_peek(const struct access *access, struct slice key);
/* Whether keyspace_find would find it. Changes nothing. */
bool keyspace_shows(const struct access *access, struct slice key);

/* Call before changing a hash that was found. No command can work around hidden fields, so an asker
 * that hides them, and yet writes, reaps them here. */
void keyspace_prepare_hash(const struct access *access, struct entry *hash);

/* Stores a new entry, with whatever deadline it has, in place of any other under its key. */
void keyspace_put(const struct access *access, struct entry *entry);
/* Likewise, but for eviction the uses of the key that it replaces do not count as its own. */
void keyspace_put_as_new(const struct access *access, struct entry *entry);
/* In place of `old`, which has a deadline. That deadline stays with whoever set it. */
void keyspace_put_keeping_deadline(const struct access *access, struct entry *entry,
                                   const struct entry *old);
void keyspace_delete(const struct access *access, struct entry *entry, enum removal_cause cause);
/* Removes the entry and gives it to the caller. */
void keyspace_take(const struct access *access, struct entry *entry);

void keyspace_set_deadline(const struct access *access, struct entry *entry,
                           struct wall_time deadline);
void keyspace_clear_deadline(const struct access *access, struct entry *entry);

/* Makes a string `length` bytes long, keeping its deadline, and returns its bytes for writing. */
char *keyspace_edit_string(const struct access *access, struct entry *entry, size_t length);

/* Call after changing a collection. Deletes a void one, and then returns true. */
bool keyspace_collection_changed(const struct access *access, struct entry *entry);
/* Call after changing only the groups or counters of a stream, which WATCH does not notice. */
void keyspace_revised(const struct access *access, struct entry *entry);

/* A visible entry, or NULL when there is none. */
struct entry *keyspace_random(const struct access *access, struct random *random);

enum {
    KEYSPACE_REAP_BATCH = 48
};

/* The `exact` engine's step: reaps up to a batch of the keys that are due in the selected
 * database, and about a batch of the fields. Returns how many; with 0, nothing there is due.
 * Under a policy that does not sweep, it reaps only local keys. */
size_t keyspace_reap_due(const struct access *access);
/* The fields' half of that step, which both engines use. A hash that turns out to have nothing
 * due counts as one. */
size_t keyspace_reap_due_fields(const struct access *access);
/* The `sampling` engine's step. True if it reaped the key. */
bool keyspace_reap_if_due(const struct access *access, struct entry *entry);
