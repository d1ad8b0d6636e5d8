/* The scenarios that a command line names: built-in ones, files, and folders of files. */
#pragma once

#include "harness/scenario/builtin.h"

/* The operands that stand for every built-in scenario, and for those of conformance. */
#define WHOLE_LIBRARY "all"
#define CONFORMANCE "conformance"

const struct builtin_scenario *catalog_find_builtin(const char *name, struct error *error);

struct catalog_entry {
    struct scenario scenario;
    char *operand;    /* that names it alone */
    bool is_optional; /* it came with many others, and is skipped where it cannot run */
};

typedef ARRAY(struct catalog_entry) catalog;

/* A file of that name comes before a built-in scenario, and a folder after. */
bool catalog_add(catalog *entries, const char *operand, struct error *error);
bool catalog_add_library(catalog *entries, bool only_conformance, struct error *error);
void catalog_free(catalog *entries);
