/* Sorts accesses into cells, which can then be judged one at a time. */
#pragma once

#include "harness/check/facts/facts.h"
#include "harness/check/model/vocabulary.h"

struct cell {
    int db;
    struct slice key;
    struct slice field; /* `data` is NULL for a whole key */
    /* As they bear on this cell: a DEL of its hash deletes a field, and so on. */
    ARRAY(struct access) clients; /* by start */
    ARRAY(struct access) streams; /* link by link, each in its order */
    struct vocabulary vocabulary;
    bool is_hash;       /* whose key goes with its last field */
    bool may_lose_key;  /* of a field: its hash may expire as a whole */
    bool is_unstreamed; /* part of a bulk load, whose stream is not recorded */
    int64_t first_write;
};

/* Visits each cell that some reply tells of. `done` and `total` count accesses. */
typedef void cell_visitor(void *context, const struct cell *cell, size_t done, size_t total);
void cells_visit(const struct facts *facts, cell_visitor *visit, void *context);

/* The rules by which a node shows the cell to clients. */
struct model cell_model(const struct cell *cell, const struct facts *facts, int node,
                        bool is_primary);
