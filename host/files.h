/* Whole files and folders, for the harness's own input and output. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "base/error.h"

/* Appends the contents. A file of more than `limit` bytes is refused. */
bool file_load(const char *path, size_t limit, struct buffer *contents, struct error *error);
bool file_save(const char *path, struct slice contents, struct error *error);
/* The target must not exist. Only this user can read it. */
bool file_copy(const char *source, const char *target, struct error *error);

/* With its parents. It may exist already. */
bool folder_make(const char *path, struct error *error);
/* A new one under $TMPDIR that only this user can enter. The caller frees the name. */
char *folder_make_temporary(const char *prefix, struct error *error);
/* With all that it holds, as far as that is possible. True if it is gone. */
bool folder_remove(const char *path);

/* Visits each file in it or below it, with its path from there. */
void folder_list(const char *path, void (*visit)(void *context, const char *name), void *context);

/* A number that changes when any file in the folder is written, added or removed. */
uint64_t folder_fingerprint(const char *path);

/* Appends a word so that a POSIX shell reads it back unchanged. */
void append_shell_word(struct buffer *out, const char *word);
