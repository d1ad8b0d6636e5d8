/*
 * Cuts one direction of a connection into commands or replies, in bounded memory. One that is
 * longer than FRAME_LIMIT is abridged as it passes.
 */
#pragma once

#include "base/buffer.h"
#include "proto/request.h"
#include "proto/value.h"

#define FRAME_LIMIT (1 * MIB)
/* The first word of an abridged command. Its own words follow, the long ones as "(N bytes)". */
#define FRAME_ABRIDGED "(abridged)"

/* All zeroes is one that has read nothing. */
struct frames {
    int64_t taken;    /* how many bytes of the connection it has consumed */
    bool is_broken;   /* the bytes that follow are not RESP */
    bool is_abridged; /* the last frame was */
    bool lacks_words; /* and it had so many words that the last ones are missing */

    struct buffer unread;
    struct request_parser parser;
    /* Of the frame that is being abridged: */
    int64_t values_left;
    int64_t bytes_left; /* of a string, with its line end */
    char type;
    struct buffer text;
    ARRAY(struct slice) words;
};

/* After each call, take frames until there are none. Once it is broken, feed it no more. */
void frames_feed(struct frames *frames, struct slice bytes);

/* Passes over some of `unread` that is no frame, such as a snapshot. */
void frames_skip(struct frames *frames, size_t count);

/* Whether `unread` starts inside a frame that is being abridged. */
bool frames_is_skimming(const struct frames *frames);

/* The command is valid until the next call, and has no `raw` bytes if it was abridged. */
bool frames_take_command(struct frames *frames, struct request *request);
/* Free the reply before the next call. Of an abridged one, only the type is known. If it
 * is broken, `error` is as resp_parse leaves it. */
bool frames_take_reply(struct frames *frames, struct resp_value *reply, struct error *error);

void frames_free(struct frames *frames);
