/* Records as short phrases for people. Bytes from users are escaped, and long ones cut. */
#pragma once

#include "base/buffer.h"
#include "harness/history/history.h"

/* "4.98 s", "250 ms", "2.5 h". The sign is dropped. */
void describe_duration(struct buffer *out, int64_t duration_us);
/* A moment of the run: "12.345 s". */
void describe_time(struct buffer *out, int64_t time);
/* A key, field or value. */
void describe_bytes(struct buffer *out, struct slice bytes);
/* The same, but a long one is cut around the first byte in which it differs from `other`. Use it
 * for both sides of "X, not Y". */
void describe_bytes_unlike(struct buffer *out, struct slice bytes, struct slice other);
/* How many bytes two values share at their start. */
size_t describe_common_length(struct slice a, struct slice b);
/* Whether describe_bytes would leave some of it out. */
bool describe_cuts(struct slice bytes);
/* "SET lock bob NX PX 4000" */
void describe_command(struct buffer *out, const struct slice *args, size_t count);
/* "OK", "nil", "[1, -2]" */
void describe_reply(struct buffer *out, const struct resp_value *reply);
/* Its reply, or "(no reply)". */
void describe_outcome(struct buffer *out, const struct history_operation *operation);
/* "c1 at b: GET lock -> nil" */
void describe_operation(struct buffer *out, const struct history *history, size_t operation);
/* "b was promoted", "b's clock was set 5 s fast" */
void describe_event(struct buffer *out, const struct history *history, size_t event);
