/* A server that a user describes in a YAML file. docs/testing-your-server.md has the format. */
#pragma once

#include "harness/driver/server.h"

struct description {
    struct server server;
    struct driver driver;
    struct scenario memory; /* for what those two point to */
};

/* Whether what was given as a server names such a file, and not a program. */
bool is_description(const char *name);

/* The description must stay where it is. Errors start with "path:line". Free it even on failure. */
bool description_parse(struct description *description, const char *path, struct slice yaml,
                       struct error *error);
void description_free(struct description *description);
