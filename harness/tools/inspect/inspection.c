#include "harness/tools/inspect/inspection.h"

#include "harness/cli/terminal.h"
#include "harness/tools/inspect/locate.h"
#include "harness/tools/inspect/replay.h"
#include "persist/rdb_reader.h"

struct rdb_pass {
    struct playback_consumer consumer;
    struct inspection *inspection;
    struct rdb_reader *reader;
};

static enum parse_status feed_census(struct playback_consumer *consumer, uint64_t file_size,
                                     struct buffer *input, struct error *error)
{
    struct rdb_pass *pass = CONTAINER_OF(consumer, struct rdb_pass, consumer);
    if (pass->reader == NULL) {
        pass->reader = rdb_reader_new(&pass->inspection->census.visitor, file_size);
    }
    enum parse_status status = rdb_reader_feed(pass->reader, input, error);
    pass->inspection->rdb_version = rdb_reader_version(pass->reader);
    return status;
}

static bool play(struct playback *playback, struct playback_consumer *consumer, struct error *error)
{
    playback->consumer = consumer;
    progress_begin();
    enum parse_status status;
    while ((status = playback_step(playback, error)) == PARSE_INCOMPLETE) {
        progress_show("Reading: %.0f%%",
                      100.0 * (double)playback->read_bytes / (double)MAX(playback->total_bytes, 1));
    }
    progress_clear();
    playback->consumer = NULL;
    return status == PARSE_DONE;
}

static bool inspect_rdb(struct inspection *inspection, struct error *error)
{
    struct rdb_pass pass = {.consumer = {.feed_rdb = feed_census}, .inspection = inspection};
    bool ok = play(&inspection->playback, &pass.consumer, error);
    rdb_reader_free(pass.reader);
    return ok;
}

static bool inspect_aof(struct inspection *inspection, struct error *error)
{
    struct aof_replay *replay = aof_replay_new(inspection);
    bool was_read = play(&inspection->playback, aof_replay_consumer(replay), error);
    return aof_replay_finish(replay, error) && was_read;
}

bool inspection_run(struct inspection *inspection, struct host *host, const char *path,
                    struct error *error)
{
    inspection->playback.host = host;
    bool ok = locate_files(&inspection->playback, path, error) &&
              (inspection->playback.is_aof ? inspect_aof : inspect_rdb)(inspection, error);
    census_finish(&inspection->census);
    return ok;
}

void inspection_free(struct inspection *inspection)
{
    playback_free(&inspection->playback);
    census_free(&inspection->census);
}
