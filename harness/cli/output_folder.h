/*
 * The folder that a command leaves its files in. A list there holds the digest of each file that
 * the last command wrote, so that the next one replaces those and nothing of the user's.
 *
 *     struct output_folder out = {0};
 *     output_folder_will_write(&out, ".", REPORT_FILES);
 *     if (output_folder_open(&out, chosen, "lapse-run", &error)) { ... write in out.path ... }
 *     output_folder_close(&out);
 */
#pragma once

#include "base/array.h"
#include "base/error.h"

#define REPORT_FILES "report.html result.json junit.xml"
#define HISTORY_FILE "history.jsonl"

struct planned_files {
    char *folder;
    char *pattern;
};

struct written_file {
    char *name; /* relative to the output folder */
    char digest[17];
};

typedef ARRAY(struct written_file) written_files;

/* All zeroes is one that is not open yet. */
struct output_folder {
    char *path; /* once it is open */

    ARRAY(struct planned_files) planned;
    ARRAY(const char *) inputs;
    written_files kept;
    written_files foreign; /* those that took a planned name after it was opened */
    int lock;
    struct cleanup *listing;
};

/* `patterns` are as in a shell, with spaces between them. One that matches a folder stands for all
 * that it holds. `folder` is relative to the output folder. */
void output_folder_will_write(struct output_folder *out, const char *folder, const char *patterns);
/* A command that reads a file of the earlier run, or its whole folder, adds to that run, whose
 * other files then stay. */
void output_folder_will_read(struct output_folder *out, const char *path);

/* Makes the folder that the user chose, or with NULL a temporary one, and removes what an earlier
 * run left there. It touches nothing if a planned name is taken by any other file, or if another
 * command is using the folder. */
bool output_folder_open(struct output_folder *out, const char *chosen, const char *prefix,
                        struct error *error);
/* Fails if a program has meanwhile written a file of one of these names, as a test runner may write
 * junit.xml. That file stays the user's. `folder` is `path`, or starts with it. */
bool output_folder_check_free(struct output_folder *out, const char *folder, const char *patterns,
                              struct error *error);
/* Lists what was written, as also happens if the process is killed. Call it even on failure. */
void output_folder_close(struct output_folder *out);
