#include "server/persistence/original.h"

#include <errno.h>
#include <inttypes.h>

#include "persist/files.h"
#include "server/node.h"

static bool copy_contents(struct file *from, struct file *to, struct error *error)
{
    struct buffer chunk = {0};
    bool ok = true;
    for (size_t count = 1; ok && count > 0; buffer_clear(&chunk)) {
        ok = file_read(from, &chunk, MIB, &count, error) &&
             file_write(to, &(struct slice){chunk.data, chunk.length}, error);
    }
    buffer_free(&chunk);
    return ok;
}

bool original_keep(struct node *node, struct error *error)
{
    char *path = node->persistence.original;
    if (path == NULL) {
        return true;
    }
    struct file *file = disk_open(node->host, path, FILE_READ, error);
    if (file == NULL) {
        return error->system_code == ENOENT; /* the user has moved it away */
    }
    char *name = text_format("original-%016" PRIx64 ".rdb", host_entropy(node->host));
    struct atomic_file copy;
    bool ok = atomic_file_open(&copy, node->host, node->config->directory, name, error) &&
              copy_contents(file, copy.file, error) && atomic_file_commit(&copy, error);
    atomic_file_discard(&copy);
    file_close(file);
    if (ok) {
        log_warning(&node->log, "%s holds data that was skipped, so it is kept as %s", path, name);
        free(path);
        node->persistence.original = NULL;
    }
    free(name);
    return ok;
}
