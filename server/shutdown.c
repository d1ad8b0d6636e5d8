#include "server/shutdown.h"

bool shutdown_begin(struct node *node, unsigned flags, struct error *error)
{
    if (flags & SHUTDOWN_SAVE) {
        return error_set(error, "there is no file to save to");
    }
    log_warning(&node->log, "Shutting down");
    clients_close_all(node);
    host_stop(node->host, 0);
    return true;
}
