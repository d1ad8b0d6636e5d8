/* Where a node is and how to sign in: HOST:PORT, or redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB].
 */
#pragma once

#include "base/socket.h"

enum {
    EVERY_DB = -1
};

struct endpoint {
    struct address address;
    bool tls;
    int db; /* or EVERY_DB */
    struct buffer user;
    struct buffer password;
    char name[ADDRESS_HOST_SIZE + 8]; /* "host:port", which is safe to print */
};

/* Errors quote no part of `text`, as any part of a mistyped URL may be its password. Free the
 * endpoint even on failure. */
bool endpoint_parse(struct endpoint *endpoint, const char *text, struct error *error);
void endpoint_free(struct endpoint *endpoint);
