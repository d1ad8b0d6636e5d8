/*
 * A node's replication stream: which history its data belongs to, and how far along it is.
 * A primary writes it, a replica copies it, and it outlives every change of role.
 */
#pragma once

#include "proto/backlog.h"
#include "proto/position.h"

struct stream {
    struct replication_id id;
    /* The history that this one branched from, and the last offset that they share. */
    struct replication_id previous_id;
    int64_t branch_offset;

    /* Until there are replicas, writes are not recorded and the position means nothing. */
    bool is_recording;
    struct backlog backlog;

    unsigned db;
    bool must_select; /* a reader may be unsure of `db`, so the next write names it again */
};

enum resume_verdict {
    RESUME_BY_ID,
    RESUME_BY_PREVIOUS_ID,
    RESUME_UNKNOWN_HISTORY,
    RESUME_DIVERGED,     /* the replica has bytes that this history lacks */
    RESUME_PAST_BACKLOG, /* the bytes that it needs are forgotten */
};

static inline int64_t stream_offset(const struct stream *stream)
{
    return stream->backlog.end;
}

struct replication_position stream_position(const struct stream *stream);

/* Starts to record from `position`, with no past. */
void stream_adopt(struct stream *stream, const struct replication_position *position);
/* Stops recording. The data is about to leave its history, so it takes a fresh ID. */
void stream_abandon(struct stream *stream, struct replication_id fresh_id);
/* Goes on under a new ID. Replicas of the old history can still resume up to this point. */
void stream_branch(struct stream *stream, struct replication_id id);

/* Whether a replica that has `offset` bytes of history `id` can carry on from the backlog. */
enum resume_verdict stream_can_resume(const struct stream *stream, const struct replication_id *id,
                                      int64_t offset);
