/*
 * Reads the commands of one AOF file. It yields those of a transaction only once the EXEC has
 * arrived, without the MULTI and the EXEC, so that a file can be cut wherever it has stopped.
 */
#pragma once

#include "proto/request.h"

/* Set `offset` to where the commands begin in the file, and zero the rest. */
struct aof_reader {
    uint64_t offset; /* of the first byte that is not consumed */
    struct request_parser parser;
    size_t checked;   /* bytes of an unfinished transaction that are whole commands */
    size_t unit_left; /* bytes of a whole transaction that are still to be yielded */
};

void aof_reader_free(struct aof_reader *reader);

/* Consumes the next command. Its arguments are valid until `input` is appended to. */
enum parse_status aof_reader_next(struct aof_reader *reader, struct buffer *input,
                                  struct request *request, struct error *error);

/*
 * Whether `tail`, which the reader could not consume, is what a crash leaves at the end of a file:
 * the start of a unit, and perhaps zeroes where a write was lost.
 */
bool aof_tail_is_torn(struct slice tail);
