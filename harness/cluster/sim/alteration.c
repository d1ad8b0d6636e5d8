#include "harness/cluster/sim/alteration.h"

#include "persist/manifest.h"
#include "persist/rdb_format.h"
#include "persist/rdb_reader.h"

enum {
    CUT_SIZE = 3, /* less than any command, and than a checksum */
    BLOCK_SIZE = 4096,
    HOLE_SIZE = 1024 * 1024, /* more than a server reads at once */
};

/* Version 4 was the last without a checksum. */
#define OLD_RDB_HEADER "REDIS0004"

typedef ARRAY(char *) path_list;

/* The paths of the files that the node would load. */
struct layout {
    char *single_aof;
    char *manifest;
    char *snapshot; /* the AOF's base or the RDB, or NULL */
    path_list increments;
};

static void read_manifest(struct layout *layout, struct sim_machine *machine, const char *folder)
{
    struct manifest manifest = {0};
    struct slice text;
    struct error ignored;
    bool ok =
        sim_get_file(machine, layout->manifest, &text) && manifest_parse(&manifest, text, &ignored);
    ARRAY_EACH(part, &manifest.parts) {
        if (ok && part->type == PART_INCREMENT) {
            ARRAY_PUSH(&layout->increments, text_format("%s/%s", folder, part->name));
        } else if (ok && part->type == PART_BASE) {
            free(layout->snapshot);
            layout->snapshot = text_format("%s/%s", folder, part->name);
        }
    }
    manifest_free(&manifest);
}

static struct layout layout_of(const struct altering *self)
{
    struct layout layout = {0};
    if (!slice_is(slice_of(settings_value(self->config, "appendonly", "no")), "yes")) {
        layout.snapshot = text_format("%s/%s", self->folder,
                                      settings_value(self->config, "dbfilename", "dump.rdb"));
        return layout;
    }
    const char *name = settings_value(self->config, "appendfilename", "appendonly.aof");
    char *folder = text_format("%s/%s", self->folder,
                               settings_value(self->config, "appenddirname", "appendonlydir"));
    layout.single_aof = text_format("%s/%s", self->folder, name);
    layout.manifest = text_format("%s/%s" MANIFEST_SUFFIX, folder, name);
    read_manifest(&layout, self->machine, folder);
    free(folder);
    return layout;
}

static void layout_free(struct layout *layout)
{
    free(layout->single_aof);
    free(layout->manifest);
    free(layout->snapshot);
    ARRAY_EACH(path, &layout->increments) {
        free(*path);
    }
    ARRAY_FREE(&layout->increments);
}

/* False if there is no such file. Otherwise `after` is a copy of it, to edit. */
static bool take(struct altering *self, const char *path)
{
    struct slice contents;
    if (path == NULL || !sim_get_file(self->machine, path, &contents)) {
        return false;
    }
    altering_free(self);
    self->path = text_copy(path);
    buffer_append(&self->before, contents);
    buffer_append(&self->after, contents);
    return true;
}

static bool take_last_increment(struct altering *self, const struct layout *layout)
{
    return layout->increments.count > 0 && take(self, *ARRAY_LAST(&layout->increments));
}

static bool join_aof(struct altering *self, const struct layout *layout)
{
    if (layout->increments.count == 0) {
        return false;
    }
    struct buffer whole = {0};
    for (size_t i = 0; i <= layout->increments.count; i++) {
        if (take(self, i == 0 ? layout->snapshot : layout->increments.items[i - 1])) {
            buffer_append(&whole, buffer_slice(&self->before));
            sim_remove_file(self->machine, self->path);
        }
    }
    sim_remove_file(self->machine, layout->manifest);
    altering_free(self);
    self->path = text_copy(layout->single_aof);
    self->after = whole;
    return true;
}

static void append_zeroes(struct buffer *out, size_t count)
{
    memset(buffer_reserve(out, count), 0, count);
    buffer_commit(out, count);
}

/* A file system may have grown the file, and lost power before it wrote the block. */
static bool pad_aof(struct altering *self, const struct layout *layout)
{
    if (!take_last_increment(self, layout)) {
        return false;
    }
    append_zeroes(&self->after, BLOCK_SIZE);
    return true;
}

