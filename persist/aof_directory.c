#include "persist/aof_directory.h"

#include <inttypes.h>

#include "base/number.h"
#include "persist/files.h"
#include "persist/mend.h"

static char *manifest_name(const struct aof_directory *directory)
{
    return text_format("%s" MANIFEST_SUFFIX, directory->prefix);
}

static void note_sequence(struct aof_directory *directory, enum part_type type, int64_t sequence)
{
    if (type != PART_INCREMENT) {
        directory->base_sequence = MAX(directory->base_sequence, sequence);
    }
    if (type != PART_BASE) {
        directory->increment_sequence = MAX(directory->increment_sequence, sequence);
    }
}

/* Files whose manifest was lost may be someone's only copy: number ours so as to spare them. */
static void note_stray_file(void *context, const char *name)
{
    struct aof_directory *directory = context;
    struct slice rest = slice_of(name);
    size_t prefix_length = strlen(directory->prefix);
    if (rest.length > prefix_length && slice_starts_with(rest, directory->prefix)) {
        rest = slice_skip(rest, prefix_length + 1);
        int64_t sequence;
        if (parse_int64(slice_take_until(&rest, '.'), &sequence) && sequence < INT32_MAX) {
            note_sequence(directory, PART_HISTORY, sequence);
        }
    }
}

static bool read_manifest(struct aof_directory *directory, const char *path, struct error *error)
{
    struct buffer text = {0};
    bool ok = disk_read_file(directory->host, path, MANIFEST_MAX_SIZE, &text, error) &&
              (manifest_parse(&directory->manifest, buffer_slice(&text), error) ||
               error_wrap(error, "%s", path));
    buffer_free(&text);
    ARRAY_EACH(part, &directory->manifest.parts) {
        note_sequence(directory, part->type, part->sequence);
    }
    return ok;
}

bool aof_directory_open(struct aof_directory *directory, struct host *host, const char *parent,
                        const char *name, const char *prefix, struct error *error)
{
    *directory = (struct aof_directory){.host = host,
                                        .parent = text_copy(parent),
                                        .path = path_join(parent, name),
                                        .prefix = text_copy(prefix)};
    enum path_kind kind;
    if (!disk_probe(host, directory->path, &kind, error)) {
        return false;
    }
    if (kind == PATH_MISSING) {
        return true;
    }
    char *file_name = manifest_name(directory);
    char *path = path_join(directory->path, file_name);
    bool ok =
        disk_probe(host, path, &kind, error) &&
        (kind == PATH_MISSING ? disk_list(host, directory->path, note_stray_file, directory, error)
                              : read_manifest(directory, path, error));
    free(path);
    free(file_name);
    return ok;
}

void aof_directory_close(struct aof_directory *directory)
{
    free(directory->parent);
    free(directory->path);
    free(directory->prefix);
    manifest_free(&directory->manifest);
    *directory = (struct aof_directory){0};
}

bool aof_directory_size(const struct aof_directory *directory, uint64_t *size, struct error *error)
{
    *size = 0;
    bool ok = true;
    ARRAY_EACH(part, &directory->manifest.parts) {
        char *path = path_join(directory->path, part->name);
        uint64_t part_size = 0;
        ok = ok && (part->type == PART_HISTORY ||
                    disk_file_size(directory->host, path, &part_size, error));
        *size += part_size;
        free(path);
    }
    return ok;
}

static bool write_manifest(const struct aof_directory *directory, const struct manifest *manifest,
                           struct error *error)
{
    struct buffer text = {0};
    manifest_format(manifest, &text);
    char *name = manifest_name(directory);
    bool ok = atomic_file_write(directory->host, directory->path, name, buffer_slice(&text), error);
    free(name);
    buffer_free(&text);
    return ok;
}

static bool discard(const struct aof_directory *directory, const char *name)
{
    char *path = path_join(directory->path, name);
    bool ok = disk_discard(directory->host, path);
    free(path);
    return ok;
}

static void discard_if_temporary(void *context, const char *name)
{
    const struct aof_directory *directory = context;
    struct slice target = atomic_file_target(name);
    if (slice_starts_with(target, directory->prefix) &&
        slice_starts_with(slice_skip(target, strlen(directory->prefix)), ".")) {
        discard(directory, name);
    }
}

static void discard_history(struct aof_directory *directory)
{
    struct manifest *manifest = &directory->manifest;
    for (size_t i = manifest->parts.count; i > 0; i--) {
        struct manifest_part *part = &manifest->parts.items[i - 1];
        if (part->type == PART_HISTORY && discard(directory, part->name)) {
            free(part->name);
            ARRAY_REMOVE(&manifest->parts, i - 1);
        }
    }
}

void aof_directory_tidy(struct aof_directory *directory)
{
    struct error ignored;
    disk_list(directory->host, directory->path, discard_if_temporary, directory, &ignored);
    if (manifest_last(&directory->manifest, PART_HISTORY) != NULL) {
        discard_history(directory);
        write_manifest(directory, &directory->manifest, &ignored);
    }
}

static struct manifest_part name_part(struct aof_directory *directory, enum part_type type,
                                      const char *suffix)
{
    int64_t sequence =
        type == PART_BASE ? ++directory->base_sequence : ++directory->increment_sequence;
    char *name = text_format("%s.%" PRId64 ".%s", directory->prefix, sequence, suffix);
    return (struct manifest_part){name, sequence, type};
}

