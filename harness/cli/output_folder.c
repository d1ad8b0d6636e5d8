#include "harness/cli/output_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/words.h"
#include "host/cleanup.h"
#include "host/files.h"

#define LIST_NAME ".lapse-files"
#define LONGEST_LIST (64 * MIB)

void output_folder_will_write(struct output_folder *out, const char *folder, const char *patterns)
{
    for (struct slice rest = slice_of(patterns); rest.length > 0;) {
        struct planned_files files = {text_copy(folder),
                                      slice_to_text(slice_take_until(&rest, ' '))};
        ARRAY_PUSH(&out->planned, files);
    }
}

void output_folder_will_read(struct output_folder *out, const char *path)
{
    ARRAY_PUSH(&out->inputs, path);
}

static void free_files(written_files *files)
{
    ARRAY_EACH(file, files) {
        free(file->name);
    }
    ARRAY_FREE(files);
}

/* The digest is empty for all but a regular file that can be read. */
static struct written_file examine(const struct output_folder *out, const char *name)
{
    struct written_file file = {.name = text_copy(name)};
    struct stat status;
    int descriptor = openat(out->lock, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return file;
    }
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        XXH3_state_t *state = XXH3_createState();
        XXH3_64bits_reset(state);
        char block[16 * KIB];
        for (ssize_t count; (count = read(descriptor, block, sizeof block)) > 0;) {
            XXH3_64bits_update(state, block, (size_t)count);
        }
        snprintf(file.digest, sizeof file.digest, "%016" PRIx64, XXH3_64bits_digest(state));
        XXH3_freeState(state);
    }
    close(descriptor);
    return file;
}

