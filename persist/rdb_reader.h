/*
 * Reads an RDB as its bytes arrive, and shows a visitor what it holds. It never needs more at
 * once than one string, element or packed container, and allocates nothing for a length that is
 * only announced.
 */
#pragma once

#include "base/buffer.h"
#include "persist/rdb_visitor.h"
#include "proto/parse.h"

struct rdb_reader;

/* `size` is the most that the RDB can take, or 0 if that is not known. With it, a truncated file
 * or a damaged length is refused at once, and no caller is left waiting for more. */
struct rdb_reader *rdb_reader_new(struct rdb_visitor *visitor, uint64_t size);
/* Accepts NULL. */
void rdb_reader_free(struct rdb_reader *reader);

/* Consumes what it can, and nothing past the RDB's end. Errors name the offset and the key.
 * PARSE_DONE means that the checksum, if there is one, matched. */
enum parse_status rdb_reader_feed(struct rdb_reader *reader, struct buffer *input,
                                  struct error *error);

/* How many bytes it has consumed. */
uint64_t rdb_reader_offset(const struct rdb_reader *reader);
/* 0 until the header is read. */
unsigned rdb_reader_version(const struct rdb_reader *reader);

/* Whether a file that starts with these bytes claims to be an RDB. */
bool rdb_has_signature(struct slice start);

/* Whether this is a DUMP payload of a version that we read, with the right checksum. */
bool rdb_payload_is_intact(struct slice payload);
unsigned rdb_payload_version(struct slice payload);
/* Shows the visitor the value in an intact payload, as a key with no name or deadline. */
bool rdb_read_payload(struct slice payload, struct rdb_visitor *visitor, struct error *error);
