/* What base/disk.h promises, on both hosts. */
#include <errno.h>
#include <stdio.h>

#include "tests/support/host_rig.h"

static void append(struct host_rig *rig, struct file *file, const char *text)
{
    struct slice bytes = slice_of(text);
    cr_assert(file != NULL && file_write(file, &bytes, &rig->error), "%s", rig->error.message);
}

static void put(struct host_rig *rig, const char *path, enum file_mode mode, const char *text)
{
    struct file *file = disk_open(rig->host, path, mode, &rig->error);
    append(rig, file, text);
    cr_assert(file_sync(file, &rig->error));
    file_close(file);
}

static void expect_contents(struct host_rig *rig, const char *path, const char *text)
{
    struct buffer contents = {0};
    cr_assert(disk_read_file(rig->host, path, KIB, &contents, &rig->error), "%s", path);
    cr_assert_str_eq(buffer_text(&contents), text);
    buffer_free(&contents);
}

static enum path_kind kind_of(struct host_rig *rig, const char *path)
{
    enum path_kind kind;
    cr_assert(disk_probe(rig->host, path, &kind, &rig->error));
    return kind;
}

HOST_CONTRACT(creating_empties_a_file_and_appending_does_not)
{
    put(rig, "f", FILE_APPEND, "old");
    put(rig, "f", FILE_CREATE, "one");
    put(rig, "./f", FILE_APPEND, "two");
    expect_contents(rig, "f", "onetwo");
}

HOST_CONTRACT(writes_follow_a_truncation)
{
    struct file *file = disk_open(rig->host, "f", FILE_CREATE, &rig->error);
    append(rig, file, "abcdef");
    cr_assert(file_truncate(file, 2, &rig->error));
    append(rig, file, "Z");
    uint64_t size;
    cr_assert(file_size(file, &size, &rig->error) && size == 3);
    file_close(file);
    expect_contents(rig, "f", "abZ");
}

HOST_CONTRACT(open_files_outlive_their_names)
{
    put(rig, "old", FILE_CREATE, "replaced");
    struct file *reader = disk_open(rig->host, "old", FILE_READ, &rig->error);
    struct file *writer = disk_open(rig->host, "new", FILE_CREATE, &rig->error);
    cr_assert(disk_rename(rig->host, "new", "old", &rig->error));
    append(rig, writer, "late");
    expect_contents(rig, "old", "late");
    cr_assert_eq(kind_of(rig, "new"), PATH_MISSING);

    struct buffer seen = {0};
    size_t count;
    cr_assert(file_read(reader, &seen, KIB, &count, &rig->error));
    cr_assert_str_eq(buffer_text(&seen), "replaced");
    cr_assert(file_read(reader, &seen, KIB, &count, &rig->error) && count == 0);
    buffer_free(&seen);
    file_close(reader);
    file_close(writer);
}

struct sweep {
    struct host_rig *rig;
    struct buffer names;
};

static void note_and_remove(void *context, const char *name)
{
    struct sweep *sweep = context;
    char path[32];
    snprintf(path, sizeof path, "d/%s", name);
    buffer_printf(&sweep->names, "%s ", name);
    disk_remove(sweep->rig->host, path, &sweep->rig->error);
}

HOST_CONTRACT(directories_list_their_own_names_in_byte_order)
{
    cr_assert(disk_make_directory(rig->host, "d", &rig->error));
    cr_assert(disk_make_directory(rig->host, "d/", &rig->error));
    cr_assert(disk_make_directory(rig->host, "d/sub", &rig->error));
    const char *paths[] = {"d/b", "d//a.2", "d/sub/../Z", "d/sub/inner", "d2", "d/a.10"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        put(rig, paths[i], FILE_CREATE, "");
    }
    cr_assert(disk_sync_directory(rig->host, ".", &rig->error));
    struct sweep sweep = {.rig = rig};
    cr_assert(disk_list(rig->host, "d", note_and_remove, &sweep, &rig->error));
    cr_assert_str_eq(buffer_text(&sweep.names), "Z a.10 a.2 b sub ");
    cr_assert_eq(kind_of(rig, "d/b"), PATH_MISSING);
    cr_assert_eq(kind_of(rig, "d/sub"), PATH_DIRECTORY);
    cr_assert_eq(kind_of(rig, "d/sub/inner"), PATH_FILE);
    cr_assert(disk_remove(rig->host, "d/b", &rig->error));
    buffer_free(&sweep.names);
}

static void expect_failure(struct host_rig *rig, bool succeeded, int code, const char *message)
{
    cr_assert_not(succeeded, "%s", message);
    cr_assert_eq(rig->error.system_code, code, "%s", rig->error.message);
    cr_assert(slice_starts_with(slice_of(rig->error.message), message), "%s", rig->error.message);
}

HOST_CONTRACT(disk_errors_carry_the_code_and_name_the_path)
{
    struct host *host = rig->host;
    struct error *error = &rig->error;
    put(rig, "f", FILE_CREATE, "");
    cr_assert(disk_make_directory(host, "d", error));
    expect_failure(rig, disk_open(host, "x", FILE_READ, error), ENOENT, "cannot open x: ");
    expect_failure(rig, disk_open(host, "", FILE_READ, error), ENOENT, "cannot open : ");
    expect_failure(rig, disk_open(host, "x/y", FILE_CREATE, error), ENOENT, "cannot open x/y");
    expect_failure(rig, disk_open(host, "f/y", FILE_APPEND, error), ENOTDIR, "cannot open f/y");
    expect_failure(rig, disk_open(host, "d", FILE_CREATE, error), EISDIR, "cannot open d");
    expect_failure(rig, disk_rename(host, "x", "f", error), ENOENT, "cannot rename x to f");
    expect_failure(rig, disk_rename(host, "f", "d", error), EISDIR, "cannot rename f to d");
    expect_failure(rig, disk_remove(host, "d", error), EISDIR, "cannot remove d");
    expect_failure(rig, disk_make_directory(host, "f", error), EEXIST, "cannot create the");
    expect_failure(rig, disk_make_directory(host, "x/y", error), ENOENT, "cannot create the");
    expect_failure(rig, disk_sync_directory(host, "f", error), ENOTDIR, "cannot sync the");
    expect_failure(rig, disk_list(host, "x", NULL, NULL, error), ENOENT, "cannot list x");
    cr_assert_eq(kind_of(rig, "x/y"), PATH_MISSING);

    struct buffer contents = {0};
    expect_failure(rig, disk_read_file(host, "d", KIB, &contents, error), EISDIR, "cannot read d");
    buffer_free(&contents);
    struct file *file = disk_open(host, "f", FILE_READ, error);
    expect_failure(rig, file_write(file, &SLICE("x"), error), EBADF, "cannot write f");
    file_close(file);
}