/* Redis 8 adds such labels, and a reader is meant to pass over those that it does not know. */
static void label_manifest(struct altering *self, const struct layout *layout)
{
    if (take(self, layout->manifest) && self->after.length > 0) {
        buffer_truncate(&self->after, self->after.length - strlen("\n"));
        buffer_append_text(&self->after, " origin elsewhere\n");
        sim_put_file(self->machine, self->path, buffer_slice(&self->after));
    }
}

static bool annotate_aof(struct altering *self, const struct layout *layout)
{
    if (!take_last_increment(self, layout)) {
        return false;
    }
    label_manifest(self, layout);
    take_last_increment(self, layout);
    buffer_clear(&self->after);
    buffer_append_text(&self->after, "#TS:1767225600\r\n");
    buffer_append(&self->after, buffer_slice(&self->before));
    return true;
}

/* What other servers may write. A checksum of zeroes stands for none. */
static bool annotate_rdb(struct altering *self, const struct layout *layout)
{
    if (!take(self, layout->snapshot) || !rdb_has_signature(buffer_slice(&self->before)) ||
        self->before.length <= RDB_HEADER_SIZE + RDB_CHECKSUM_SIZE) {
        return false;
    }
    buffer_truncate(&self->after, RDB_HEADER_SIZE);
    buffer_append(&self->after, SLICE("\xfa\x06origin\xc1\x39\x30")); /* an unknown property */
    buffer_append(&self->after, SLICE("\xf8\x80\x00\x01\x51\x80"));   /* idle for a day */
    buffer_append(&self->after, SLICE("\xf9\xc8"));                   /* a frequency of 200 */
    buffer_append(&self->after, slice_skip(buffer_slice(&self->before), RDB_HEADER_SIZE));
    memset(self->after.data + self->after.length - RDB_CHECKSUM_SIZE, 0, RDB_CHECKSUM_SIZE);
    return true;
}

/* Readers go by each value's type, not by the version. */
static bool age_rdb(struct altering *self, const struct layout *layout)
{
    struct buffer *file = &self->after;
    if (!take(self, layout->snapshot) || !slice_starts_with(buffer_slice(file), "REDIS") ||
        file->length <= RDB_HEADER_SIZE + RDB_CHECKSUM_SIZE ||
        memcmp(file->data, OLD_RDB_HEADER, RDB_HEADER_SIZE) <= 0) {
        return false;
    }
    memcpy(file->data, OLD_RDB_HEADER, RDB_HEADER_SIZE);
    buffer_truncate(file, file->length - RDB_CHECKSUM_SIZE);
    return true;
}

static bool empty_rdb(struct altering *self, const struct layout *layout)
{
    bool has_rdb = layout->manifest == NULL && take(self, layout->snapshot);
    buffer_clear(&self->after);
    return has_rdb;
}

static bool cut_snapshot(struct altering *self, const struct layout *layout)
{
    if (!take(self, layout->snapshot) || self->after.length <= CUT_SIZE) {
        return false;
    }
    bool is_rdb = rdb_has_signature(buffer_slice(&self->after));
    buffer_truncate(&self->after, is_rdb ? self->after.length / 2 : self->after.length - CUT_SIZE);
    return true;
}

/* Only the checksum can tell, as the byte before the end mark is most often a value's. */
static bool flip_snapshot(struct altering *self, const struct layout *layout)
{
    static const char no_checksum[RDB_CHECKSUM_SIZE];
    struct buffer *file = &self->after;
    if (!take(self, layout->snapshot) || !rdb_has_signature(buffer_slice(file)) ||
        file->length < 2 * RDB_CHECKSUM_SIZE ||
        slice_starts_with(buffer_slice(file), OLD_RDB_HEADER) ||
        memcmp(file->data + file->length - RDB_CHECKSUM_SIZE, no_checksum, RDB_CHECKSUM_SIZE) ==
            0) {
        return false;
    }
    file->data[file->length - RDB_CHECKSUM_SIZE - 2] ^= 1;
    return true;
}

static bool remove_base(struct altering *self, const struct layout *layout)
{
    return self->is_removed = layout->manifest != NULL && take(self, layout->snapshot);
}

static bool remove_increment(struct altering *self, const struct layout *layout)
{
    return self->is_removed = take_last_increment(self, layout);
}

static bool garble_increment(struct altering *self, const struct layout *layout)
{
    if (!take_last_increment(self, layout) || self->after.length == 0) {
        return false;
    }
    self->after.data[0] = '?';
    return true;
}

