/* The field type of `tell` and `contents`: commands, raw bytes and RDBs, one after another. */
#include "harness/scenario/field.h"
#include "proto/encode.h"

/* Every server reads version 9, and takes a checksum of zeroes for none. */
#define RDB_START SLICE("REDIS0009")
#define RDB_END SLICE("\xff\0\0\0\0\0\0\0\0")

static const struct field piece_keys[] = {{.name = "raw"}, {.name = "rdb"}, {0}};

static bool read_piece(struct reader *reader, const struct field *field, const struct item *item,
                       struct piece *piece)
{
    if (item->kind != ITEM_MAP) {
        return type_command.read(reader, field, item, &piece->command);
    }
    if (!fields_check_keys(reader, item, (const struct field *[]){piece_keys, NULL})) {
        return false;
    }
    if (item->count != 2) {
        return reader_refuse(reader, item, "each piece of '%s' takes either 'raw' or 'rdb'",
                             field->name);
    }
    piece->kind = slice_is(item->items[0].text, "raw") ? PIECE_RAW : PIECE_RDB;
    return reader_unescape(reader, field, &item->items[1], &piece->bytes);
}

static bool read_pieces(struct reader *reader, const struct field *field, const struct item *item,
                        void *target)
{
    size_t count;
    const struct item *items = item_elements(item, &count);
    struct piece *pieces = scenario_allocate(reader->scenario, count, sizeof *pieces);
    *(struct pieces *)target = (struct pieces){pieces, count};
    for (size_t i = 0; i < count; i++) {
        if (!read_piece(reader, field, &items[i], &pieces[i])) {
            return false;
        }
    }
    return true;
}

static bool write_pieces(struct writer *writer, const struct field *field, const void *source)
{
    const struct pieces *pieces = source;
    buffer_append_text(writer->out, pieces->count != 1 ? "[" : "");
    for (size_t i = 0; i < pieces->count; i++) {
        const struct piece *piece = &pieces->items[i];
        buffer_append_text(writer->out, i > 0 ? ", " : "");
        if (piece->kind == PIECE_COMMAND) {
            type_command.write(writer, field, &piece->command);
        } else {
            yaml_append_escaped(writer->out, piece->kind == PIECE_RAW ? "raw" : "rdb",
                                piece->bytes);
        }
    }
    buffer_append_text(writer->out, pieces->count != 1 ? "]" : "");
    return true;
}

const struct field_type type_pieces = {read_pieces, write_pieces,
                                       "{\"type\": [\"string\", \"object\", \"array\"]}"};

static void encode_rdb(struct buffer *out, struct slice records, bool announces_length)
{
    if (announces_length) {
        resp_append_number(out, '$', (int64_t)(RDB_START.length + records.length + RDB_END.length));
    }
    buffer_append(out, RDB_START);
    buffer_append(out, records);
    buffer_append(out, RDB_END);
}

void pieces_encode(struct buffer *out, struct pieces pieces, bool is_for_link)
{
    for (const struct piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        switch (piece->kind) {
        case PIECE_COMMAND:
            resp_append_command(out, piece->command.args, piece->command.count);
            break;
        case PIECE_RAW:
            buffer_append(out, piece->bytes);
            break;
        case PIECE_RDB:
            encode_rdb(out, piece->bytes, is_for_link);
            break;
        }
    }
}
