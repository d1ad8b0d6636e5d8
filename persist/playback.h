/* Reads an RDB file, or the files of an AOF in order, a chunk at a time. It changes none. */
#pragma once

#include "persist/aof_directory.h"
#include "persist/aof_reader.h"

/* Embed one in the state that it works on. */
struct playback_consumer {
    /* As rdb_reader_feed. Called for the first file only, if it starts with an RDB. */
    enum parse_status (*feed_rdb)(struct playback_consumer *consumer, uint64_t file_size,
                                  struct buffer *input, struct error *error);
    /* Comes before each file's commands, which start in database 0. */
    void (*begin_commands)(struct playback_consumer *consumer);
    bool (*command)(struct playback_consumer *consumer, const struct request *request,
                    struct error *error);
};

struct playback_file {
    char *path;
    uint64_t size;
    bool is_complete; /* nothing was ever appended to it, so it cannot be torn */
};

struct torn_tail {
    const char *path; /* NULL when there is none */
    uint64_t offset;  /* where the last whole unit ends */
    uint64_t length;
};

enum playback_phase {
    PLAYBACK_BETWEEN_FILES,
    PLAYBACK_IN_RDB,
    PLAYBACK_IN_COMMANDS,
    PLAYBACK_IN_ZEROES,
};

/* Set the first three, zero the rest, and add the files. */
struct playback {
    struct host *host;
    struct playback_consumer *consumer;
    bool is_aof;

    ARRAY(struct playback_file) files;
    uint64_t total_bytes;
    uint64_t read_bytes;
    struct torn_tail torn;

    size_t current;
    enum playback_phase phase;
    struct file *file;
    uint64_t file_offset; /* of the end of `input` */
    struct buffer input;
    struct aof_reader reader;
    struct error damage; /* why the commands ended, should anything but zeroes follow */
};

bool playback_add_file(struct playback *playback, const char *path, struct error *error);
bool playback_add_directory(struct playback *playback, const struct aof_directory *directory,
                            struct error *error);
void playback_free(struct playback *playback);

/* PARSE_INCOMPLETE until every file is read. Errors name the file. A torn tail at the very end is
 * no error here: see `torn`. */
enum parse_status playback_step(struct playback *playback, struct error *error);
