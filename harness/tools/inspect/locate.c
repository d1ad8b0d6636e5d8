#include "harness/tools/inspect/locate.h"

#include <libgen.h>

#include "persist/files.h"
#include "persist/rdb_reader.h"

enum {
    SIGNATURE_SIZE = 16
};

/* What to look for in a folder, in the order in which a server would prefer it. */
static const char *const suffixes[] = {MANIFEST_SUFFIX, "appendonlydir", ".aof", ".rdb"};

struct search {
    const char *suffix;
    struct buffer names;
    size_t count;
};

static bool has_suffix(const char *name, const char *suffix)
{
    struct slice text = slice_of(name);
    return text.length >= strlen(suffix) &&
           slice_is(slice_skip(text, text.length - strlen(suffix)), suffix);
}

static bool add_manifest(struct playback *playback, const char *path, struct error *error)
{
    char *folder = text_copy(path);
    const char *slash = strrchr(path, '/');
    char *prefix = text_copy(slash == NULL ? path : slash + 1);
    prefix[strlen(prefix) - strlen(MANIFEST_SUFFIX)] = '\0';
    struct aof_directory directory;
    playback->is_aof = true;
    bool ok = aof_directory_open(&directory, playback->host, ".", dirname(folder), prefix, error) &&
              (aof_directory_has_manifest(&directory) ||
               error_set(error, "%s: a manifest's name must end in " MANIFEST_SUFFIX, path)) &&
              playback_add_directory(playback, &directory, error);
    aof_directory_close(&directory);
    free(prefix);
    free(folder);
    return ok;
}

static bool add_file(struct playback *playback, const char *path, struct error *error)
{
    struct buffer start = {0};
    size_t count;
    struct file *file = disk_open(playback->host, path, FILE_READ, error);
    bool ok = file != NULL && file_read(file, &start, SIGNATURE_SIZE, &count, error);
    file_close(file);
    bool is_rdb = rdb_has_signature(buffer_slice(&start));
    playback->is_aof = has_suffix(path, ".aof") || slice_starts_with(buffer_slice(&start), "*") ||
                       slice_starts_with(buffer_slice(&start), "#");
    buffer_free(&start);
    return ok &&
           (is_rdb || playback->is_aof || error_set(error, "%s is not an RDB or an AOF", path)) &&
           playback_add_file(playback, path, error);
}

static void note_match(void *context, const char *name)
{
    struct search *search = context;
    if (has_suffix(name, search->suffix) && atomic_file_target(name).length == 0) {
        buffer_printf(&search->names, "%s%s", search->count++ > 0 ? ", " : "", name);
    }
}

static bool add_folder(struct playback *playback, const char *folder, struct error *error)
{
    struct search search = {0};
    bool ok = true;
    for (size_t i = 0; ok && search.count == 0 && i < COUNT_OF(suffixes); i++) {
        search.suffix = suffixes[i];
        ok = disk_list(playback->host, folder, note_match, &search, error);
    }
    const char *names = buffer_text(&search.names);
    char *path = path_join(folder, names);
    ok = ok && (search.count > 0 || error_set(error, "%s holds no RDB or AOF", folder)) &&
         (search.count == 1 || error_set(error, "%s holds several; name one: %s", folder, names)) &&
         locate_files(playback, path, error);
    free(path);
    buffer_free(&search.names);
    return ok;
}

bool locate_files(struct playback *playback, const char *path, struct error *error)
{
    enum path_kind kind;
    if (!disk_probe(playback->host, path, &kind, error)) {
        return false;
    }
    if (kind == PATH_DIRECTORY) {
        return add_folder(playback, path, error);
    }
    return kind == PATH_FILE && has_suffix(path, MANIFEST_SUFFIX)
               ? add_manifest(playback, path, error)
               : add_file(playback, path, error);
}
