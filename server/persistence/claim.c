#include "server/persistence/claim.h"

#include <errno.h>

#include "persist/files.h"
#include "server/node.h"

void claim_release(struct claim *claim)
{
    file_close(claim->lock);
    free(claim->directory);
    free(claim->name);
    *claim = (struct claim){0};
}

/* The new path may be another way to the same file, so the old lock goes first. */
static bool take(struct node *node, struct claim *claim, const char *name, const char *remedy,
                 struct error *error)
{
    const char *directory = node->config->directory;
    if (claim->lock != NULL && strcmp(claim->directory, directory) == 0 &&
        strcmp(claim->name, name) == 0) {
        return true;
    }
    claim_release(claim);
    struct file *lock = disk_claim(node->host, directory, name, error);
    if (lock != NULL) {
        *claim = (struct claim){lock, text_copy(directory), text_copy(name)};
    } else if (error->system_code == EBUSY) {
        error_format(error, 0, "another server is using %s/%s; give this one its own %s", directory,
                     name, remedy);
        error->system_code = EBUSY;
    }
    return lock != NULL;
}

static void discard_if_unfinished(void *context, const char *name)
{
    const struct node *node = context;
    if (slice_equal(atomic_file_target(name), slice_of(node->config->rdb_name))) {
        char *path = path_join(node->config->directory, name);
        disk_discard(node->host, path);
        free(path);
    }
}

bool claim_rdb(struct node *node, struct error *error)
{
    return take(node, &node->persistence.rdb_claim, node->config->rdb_name, "dir or dbfilename",
                error);
}

bool claim_aof(struct node *node, struct error *error)
{
    char *name = path_join(node->config->aof_directory_name, node->config->aof_name);
    bool ok = take(node, &node->persistence.aof_claim, name, "dir or appenddirname", error);
    free(name);
    return ok;
}

bool claim_at_start(struct node *node, struct error *error)
{
    struct config *config = node->config;
    if (config->appends && !claim_aof(node, error)) {
        return false;
    }
    bool saves = config->save_points.count > 0;
    if (claim_rdb(node, error)) {
        /* Nobody else is saving under this name, so these are from saves that were killed. */
        disk_list(node->host, config->directory, discard_if_unfinished, node, &(struct error){0});
        if (!saves) {
            claim_release(&node->persistence.rdb_claim);
        }
        return true;
    }
    /* A replica beside its primary loses nothing by leaving the file to it. */
    if (saves && node_is_replica(node) && error->system_code == EBUSY) {
        log_warning(&node->log, "Saving is off, as %s", error->message);
        config->save_points.count = 0;
    }
    return config->save_points.count == 0;
}

bool claim_apply_settings(struct node *node, struct error *error)
{
    return persistence_check_directory(node, error) &&
           (node->config->save_points.count == 0 || claim_rdb(node, error));
}
