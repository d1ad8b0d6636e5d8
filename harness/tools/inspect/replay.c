#include "harness/tools/inspect/replay.h"

#include "base/contract.h"
#include "harness/cluster/sim/sim.h"
#include "persist/rdb_reader.h"
#include "server/dispatch.h"

struct aof_replay {
    struct playback_consumer consumer;
    struct sink sink;
    struct inspection *inspection;
    struct sim *sim;
    struct node *node;
    struct rdb_loader *loader;

    /* The base is also counted as it is, for its writer and for what a node cannot hold. */
    struct census base;
    struct rdb_reader *reader; /* of the base, and later of the outcome */
    struct buffer unread;
    size_t copied; /* bytes of the playback's input that `unread` has had */
};

static enum parse_status feed_base(struct playback_consumer *consumer, uint64_t file_size,
                                   struct buffer *input, struct error *error)
{
    struct aof_replay *replay = CONTAINER_OF(consumer, struct aof_replay, consumer);
    if (replay->loader == NULL) {
        struct rdb_load_options options =
            persistence_load_options(replay->node, replay->node->rules->aof_replay);
        options.size = file_size;
        replay->loader = rdb_loader_new(&options);
        replay->reader = rdb_reader_new(&replay->base.visitor, file_size);
    }
    buffer_append(&replay->unread, slice_skip(buffer_slice(input), replay->copied));
    enum parse_status status =
        rdb_reader_feed(replay->reader, &replay->unread, error) == PARSE_INVALID
            ? PARSE_INVALID
            : rdb_loader_feed(replay->loader, input, error);
    replay->copied = input->length;
    replay->inspection->rdb_version = rdb_reader_version(replay->reader);
    if (status == PARSE_DONE) {
        node_replace_dataset(replay->node, rdb_loader_take_dataset(replay->loader));
    }
    return status;
}

static void begin_commands(struct playback_consumer *consumer)
{
    CONTAINER_OF(consumer, struct aof_replay, consumer)->node->stream_client->db = 0;
}

static bool run_command(struct playback_consumer *consumer, const struct request *request,
                        struct error *error)
{
    (void)error;
    struct aof_replay *replay = CONTAINER_OF(consumer, struct aof_replay, consumer);
    struct node *node = replay->node;
    struct error ignored;
    unit_begin(node, node->rules->aof_replay);
    replay->inspection->commands++;
    replay->inspection->skipped_commands +=
        !dispatch_replay(node->stream_client, request, &ignored);
    unit_end(node);
    return true;
}

static bool count_outcome(struct sink *sink, struct slice bytes, struct error *error)
{
    struct aof_replay *replay = CONTAINER_OF(sink, struct aof_replay, sink);
    buffer_append(&replay->unread, bytes);
    return rdb_reader_feed(replay->reader, &replay->unread, error) != PARSE_INVALID;
}

struct aof_replay *aof_replay_new(struct inspection *inspection)
{
    struct aof_replay *replay = NEW(struct aof_replay);
    *replay = (struct aof_replay){.consumer = {feed_base, begin_commands, run_command},
                                  .sink = {count_outcome},
                                  .inspection = inspection,
                                  .sim = sim_new(0)};
    census_begin(&replay->base, inspection->census.at, inspection->census.at_creation);
    struct config *config = config_new();
    config->skips_unsupported = true;
    config->databases = 1024;
    struct error error;
    replay->node = node_start(sim_boot(sim_add_machine(replay->sim, "scratch")), config,
                              &sound_expiry_rules, &error);
    REQUIRE(replay->node != NULL);
    return replay;
}

struct playback_consumer *aof_replay_consumer(struct aof_replay *replay)
{
    return &replay->consumer;
}

static void take_over_from_base(struct census *census, struct census *base)
{
    buffer_free(&census->writer);
    census->writer = base->writer;
    base->writer = (struct buffer){0};
    census->has_creation_time = base->has_creation_time;
    census->created = base->created;
    memcpy(census->extras, base->extras, sizeof census->extras);
    for (enum rdb_kind kind = RDB_ARRAY; kind < RDB_KIND_COUNT; kind++) {
        census->kinds[kind] = base->kinds[kind];
        census->all.keys += base->kinds[kind].keys;
        census->all.with_ttl += base->kinds[kind].with_ttl;
        census->all.bytes += base->kinds[kind].bytes;
    }
}

bool aof_replay_finish(struct aof_replay *replay, struct error *error)
{
    struct census *census = &replay->inspection->census;
    bool at_creation = census->at_creation;
    census->at = replay->base.at;
    census->at_creation = false;
    rdb_reader_free(replay->reader);
    buffer_clear(&replay->unread);
    replay->reader = rdb_reader_new(&census->visitor, 0);
    struct rdb_save_options options = persistence_save_options(replay->node);
    bool ok = rdb_save(replay->node->dataset, &options, &replay->sink, error);
    census->at_creation = at_creation;
    take_over_from_base(census, &replay->base);

    rdb_reader_free(replay->reader);
    rdb_loader_free(replay->loader);
    buffer_free(&replay->unread);
    census_free(&replay->base);
    node_destroy(replay->node);
    sim_free(replay->sim);
    free(replay);
    return ok;
}