static struct file *open_part(const struct aof_directory *directory, const char *name,
                              enum file_mode mode, struct error *error)
{
    char *path = path_join(directory->path, name);
    struct file *file = disk_open(directory->host, path, mode, error);
    free(path);
    /* Also when resuming: a process that was killed may have left either unsynced. */
    if (file != NULL &&
        !(file_sync(file, error) && disk_sync_directory(directory->host, directory->path, error))) {
        file_close(file);
        return NULL;
    }
    return file;
}

static struct file *add_increment(struct aof_directory *directory, const struct manifest_part *part,
                                  struct error *error)
{
    struct manifest *manifest = &directory->manifest;
    struct file *file = open_part(directory, part->name, FILE_CREATE, error);
    if (file != NULL) {
        manifest_add(manifest, part->name, part->sequence, PART_INCREMENT);
        directory->may_list_next = !write_manifest(directory, manifest, error);
        if (!directory->may_list_next) {
            return file;
        }
        file_close(file);
        free(ARRAY_LAST(&manifest->parts)->name);
        manifest->parts.count--;
    }
    /* Whichever manifest is on disk, the file is empty, so the next attempt can use it. */
    directory->increment_sequence--;
    return NULL;
}

/* Any of them may be the one that was being appended to, as a failed rewrite lists empty ones. */
static bool mend_increments(const struct aof_directory *directory, struct error *error)
{
    bool ok = true;
    ARRAY_EACH(part, &directory->manifest.parts) {
        char *path = path_join(directory->path, part->name);
        ok = ok && (part->type != PART_INCREMENT || disk_mend(directory->host, path, error));
        free(path);
    }
    return ok;
}

struct file *aof_directory_resume(struct aof_directory *directory, struct error *error)
{
    const struct manifest_part *last = manifest_last(&directory->manifest, PART_INCREMENT);
    if (last != NULL) {
        return mend_increments(directory, error)
                   ? open_part(directory, last->name, FILE_APPEND, error)
                   : NULL;
    }
    struct manifest_part part = name_part(directory, PART_INCREMENT, "incr.aof");
    struct file *file = add_increment(directory, &part, error);
    free(part.name);
    return file;
}

bool aof_rewrite_begin(struct aof_directory *directory, struct aof_rewrite *rewrite, bool is_rdb,
                       struct error *error)
{
    struct host *host = directory->host;
    *rewrite = (struct aof_rewrite){
        .base_part = name_part(directory, PART_BASE, is_rdb ? "base.rdb" : "base.aof")};
    return disk_make_directory(host, directory->path, error) &&
           disk_sync_directory(host, directory->parent, error) &&
           atomic_file_open(&rewrite->base, host, directory->path, rewrite->base_part.name, error);
}

struct file *aof_rewrite_open_increment(struct aof_directory *directory,
                                        struct aof_rewrite *rewrite, bool continues,
                                        struct error *error)
{
    /* A file that does not count yet must not take a name under which it would. */
    if (!continues && directory->may_list_next) {
        struct manifest_part spare = name_part(directory, PART_INCREMENT, "incr.aof");
        manifest_add(&directory->manifest, spare.name, spare.sequence, PART_HISTORY);
        free(spare.name);
        directory->may_list_next = false;
    }
    rewrite->increment_part = name_part(directory, PART_INCREMENT, "incr.aof");
    rewrite->increment_is_listed = continues;
    return continues ? add_increment(directory, &rewrite->increment_part, error)
                     : open_part(directory, rewrite->increment_part.name, FILE_CREATE, error);
}

static struct manifest manifest_after(const struct aof_directory *directory,
                                      const struct aof_rewrite *rewrite)
{
    const struct manifest_part *increment = &rewrite->increment_part;
    struct manifest manifest = {0};
    manifest_add(&manifest, rewrite->base_part.name, rewrite->base_part.sequence, PART_BASE);
    ARRAY_EACH(part, &directory->manifest.parts) {
        if (increment->name == NULL || strcmp(part->name, increment->name) != 0) {
            manifest_add(&manifest, part->name, part->sequence, PART_HISTORY);
        }
    }
    if (increment->name != NULL) {
        manifest_add(&manifest, increment->name, increment->sequence, PART_INCREMENT);
    }
    return manifest;
}

static void forget(struct aof_rewrite *rewrite)
{
    free(rewrite->base_part.name);
    free(rewrite->increment_part.name);
    *rewrite = (struct aof_rewrite){0};
}

/* The manifest that names them may have reached the disk, so they stay until another has. */
static void keep_as_history(struct aof_directory *directory, const struct aof_rewrite *rewrite)
{
    const struct manifest_part *base = &rewrite->base_part;
    const struct manifest_part *increment = &rewrite->increment_part;
    manifest_add(&directory->manifest, base->name, base->sequence, PART_HISTORY);
    if (increment->name != NULL && !rewrite->increment_is_listed) {
        manifest_add(&directory->manifest, increment->name, increment->sequence, PART_HISTORY);
    }
}

bool aof_rewrite_commit(struct aof_directory *directory, struct aof_rewrite *rewrite,
                        struct error *error)
{
    struct manifest next = manifest_after(directory, rewrite);
    bool ok = atomic_file_commit(&rewrite->base, error) && write_manifest(directory, &next, error);
    if (ok) {
        manifest_free(&directory->manifest);
        directory->manifest = next;
        aof_directory_tidy(directory);
    } else {
        manifest_free(&next);
        keep_as_history(directory, rewrite);
    }
    forget(rewrite);
    return ok;
}

void aof_rewrite_abandon(struct aof_directory *directory, struct aof_rewrite *rewrite)
{
    atomic_file_discard(&rewrite->base);
    if (rewrite->increment_part.name != NULL && !rewrite->increment_is_listed) {
        discard(directory, rewrite->increment_part.name);
    }
    forget(rewrite);
}
