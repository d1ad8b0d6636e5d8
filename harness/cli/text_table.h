/* Text in aligned columns. Set `columns` and zero the rest. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

struct text_table {
    size_t columns;
    const char *indent; /* may be NULL */
    bool is_markdown;
    ARRAY(struct buffer) cells;
};

/* The next cell, row by row. It is valid until the next call. */
struct buffer *text_table_cell(struct text_table *table);
/* Appends a line for each row, and frees the table. */
void text_table_finish(struct text_table *table, struct buffer *out);

/* In characters of UTF-8. */
size_t text_width(struct slice text);
