#include "harness/scenario/document.h"

#include <yaml.h>

#include "base/array.h"

enum {
    MAX_KEYS = 1000
};

struct source {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *path;
    struct slice yaml;
    struct error *error;
};

static int event_line(const struct source *source)
{
    return (int)source->event.start_mark.line + 1;
}

static bool fail_at(struct source *source, int line, const char *cause)
{
    return error_set(source->error, "%s:%d: %s", source->path, line, cause);
}

static int line_of_offset(struct slice text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < MIN(offset, text.length); i++) {
        line += text.data[i] == '\n';
    }
    return line;
}

static bool is_indented_with_tab(struct slice text, int line)
{
    while (--line > 0) {
        slice_take_until(&text, '\n');
    }
    while (slice_starts_with(text, " ")) {
        text = slice_skip(text, 1);
    }
    return slice_starts_with(text, "\t");
}

static bool explain_syntax_error(struct source *source)
{
    const yaml_parser_t *parser = &source->parser;
    if (parser->error == YAML_READER_ERROR) {
        return error_set(source->error, "%s:%d: this is not UTF-8 text (%s); save it as UTF-8",
                         source->path, line_of_offset(source->yaml, parser->problem_offset),
                         parser->problem);
    }
    int line = (int)parser->problem_mark.line + 1;
    if (is_indented_with_tab(source->yaml, line)) {
        return fail_at(source, line, "a tab indents this line, and YAML allows only spaces");
    }
    if (parser->context == NULL) {
        return error_set(source->error, "%s:%d: bad YAML: %s", source->path, line, parser->problem);
    }
    return error_set(source->error, "%s:%d: bad YAML: %s, %s that starts on line %zu", source->path,
                     line, parser->problem, parser->context, parser->context_mark.line + 1);
}

static bool advance(struct source *source)
{
    yaml_event_delete(&source->event);
    return yaml_parser_parse(&source->parser, &source->event) || explain_syntax_error(source);
}

static bool check_keys(struct source *source, const struct item *map)
{
    if (map->count / 2 > MAX_KEYS) {
        return error_set(source->error, "%s:%d: this has more than %d keys", source->path,
                         map->line, MAX_KEYS);
    }
    for (size_t i = 0; i < map->count; i += 2) {
        const struct item *key = &map->items[i];
        if (key->kind != ITEM_SCALAR) {
            return fail_at(source, key->line, "a key must be a word; quote text that holds { or [");
        }
        const struct item *first = item_find(map, key->text.data);
        if (first != NULL && first != key + 1) {
            return error_set(source->error, "%s:%d: '%.64s' is given twice, first on line %d",
                             source->path, key->line, key->text.data, first[-1].line);
        }
    }
    return true;
}

static bool read_item(struct source *source, struct item *item, int depth);

static bool read_children(struct source *source, struct item *parent, int depth)
{
    if (depth == DOCUMENT_MAX_DEPTH) {
        return error_set(source->error, "%s:%d: this is nested more than %d deep", source->path,
                         parent->line, DOCUMENT_MAX_DEPTH);
    }
    size_t capacity = 0;
    while (advance(source)) {
        if (source->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        if (source->event.type == YAML_MAPPING_END_EVENT) {
            return check_keys(source, parent);
        }
        parent->items =
            array_reserve(parent->items, &capacity, parent->count + 1, sizeof *parent->items);
        if (!read_item(source, &parent->items[parent->count++], depth + 1)) {
            return false;
        }
    }
    return false;
}

static bool read_scalar(struct source *source, struct item *item)
{
    const yaml_event_t *event = &source->event;
    if (event->data.scalar.tag != NULL || event->data.scalar.anchor != NULL) {
        return fail_at(source, item->line,
                       "tags and anchors are not supported; quote text that starts with ! or &");
    }
    struct slice text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    item->text = (struct slice){slice_to_text(text), text.length};
    item->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    return true;
}

static bool read_item(struct source *source, struct item *item, int depth)
{
    *item = (struct item){.line = event_line(source)};
    switch (source->event.type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(source, item);
    case YAML_SEQUENCE_START_EVENT:
        item->kind = ITEM_LIST;
        return read_children(source, item, depth);
    case YAML_MAPPING_START_EVENT:
        item->kind = ITEM_MAP;
        return read_children(source, item, depth);
    default:
        return fail_at(source, item->line,
                       "aliases are not supported; quote text that starts with *");
    }
}

/* Passes over the start of the stream, or the end of a document. */
static bool advance_past_boundary(struct source *source)
{
    return advance(source) ? advance(source) : false;
}

static bool read_stream(struct source *source, struct item *root)
{
    if (!advance_past_boundary(source)) {
        return false;
    }
    if (source->event.type == YAML_STREAM_END_EVENT) {
        return fail_at(source, 1, "the file is empty");
    }
    if (!advance(source) || !read_item(source, root, 0) || !advance_past_boundary(source)) {
        return false;
    }
    return source->event.type == YAML_STREAM_END_EVENT ||
           fail_at(source, event_line(source), "a second document starts here; a file holds one");
}

bool document_parse(struct item *root, const char *path, struct slice yaml, struct error *error)
{
    struct source source = {.path = path, .yaml = yaml, .error = error};
    *root = (struct item){0};
    yaml_parser_initialize(&source.parser);
    yaml_parser_set_input_string(&source.parser, (const unsigned char *)yaml.data, yaml.length);
    bool ok = read_stream(&source, root);
    yaml_event_delete(&source.event);
    yaml_parser_delete(&source.parser);
    return ok;
}

void item_free(struct item *item)
{
    for (size_t i = 0; i < item->count; i++) {
        item_free(&item->items[i]);
    }
    free(item->items);
    free((char *)item->text.data);
}

bool item_is_null(const struct item *item)
{
    return item->kind == ITEM_SCALAR && !item->is_quoted &&
           (item->text.length == 0 || slice_is(item->text, "~") || slice_is(item->text, "null"));
}

const struct item *item_find(const struct item *map, const char *key)
{
    for (size_t i = 0; i < map->count; i += 2) {
        if (slice_is(map->items[i].text, key)) {
            return &map->items[i + 1];
        }
    }
    return NULL;
}
