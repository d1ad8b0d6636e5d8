/* The scenarios that a command line names: built-in ones, files, and folders of files. */
#pragma once

#include "harness/scenario/scenario.h"

/* The operand that stands for every built-in scenario. */
#define WHOLE_LIBRARY "all"

struct builtin_scenario {
    const char *name;
    const unsigned char *yaml;
    size_t length;
};

/* Made from harness/scenarios/ by the build, in order of name. */
extern const struct builtin_scenario builtin_scenarios[];
extern const size_t builtin_scenario_count;

const struct builtin_scenario *catalog_find_builtin(const char *name, struct error *error);

struct catalog_entry {
    struct scenario scenario;
    char *operand;    /* that names it alone */
    bool is_optional; /* it came with the whole library, and is skipped where it cannot run */
};

typedef ARRAY(struct catalog_entry) catalog;

/* A file of that name comes before a built-in scenario, and a folder after. */
bool catalog_add(catalog *entries, const char *operand, struct error *error);
bool catalog_add_library(catalog *entries, struct error *error);
void catalog_free(catalog *entries);
