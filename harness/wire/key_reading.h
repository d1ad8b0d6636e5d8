/* The reading of one key, shared by the key reader and the files that know each type. */
#pragma once

#include "base/number.h"
#include "harness/wire/key_reader.h"

#define PAGE "500"

enum {
    PAGE_SIZE = 500
};

struct key_reading;
/* A reply of the wrong shape only spoils the state, like a key that changes while it is read:
 * either way it will not read the same twice. */
typedef void reading_handler(struct key_reading *reading, const struct resp_value *reply);

/* It has one command under way at a time. */
struct key_reading {
    struct key_reader *reader;
    struct slice key;
    struct key_state *state;
    reading_handler *handler;
    char command[16];
    bool takes_errors; /* other than those that refuse the client, whatever it asks */
    char cursor[2 * NUMBER_TEXT_SIZE];
    size_t index;
    size_t kept;
    struct slice *groups;
    size_t group_count;
};

void reading_ask(struct key_reading *reading, const struct slice *args, size_t count,
                 reading_handler *handler);
#define READING_ASK(reading, handler, ...)                                                         \
    reading_ask(reading, (const struct slice[]){__VA_ARGS__},                                      \
                COUNT_OF(((const struct slice[]){__VA_ARGS__})), handler)

uint64_t digest_of_reply(const struct resp_value *reply, uint64_t seed);
/* Copies what it keeps. The result is valid until the next one is added. */
struct element *reading_add_element(struct key_reading *reading, struct slice name,
                                    struct slice value);
/* Sorts the elements, and drops those that a scan returned twice. */
void reading_sort_elements(struct key_reading *reading);

/* key_values.c */
void read_value(struct key_reading *reading);
/* key_streams.c */
void read_stream(struct key_reading *reading);
