#include "harness/cli/text_table.h"

enum {
    GAP = 2
};

size_t text_width(struct slice text)
{
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++) {
        width += (text.data[i] & 0xc0) != 0x80;
    }
    return width;
}

struct buffer *text_table_cell(struct text_table *table)
{
    ARRAY_PUSH(&table->cells, (struct buffer){0});
    return ARRAY_LAST(&table->cells);
}

static void end_line(struct buffer *out)
{
    while (out->length > 0 && out->data[out->length - 1] == ' ') {
        buffer_truncate(out, out->length - 1);
    }
    buffer_append_byte(out, '\n');
}

static void append_rule(struct buffer *out, size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        buffer_append_text(out, "|---");
    }
    buffer_append_text(out, "|\n");
}

static void append_as_markdown(struct buffer *out, struct slice text)
{
    for (const char *c = text.data; c < text.data + text.length; c++) {
        if (*c == '\n' || *c == '\r') {
            buffer_append_byte(out, ' ');
        } else {
            buffer_printf(out, strchr("\\|<>*_`[]&~$@#", *c) != NULL ? "\\%c" : "%c", *c);
        }
    }
}

void text_table_finish(struct text_table *table, struct buffer *out)
{
    size_t *widths = allocate_zeroed(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t width = text_width(buffer_slice(&table->cells.items[i]));
        widths[i % table->columns] = MAX(widths[i % table->columns], width);
    }
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t column = i % table->columns;
        struct slice cell = buffer_slice(&table->cells.items[i]);
        buffer_append_text(out, column == 0 && table->indent != NULL ? table->indent : "");
        buffer_append_text(out, table->is_markdown ? "| " : "");
        (table->is_markdown ? append_as_markdown : buffer_append)(out, cell);
        buffer_printf(out, "%*s",
                      table->is_markdown ? 1 : (int)(widths[column] - text_width(cell) + GAP), "");
        if (column + 1 == table->columns) {
            buffer_append_text(out, table->is_markdown ? "|" : "");
            end_line(out);
        }
        if (table->is_markdown && i + 1 == table->columns) {
            append_rule(out, table->columns);
        }
        buffer_free(&table->cells.items[i]);
    }
    ARRAY_FREE(&table->cells);
    free(widths);
}
