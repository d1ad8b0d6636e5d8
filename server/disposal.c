#include "server/disposal.h"

#include "server/node.h"

enum {
    /* Handing over a job costs about as much as freeing this many blocks. */
    MOST_BLOCKS_INLINE = 64,
    FREE_COST_NS = 150,
    LONGEST_IN_BATCH = 256,
};

/* It owns an entry or a database. */
struct free_job {
    struct job job;
    struct node *node;
    struct entry *entry;
    struct database *database;
    size_t objects;
    size_t bytes;
};

static void work(struct job *job)
{
    struct free_job *garbage = CONTAINER_OF(job, struct free_job, job);
    entry_free(garbage->entry);
    if (garbage->database != NULL) {
        database_free(garbage->database);
    }
}

static void done(struct job *job)
{
    struct free_job *garbage = CONTAINER_OF(job, struct free_job, job);
    garbage->node->disposal.pending_objects -= garbage->objects;
    garbage->node->disposal.pending_bytes -= garbage->bytes;
    garbage->node->stats.lazily_freed += garbage->objects;
    free(garbage);
}

static void free_later(struct node *node, struct free_job description)
{
    struct free_job *garbage = NEW(struct free_job);
    *garbage = description;
    garbage->job = (struct job){.work = work, .done = done};
    garbage->node = node;
    node->disposal.pending_objects += garbage->objects;
    node->disposal.pending_bytes += garbage->bytes;
    host_submit_job(node->host, JOB_QUEUE_FREE, &garbage->job);
}

static size_t block_count(const struct entry *entry)
{
    const struct value *value = entry_collection(entry);
    switch (value->encoding) {
    case ENCODING_HASHTABLE:
    case ENCODING_SKIPLIST:
        return value_count(value);
    case ENCODING_QUICKLIST:
        return entry_footprint(entry) / (8 * KIB);
    case ENCODING_STREAM:
        return entry_footprint(entry) / KIB;
    default:
        return 1;
    }
}

static bool is_lazy(const struct config *config, enum removal_cause cause)
{
    const bool by_cause[REMOVAL_CAUSE_COUNT] = {
        [REMOVAL_DEL] = config->lazy_user_del,           [REMOVAL_UNLINK] = true,
        [REMOVAL_SIDE_EFFECT] = config->lazy_server_del, [REMOVAL_EXPIRED] = config->lazy_expire,
        [REMOVAL_EVICTED] = config->lazy_eviction,
    };
    return by_cause[cause];
}

void disposal_free_batch(struct disposal *disposal)
{
    for (size_t i = 0; i < disposal->batch_count; i++) {
        entry_free(disposal->batch[i]);
    }
    disposal->batch_count = 0;
}

void dispose_entry(struct node *node, struct entry *entry, enum removal_cause cause)
{
    struct disposal *disposal = &node->disposal;
    if (entry_type(entry) == VALUE_STRING &&
        entry_key(entry).length + entry_string(entry).length <= LONGEST_IN_BATCH) {
        disposal->batch[disposal->batch_count++] = entry;
        if (disposal->batch_count == DISPOSAL_BATCH) {
            disposal_free_batch(disposal);
        }
        return;
    }
    size_t blocks = entry_type(entry) == VALUE_STRING ? 1 : block_count(entry);
    if (blocks > MOST_BLOCKS_INLINE && is_lazy(node->config, cause)) {
        free_later(
            node, (struct free_job){.entry = entry, .objects = 1, .bytes = entry_footprint(entry)});
        return;
    }
    if (blocks > 1) {
        host_bill(node->host, (int64_t)blocks * FREE_COST_NS);
    }
    entry_free(entry);
}

void dispose_database(struct node *node, struct database *database, bool lazily)
{
    if (lazily) {
        free_later(node, (struct free_job){.database = database,
                                           .objects = database_count(database),
                                           .bytes = database_footprint(database)});
    } else {
        host_bill(node->host, (int64_t)database_count(database) * FREE_COST_NS);
        database_free(database);
    }
}
