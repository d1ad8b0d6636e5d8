#include "host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

#define READ_SIZE (64 * KIB)

bool file_load(const char *path, size_t limit, struct buffer *contents, struct error *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return error_set_system(error, errno, "cannot open %s", path);
    }
    size_t start = contents->length;
    while (!feof(file) && !ferror(file) && contents->length - start <= limit) {
        buffer_commit(contents, fread(buffer_reserve(contents, READ_SIZE), 1, READ_SIZE, file));
    }
    bool ok = !ferror(file) || error_set_system(error, errno, "cannot read %s", path);
    fclose(file);
    return ok && (contents->length - start <= limit ||
                  error_set(error, "%s is too large: the limit is %zu bytes", path, limit));
}

bool file_save(const char *path, struct slice contents, struct error *error)
{
    FILE *file = fopen(path, "we");
    if (file == NULL) {
        return error_set_system(error, errno, "cannot create %s", path);
    }
    bool written = fwrite(contents.data, 1, contents.length, file) == contents.length;
    if (fclose(file) != 0 || !written) {
        return error_set_system(error, errno, "cannot write %s", path);
    }
    return true;
}

bool file_copy(const char *source, const char *target, struct error *error)
{
    int from = open(source, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    ssize_t copied = to < 0 ? -1 : 1;
    while (copied > 0) {
        copied = sendfile(to, from, NULL, GIB);
    }
    bool ok = copied == 0 || error_set_system(error, errno, "cannot copy %s", source);
    close(from);
    close(to);
    return ok;
}

bool folder_make(const char *path, struct error *error)
{
    char *prefix = text_format("%s/", path);
    bool ok = path[0] != '\0' || error_set(error, "the name of a folder cannot be empty");
    for (char *slash = prefix; ok && (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        struct stat status;
        *slash = '\0';
        int code = mkdir(prefix, 0777) == 0 ? 0 : errno;
        ok = (stat(prefix, &status) == 0 && S_ISDIR(status.st_mode)) ||
             error_set_system(error, code, "cannot make the folder %s", prefix);
    }
    free(prefix);
    return ok;
}

char *folder_make_temporary(const char *prefix, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    char *path =
        text_format("%s/%s-XXXXXX", parent != NULL && parent[0] == '/' ? parent : "/tmp", prefix);
    if (mkdtemp(path) == NULL) {
        error_format(error, errno, "cannot make the folder %s", path);
        free(path);
        return NULL;
    }
    return path;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

bool folder_remove(const char *path)
{
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    return access(path, F_OK) != 0;
}

void folder_list(const char *path, void (*visit)(void *context, const char *name), void *context)
{
    FTS *walk = fts_open((char *const[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (walk == NULL) {
        return;
    }
    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        if (entry->fts_info == FTS_F) {
            visit(context, entry->fts_path + strlen(path) + strlen("/"));
        }
    }
    fts_close(walk);
}

uint64_t folder_fingerprint(const char *path)
{
    uint64_t sum = 0;
    FTS *walk = fts_open((char *const[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk != NULL && (entry = fts_read(walk)) != NULL;) {
        const struct stat *status = entry->fts_statp;
        if (entry->fts_info == FTS_F) {
            sum += (uint64_t)status->st_ctim.tv_sec * 1000000000 +
                   (uint64_t)status->st_ctim.tv_nsec + (uint64_t)status->st_size;
        }
    }
    if (walk != NULL) {
        fts_close(walk);
    }
    return sum;
}

void append_shell_word(struct buffer *out, const char *word)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./:,@%";
    if (word[0] != '\0' && word[strspn(word, plain)] == '\0') {
        buffer_append_text(out, word);
        return;
    }
    buffer_append_byte(out, '\'');
    for (; *word != '\0'; word++) {
        buffer_append(out, *word == '\'' ? SLICE("'\\''") : (struct slice){word, 1});
    }
    buffer_append_byte(out, '\'');
}