/* A disk may lose blocks in the middle of a file, and keep those after them. */
static bool zero_increment(struct altering *self, const struct layout *layout)
{
    if (!take_last_increment(self, layout) || self->after.length == 0) {
        return false;
    }
    buffer_clear(&self->after);
    append_zeroes(&self->after, HOLE_SIZE);
    buffer_append(&self->after, buffer_slice(&self->before));
    return true;
}

static bool misspell_command(struct altering *self, const struct layout *layout)
{
    static const char start[] = "*2\r\n$6\r\nSELECT";
    static const char longest[] =
        "*2\r\n$6\r\nSELECT\r\n$5\r\n65535\r\n"; /* or it may be a torn tail */
    if (!take_last_increment(self, layout) || self->after.length < strlen(longest) ||
        !slice_starts_with(buffer_slice(&self->after), start)) {
        return false;
    }
    self->after.data[strlen(start) - 1] = 'X';
    return true;
}

static bool tear_increment(struct altering *self, const struct layout *layout)
{
    if (!take_last_increment(self, layout)) {
        return false;
    }
    buffer_append_text(&self->after, "*2\r\n$3\r\nDEL");
    return true;
}

static bool cut_manifest(struct altering *self, const struct layout *layout)
{
    if (layout->increments.count == 0 || !take(self, layout->manifest)) {
        return false;
    }
    /* The last line then ends in the first letter of a name. */
    struct slice line = slice_last_lines(buffer_slice(&self->after), 1);
    buffer_truncate(&self->after, self->after.length - line.length + strlen("file ") + 1);
    return true;
}

static const struct {
    bool (*make)(struct altering *self, const struct layout *layout);
    const char *lack;
} alterations[] = {
    [ALTER_JOIN_AOF] = {join_aof, "it has no AOF in parts"},
    [ALTER_PAD_AOF] = {pad_aof, "it has no AOF in parts"},
    [ALTER_ANNOTATE_AOF] = {annotate_aof, "it has no AOF in parts"},
    [ALTER_ANNOTATE_RDB] = {annotate_rdb, "it has no RDB to load"},
    [ALTER_AGE_RDB] = {age_rdb, "it has no RDB in Redis's format to load"},
    [ALTER_EMPTY_RDB] = {empty_rdb, "it has no RDB to load"},
    [ALTER_CUT_SNAPSHOT] = {cut_snapshot, "it has no RDB or AOF base to load"},
    [ALTER_FLIP_SNAPSHOT] = {flip_snapshot, "it has no file with a checksum to load"},
    [ALTER_REMOVE_BASE] = {remove_base, "it has no AOF base"},
    [ALTER_REMOVE_INCREMENT] = {remove_increment, "it has no AOF in parts"},
    [ALTER_GARBLE_INCREMENT] = {garble_increment, "its AOF has no command since its base"},
    [ALTER_ZERO_INCREMENT] = {zero_increment, "its AOF has no command since its base"},
    [ALTER_MISSPELL_COMMAND] = {misspell_command, "its AOF has no command since its base"},
    [ALTER_TEAR_INCREMENT] = {tear_increment, "it has no AOF in parts"},
    [ALTER_CUT_MANIFEST] = {cut_manifest, "it has no AOF in parts"},
};

const char *altering_apply(struct altering *altering, enum alteration alteration)
{
    struct layout layout = layout_of(altering);
    bool is_made = alterations[alteration].make(altering, &layout);
    layout_free(&layout);
    if (!is_made) {
        return alterations[alteration].lack;
    }
    if (altering->is_removed) {
        sim_remove_file(altering->machine, altering->path);
    } else {
        sim_put_file(altering->machine, altering->path, buffer_slice(&altering->after));
    }
    return NULL;
}

bool altering_undo(struct altering *altering)
{
    struct slice found;
    bool is_as_left =
        sim_get_file(altering->machine, altering->path, &found)
            ? !altering->is_removed && slice_equal(found, buffer_slice(&altering->after))
            : altering->is_removed;
    sim_put_file(altering->machine, altering->path, buffer_slice(&altering->before));
    return is_as_left;
}

void altering_free(struct altering *altering)
{
    free(altering->path);
    buffer_free(&altering->before);
    buffer_free(&altering->after);
    altering->path = NULL;
    altering->is_removed = false;
}
