#include "harness/report/report.h"

#include "harness/report/formats.h"
#include "host/files.h"

struct files {
    struct buffer result;
    struct buffer junit;
    struct buffer page;
};

static bool save_file(const char *folder, const char *name, const struct buffer *contents,
                      struct error *error)
{
    char *path = text_format("%s/%s", folder, name);
    bool saved = file_save(path, buffer_slice(contents), error);
    free(path);
    return saved;
}

static bool save_and_free(struct files *files, const char *folder, struct error *error)
{
    bool saved = save_file(folder, "result.json", &files->result, error) &&
                 save_file(folder, "junit.xml", &files->junit, error) &&
                 save_file(folder, "report.html", &files->page, error);
    buffer_free(&files->result);
    buffer_free(&files->junit);
    buffer_free(&files->page);
    return saved;
}

bool report_save(const struct report *report, const char *folder, struct error *error)
{
    struct files files = {0};
    result_write(&files.result, report);
    junit_write(&files.junit, report, 1);
    page_write(&files.page, report);
    return save_and_free(&files, folder, error);
}

bool report_save_comparison(const struct report *reports, const char *const *folders, size_t count,
                            const char *folder, const char *index_folder, struct error *error)
{
    struct files files = {0};
    result_write_comparison(&files.result, reports, folders, count);
    junit_write(&files.junit, reports, count);
    page_write_comparison(&files.page, reports, folders, count, index_folder);
    return save_and_free(&files, folder, error);
}
