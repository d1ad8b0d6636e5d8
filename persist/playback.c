#include "persist/playback.h"

#include <inttypes.h>

#include "persist/files.h"
#include "persist/rdb_reader.h"

#define CHUNK_SIZE (128 * KIB)

bool playback_add_file(struct playback *playback, const char *path, struct error *error)
{
    uint64_t size;
    if (!disk_file_size(playback->host, path, &size, error)) {
        return false;
    }
    ARRAY_PUSH(&playback->files, (struct playback_file){.path = text_copy(path), .size = size});
    playback->total_bytes += size;
    return true;
}

bool playback_add_directory(struct playback *playback, const struct aof_directory *directory,
                            struct error *error)
{
    bool ok = true;
    ARRAY_EACH(part, &directory->manifest.parts) {
        char *path = path_join(directory->path, part->name);
        ok = ok && (part->type == PART_HISTORY || playback_add_file(playback, path, error));
        free(path);
    }
    /* An older server's single file becomes a base, and has no increment until it has loaded. */
    if (ok && playback->files.count > 1 && manifest_last(&directory->manifest, PART_BASE) != NULL) {
        playback->files.items[0].is_complete = true;
    }
    return ok;
}

static void close_file(struct playback *playback)
{
    file_close(playback->file);
    playback->file = NULL;
    playback->file_offset = 0;
    buffer_free(&playback->input);
    aof_reader_free(&playback->reader);
    playback->phase = PLAYBACK_BETWEEN_FILES;
}

void playback_free(struct playback *playback)
{
    close_file(playback);
    ARRAY_EACH(file, &playback->files) {
        free(file->path);
    }
    ARRAY_FREE(&playback->files);
}

static const struct playback_file *current_file(const struct playback *playback)
{
    return &playback->files.items[playback->current];
}

static bool is_read_whole(const struct playback *playback)
{
    return playback->file_offset == current_file(playback)->size;
}

static bool next_file(struct playback *playback)
{
    close_file(playback);
    playback->current++;
    return true;
}

/* Stops at the size that the file had at first, as a running server may be adding to it. */
static bool read_chunk(struct playback *playback, struct error *error)
{
    uint64_t end = MIN(playback->file_offset + CHUNK_SIZE, current_file(playback)->size);
    while (playback->file_offset < end) {
        size_t count;
        if (!file_read(playback->file, &playback->input, end - playback->file_offset, &count,
                       error)) {
            return false;
        }
        if (count == 0) {
            return error_set(error, "it shrank while it was being read");
        }
        playback->file_offset += count;
        playback->read_bytes += count;
    }
    return true;
}

static void begin_commands(struct playback *playback)
{
    playback->reader =
        (struct aof_reader){.offset = playback->file_offset - playback->input.length};
    playback->phase = PLAYBACK_IN_COMMANDS;
    playback->consumer->begin_commands(playback->consumer);
}

static bool open_file(struct playback *playback, struct error *error)
{
    if (!playback->is_aof && current_file(playback)->size == 0) {
        return error_set(error, "at offset 0: it is empty");
    }
    playback->file = disk_open(playback->host, current_file(playback)->path, FILE_READ, error);
    if (playback->file == NULL || !read_chunk(playback, error)) {
        return false;
    }
    if (!playback->is_aof ||
        (playback->current == 0 && rdb_has_signature(buffer_slice(&playback->input)))) {
        playback->phase = PLAYBACK_IN_RDB;
    } else {
        begin_commands(playback);
    }
    return true;
}

static bool play_rdb(struct playback *playback, struct error *error)
{
    struct playback_consumer *consumer = playback->consumer;
    enum parse_status status =
        consumer->feed_rdb(consumer, current_file(playback)->size, &playback->input, error);
    if (status != PARSE_DONE) {
        return status == PARSE_INCOMPLETE && read_chunk(playback, error);
    }
    if (!playback->is_aof) {
        return next_file(playback);
    }
    begin_commands(playback);
    return true;
}

/* Only the file that was being appended to can be torn. A failed rewrite may have listed empty
 * ones after it. */
static bool accept_torn_tail(struct playback *playback, struct error *error)
{
    const struct playback_file *file = current_file(playback);
    uint64_t offset = playback->reader.offset;
    if (file->is_complete || playback->read_bytes < playback->total_bytes) {
        return error_set(error, "at offset %" PRIu64 ": it is cut short, and other files follow it",
                         offset);
    }
    playback->torn = (struct torn_tail){file->path, offset, file->size - offset};
    return next_file(playback);
}

static bool is_all_zeroes(struct slice bytes)
{
    return bytes.length == 0 ||
           (bytes.data[0] == '\0' && memcmp(bytes.data, bytes.data + 1, bytes.length - 1) == 0);
}

static bool skip_zeroes(struct playback *playback, struct error *error)
{
    buffer_clear(&playback->input);
    if (is_read_whole(playback)) {
        return accept_torn_tail(playback, error);
    }
    if (!read_chunk(playback, error)) {
        return false;
    }
    return is_all_zeroes(buffer_slice(&playback->input)) ||
           error_set(error, "%s", playback->damage.message);
}

/* `error` says what the unread input is, if it is not a torn tail. */
static bool judge_tail(struct playback *playback, const struct error *error)
{
    playback->damage = *error;
    playback->phase = PLAYBACK_IN_ZEROES;
    return aof_tail_is_torn(buffer_slice(&playback->input));
}

static bool play_commands(struct playback *playback, struct error *error)
{
    struct aof_reader *reader = &playback->reader;
    struct request request;
    enum parse_status status;
    while ((status = aof_reader_next(reader, &playback->input, &request, error)) == PARSE_DONE) {
        if (!playback->consumer->command(playback->consumer, &request, error)) {
            return error_wrap(error, "at offset %" PRIu64, reader->offset - request.raw.length);
        }
    }
    if (status == PARSE_INVALID) {
        return judge_tail(playback, error);
    }
    if (!is_read_whole(playback)) {
        return read_chunk(playback, error);
    }
    if (playback->input.length == 0) {
        return next_file(playback);
    }
    error_format(error, 0, "at offset %" PRIu64 ": a length reaches over the commands that follow",
                 reader->offset + reader->checked);
    return judge_tail(playback, error);
}

enum parse_status playback_step(struct playback *playback, struct error *error)
{
    static bool (*const steps[])(struct playback *, struct error *) = {
        [PLAYBACK_BETWEEN_FILES] = open_file,
        [PLAYBACK_IN_RDB] = play_rdb,
        [PLAYBACK_IN_COMMANDS] = play_commands,
        [PLAYBACK_IN_ZEROES] = skip_zeroes,
    };
    if (playback->current == playback->files.count) {
        return PARSE_DONE;
    }
    if (!steps[playback->phase](playback, error)) {
        error_prepend(error, "%s", current_file(playback)->path);
        return PARSE_INVALID;
    }
    return PARSE_INCOMPLETE;
}
