#include "harness/cluster/sim/audit.h"

#include <inttypes.h>

#include "server/node.h"
#include "store/digest.h"

enum {
    /* A digest reads every key, so the more there are, the fewer offsets get one. */
    KEYS_PER_TURN = 4,
    BYTES_AS_DEAR_AS_A_KEY = 1024,
    MOST_KEYS = 1000,
    MOST_WITNESSES = 100000,
};

struct witness {
    int64_t offset;
    size_t node;
    struct digest digest;
};

/* What is known of one replication ID. */
struct ledger {
    struct replication_id id;
    int64_t written;                 /* by its primary; -1 if that is outside the cluster */
    ARRAY(struct witness) witnesses; /* by offset */
};

static struct ledger *ledger_of(struct audit *audit, const struct replication_id *id)
{
    ARRAY_EACH(ledger, &audit->ledgers) {
        if (replication_id_equal(&(*ledger)->id, id)) {
            return *ledger;
        }
    }
    struct ledger *ledger = NEW(struct ledger);
    *ledger = (struct ledger){.id = *id, .written = -1};
    ARRAY_PUSH(&audit->ledgers, ledger);
    return ledger;
}

static const char *name_of(const struct audit *audit, size_t node)
{
    return audit->scenario->nodes.items[node].name;
}

static void check_progress(struct audit *audit, size_t index, bool is_author)
{
    struct ledger *ledger = audit->nodes[index].ledger;
    int64_t offset = audit->nodes[index].offset;
    if (is_author) {
        ledger->written = MAX(ledger->written, offset);
    } else if (ledger->written >= 0 && offset > ledger->written) {
        audit->breach = text_format("a replica ran ahead: %s is at offset %" PRId64
                                    ", but its primary has written only %" PRId64 " bytes",
                                    name_of(audit, index), offset, ledger->written);
    }
}

/* The choice depends on the offset and the size alone, so sound nodes mostly choose alike. */
static bool deserves_digest(const struct node *node)
{
    size_t keys = 0;
    for (unsigned db = 0; db < node->dataset->count; db++) {
        keys += database_count(node->dataset->databases[db]);
    }
    struct random by_offset = {(uint64_t)stream_offset(&node->stream)};
    size_t weight = keys + 1 + dataset_footprint(node->dataset) / BYTES_AS_DEAR_AS_A_KEY;
    return keys <= MOST_KEYS && random_fraction(&by_offset) * (double)weight < KEYS_PER_TURN;
}

/* Replicas trail by little, so the search starts at the end. */
static size_t place_after(const struct ledger *ledger, int64_t offset)
{
    size_t place = ledger->witnesses.count;
    while (place > 0 && ledger->witnesses.items[place - 1].offset > offset) {
        place--;
    }
    return place;
}

static void check_data(struct audit *audit, size_t index, const struct node *node)
{
    struct ledger *ledger = audit->nodes[index].ledger;
    struct witness now = {audit->nodes[index].offset, index,
                          digest_of_dataset(node->dataset, DIGEST_DEADLINES)};
    size_t place = place_after(ledger, now.offset);
    const struct witness *earlier = place > 0 ? &ledger->witnesses.items[place - 1] : NULL;
    if (earlier != NULL && earlier->offset == now.offset) {
        if (!digest_equal(earlier->digest, now.digest)) {
            audit->breach =
                text_format("the data diverged: at offset %" PRId64
                            " of one history, %s holds other data than %s did",
                            now.offset, name_of(audit, index), name_of(audit, earlier->node));
        }
    } else if (place == ledger->witnesses.count) {
        ledger->witnesses.count %= MOST_WITNESSES;
        ARRAY_PUSH(&ledger->witnesses, now);
    }
}

void audit_node(struct audit *audit, size_t index, const struct node *node)
{
    const struct stream *stream = &node->stream;
    struct audited *last = &audit->nodes[index];
    audit->data_may_differ |= node_client_policy(node)->writes_local;
    if (audit->is_off || !stream->is_recording || audit->breach != NULL || node_is_loading(node)) {
        return;
    }
    bool same_history =
        last->ledger != NULL && replication_id_equal(&last->ledger->id, &stream->id);
    /* A primary may write and step down in one turn. */
    bool is_author = !node_is_replica(node) || (same_history && last->is_primary);
    last->is_primary = !node_is_replica(node);
    if (same_history && last->offset == stream_offset(stream) && last->changes == node->changes) {
        return;
    }
    last->ledger = same_history ? last->ledger : ledger_of(audit, &stream->id);
    last->offset = stream_offset(stream);
    last->changes = node->changes;
    check_progress(audit, index, is_author);
    /* Half of a slow script is at no offset. */
    if (audit->breach == NULL && !audit->data_may_differ && !node_is_busy(node) &&
        deserves_digest(node)) {
        check_data(audit, index, node);
    }
}

void audit_free(struct audit *audit)
{
    ARRAY_EACH(ledger, &audit->ledgers) {
        ARRAY_FREE(&(*ledger)->witnesses);
        free(*ledger);
    }
    ARRAY_FREE(&audit->ledgers);
    free(audit->breach);
}