static void find_in(const struct output_folder *out, const char *folder, const char *pattern,
                    written_files *found)
{
    struct dirent **entries = NULL;
    int count = scandirat(out->lock, folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (fnmatch(pattern, entries[i]->d_name, FNM_PERIOD) == 0) {
            char *path = text_format("%s/%s", folder, entries[i]->d_name);
            const char *name = path + (slice_starts_with(slice_of(path), "./") ? 2 : 0);
            struct stat status;
            if (fstatat(out->lock, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                S_ISDIR(status.st_mode)) {
                find_in(out, name, "*", found);
            } else {
                ARRAY_PUSH(found, examine(out, name));
            }
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
}

/* The files that have planned names now. */
static written_files find_planned(const struct output_folder *out)
{
    written_files found = {0};
    ARRAY_EACH(files, &out->planned) {
        find_in(out, files->folder, files->pattern, &found);
    }
    return found;
}

static bool is_among(const written_files *files, const char *name)
{
    ARRAY_EACH(file, files) {
        if (strcmp(file->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool leads_outside(const char *name)
{
    return name[0] == '/' || slice_starts_with(slice_of(name), "../") ||
           strstr(name, "/../") != NULL;
}

/* Of the listed files, those that nobody has changed since. */
static written_files find_earlier(const struct output_folder *out)
{
    written_files earlier = {0};
    struct buffer list = {0};
    struct words words = {0};
    char *path = text_format("%s/" LIST_NAME, out->path);
    file_load(path, LONGEST_LIST, &list, &(struct error){0});
    for (struct slice rest = buffer_slice(&list); rest.length > 0;) {
        if (!words_split(&words, slice_take_until(&rest, '\n')) || words.list.count != 2 ||
            leads_outside(words.list.items[1].data)) {
            continue;
        }
        struct written_file file = examine(out, words.list.items[1].data);
        if (file.digest[0] != '\0' && slice_is(words.list.items[0], file.digest)) {
            ARRAY_PUSH(&earlier, file);
        } else {
            free(file.name);
        }
    }
    free(path);
    words_free(&words);
    buffer_free(&list);
    return earlier;
}

static bool is_an_input(const struct output_folder *out, const char *name)
{
    ARRAY_EACH(input, &out->inputs) {
        struct stat a;
        struct stat b;
        if (stat(*input, &a) == 0 && fstatat(out->lock, name, &b, 0) == 0 && a.st_dev == b.st_dev &&
            a.st_ino == b.st_ino) {
            return true;
        }
    }
    return false;
}

/* With the folders that this leaves empty. It shortens `name`. */
static void remove_file(const struct output_folder *out, char *name)
{
    unlinkat(out->lock, name, 0);
    for (char *slash; (slash = strrchr(name, '/')) != NULL;) {
        *slash = '\0';
        unlinkat(out->lock, name, AT_REMOVEDIR);
    }
}

static bool clear(struct output_folder *out, struct error *error)
{
    written_files earlier = find_earlier(out);
    written_files in_the_way = find_planned(out);
    bool ok = true;
    ARRAY_EACH(file, &in_the_way) {
        ok = ok && (is_among(&earlier, file->name) ||
                    error_set(error,
                              "%s/%s would be overwritten, and is not as an earlier run left it; "
                              "move it, or choose another folder for --out",
                              out->path, file->name));
    }
    bool adds_to_it = is_an_input(out, ".");
    ARRAY_EACH(file, &earlier) {
        adds_to_it = adds_to_it || is_an_input(out, file->name);
    }
    ARRAY_EACH(file, &earlier) {
        if (ok && adds_to_it && !is_among(&in_the_way, file->name)) {
            ARRAY_PUSH(&out->kept, *file);
            file->name = NULL;
        } else if (ok) {
            remove_file(out, file->name);
        }
    }
    free_files(&in_the_way);
    free_files(&earlier);
    return ok;
}

bool output_folder_check_free(struct output_folder *out, const char *folder, const char *patterns,
                              struct error *error)
{
    size_t known = out->foreign.count;
    char *relative = text_format(".%s", folder + strlen(out->path));
    for (struct slice rest = slice_of(patterns); rest.length > 0;) {
        char *pattern = slice_to_text(slice_take_until(&rest, ' '));
        find_in(out, relative, pattern, &out->foreign);
        free(pattern);
    }
    free(relative);
    return out->foreign.count == known ||
           error_set(error,
                     "another program wrote %s/%s during the run, and it is left as it is; give "
                     "--out a folder of its own",
                     out->path, out->foreign.items[known].name);
}

static void append_lines(struct buffer *list, const written_files *files,
                         const written_files *foreign)
{
    ARRAY_EACH(file, files) {
        if (!is_among(foreign, file->name)) {
            buffer_printf(list, "%s ", file->digest);
            append_word(list, slice_of(file->name));
            buffer_append_byte(list, '\n');
        }
    }
}

/* Without the list, the next run takes the files for the user's: a failure here loses nothing. */
static void write_list(void *context)
{
    const struct output_folder *out = context;
    written_files written = find_planned(out);
    struct buffer list = {0};
    char *path = text_format("%s/" LIST_NAME, out->path);
    append_lines(&list, &out->kept, &out->foreign);
    append_lines(&list, &written, &out->foreign);
    unlink(path);
    if (list.length > 0) {
        file_save(path, buffer_slice(&list), &(struct error){0});
    }
    free(path);
    buffer_free(&list);
    free_files(&written);
}

bool output_folder_open(struct output_folder *out, const char *chosen, const char *prefix,
                        struct error *error)
{
    out->path = chosen == NULL               ? folder_make_temporary(prefix, error)
                : folder_make(chosen, error) ? text_copy(chosen)
                                             : NULL;
    if (out->path == NULL) {
        return false;
    }
    out->lock = open(out->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (out->lock < 0) {
        return error_set_system(error, errno, "cannot open %s", out->path);
    }
    if (flock(out->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return error_set(
            error, "%s is in use by a running program; choose another folder for --out", out->path);
    }
    return clear(out, error) &&
           (out->listing = cleanup_new(write_list, out, out->lock, error)) != NULL;
}

void output_folder_close(struct output_folder *out)
{
    cleanup_finish(out->listing);
    if (out->path != NULL && out->lock >= 0) {
        close(out->lock);
    }
    ARRAY_EACH(files, &out->planned) {
        free(files->folder);
        free(files->pattern);
    }
    ARRAY_FREE(&out->planned);
    ARRAY_FREE(&out->inputs);
    free_files(&out->kept);
    free_files(&out->foreign);
    free(out->path);
    *out = (struct output_folder){0};
}
