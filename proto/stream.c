#include "proto/stream.h"

struct replication_position stream_position(const struct stream *stream)
{
    return (struct replication_position){stream->id, stream_offset(stream), stream->db};
}

void stream_adopt(struct stream *stream, const struct replication_position *position)
{
    backlog_reset(&stream->backlog, position->offset);
    *stream = (struct stream){.id = position->id,
                              .is_recording = true,
                              .backlog = stream->backlog,
                              .db = position->db,
                              .must_select = true};
}

void stream_abandon(struct stream *stream, struct replication_id fresh_id)
{
    backlog_reset(&stream->backlog, stream_offset(stream));
    *stream = (struct stream){.id = fresh_id, .backlog = stream->backlog};
}

void stream_branch(struct stream *stream, struct replication_id id)
{
    if (stream->is_recording) {
        stream->previous_id = stream->id;
        stream->branch_offset = stream_offset(stream);
    }
    stream->id = id;
    stream->must_select = true;
}

enum resume_verdict stream_can_resume(const struct stream *stream, const struct replication_id *id,
                                      int64_t offset)
{
    bool is_current = replication_id_equal(id, &stream->id);
    if (!stream->is_recording || !(is_current || replication_id_equal(id, &stream->previous_id))) {
        return RESUME_UNKNOWN_HISTORY;
    }
    if (offset > (is_current ? stream_offset(stream) : stream->branch_offset)) {
        return RESUME_DIVERGED;
    }
    if (!backlog_reaches(&stream->backlog, offset)) {
        return RESUME_PAST_BACKLOG;
    }
    return is_current ? RESUME_BY_ID : RESUME_BY_PREVIOUS_ID;
}
