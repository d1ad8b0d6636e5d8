#include "harness/tools/run/catalog.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/suggest.h"
#include "harness/driver/description.h"
#include "host/files.h"

static struct scenario *add_entry(catalog *entries, const char *operand)
{
    ARRAY_PUSH(entries, (struct catalog_entry){.operand = text_copy(operand)});
    return &ARRAY_LAST(entries)->scenario;
}

static bool add_builtin(catalog *entries, const struct builtin_scenario *builtin,
                        struct error *error)
{
    return builtin_parse(add_entry(entries, builtin->name), builtin, error);
}

/* A file that a scenario names lies beside it, wherever the command is run from. */
static void anchor(struct scenario *scenario, const char **path)
{
    if (*path != NULL) {
        *path = path_beside(scenario, scenario->path, *path);
    }
}

static bool add_file(catalog *entries, const char *path, struct error *error)
{
    struct buffer yaml = {0};
    bool ok = file_load(path, SCENARIO_MAX_BYTES, &yaml, error) &&
              scenario_parse(add_entry(entries, path), path, buffer_slice(&yaml), error);
    buffer_free(&yaml);
    if (!ok) {
        return false;
    }
    struct scenario *scenario = &ARRAY_LAST(entries)->scenario;
    anchor(scenario, &scenario->config_file.path);
    ARRAY_EACH(node, &scenario->nodes) {
        anchor(scenario, &node->rdb);
        anchor(scenario, &node->config_file.path);
        if (node->server != NULL &&
            (strchr(node->server, '/') != NULL || is_description(node->server))) {
            anchor(scenario, &node->server);
        }
    }
    return true;
}

static int is_scenario_file(const struct dirent *entry)
{
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot != NULL && slice_is_among(slice_of(dot), ".yaml .yml");
}

static bool add_folder(catalog *entries, const char *folder, struct error *error)
{
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_scenario_file, versionsort);
    bool ok = count > 0 || (count == 0 ? error_set(error, "%s holds no .yaml files", folder)
                                       : error_set_system(error, errno, "cannot read %s", folder));
    for (int i = 0; i < count; i++) {
        char *path = text_format("%s/%s", folder, files[i]->d_name);
        ok = ok && add_file(entries, path, error);
        free(path);
        free(files[i]);
    }
    free(files);
    return ok;
}

bool catalog_add_library(catalog *entries, bool only_conformance, struct error *error)
{
    for (size_t i = 0; i < builtin_scenario_count; i++) {
        if (only_conformance && !builtin_scenarios[i].is_conformance) {
            continue;
        }
        if (!add_builtin(entries, &builtin_scenarios[i], error)) {
            return false;
        }
        ARRAY_LAST(entries)->is_optional = true;
    }
    return true;
}

const struct builtin_scenario *catalog_find_builtin(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = slice_of(name)};
    for (size_t i = 0; i < builtin_scenario_count; i++) {
        if (slice_is(suggestion.typed, builtin_scenarios[i].name)) {
            return &builtin_scenarios[i];
        }
        suggestion_consider(&suggestion, builtin_scenarios[i].name);
    }
    error_suggest(error, &suggestion, "scenario");
    return NULL;
}

bool catalog_add(catalog *entries, const char *operand, struct error *error)
{
    struct stat status;
    bool exists = stat(operand, &status) == 0;
    if (exists ? !S_ISDIR(status.st_mode) : strpbrk(operand, "/.") != NULL) {
        return add_file(entries, operand, error);
    }
    const struct builtin_scenario *builtin = catalog_find_builtin(operand, error);
    if (builtin != NULL) {
        return add_builtin(entries, builtin, error);
    }
    if (exists) {
        return add_folder(entries, operand, error);
    }
    bool only_conformance = slice_is(slice_of(operand), CONFORMANCE);
    return (only_conformance || slice_is(slice_of(operand), WHOLE_LIBRARY)) &&
           catalog_add_library(entries, only_conformance, error);
}

void catalog_free(catalog *entries)
{
    ARRAY_EACH(entry, entries) {
        scenario_free(&entry->scenario);
        free(entry->operand);
    }
    ARRAY_FREE(entries);
}
