/* The names that a client gives itself. CLIENT LIST prints them bare, so each is one plain word. */
#pragma once

#include "server/call.h"

/* `what` is for the error, which is replied when it returns false. */
static inline bool label_check(struct call *call, struct slice label, const char *what)
{
    for (size_t i = 0; i < label.length; i++) {
        if (label.data[i] < '!' || label.data[i] > '~') {
            reply_error(call, "ERR %s cannot contain spaces, newlines or special characters.",
                        what);
            return false;
        }
    }
    return true;
}

/* An empty one removes it. */
static inline void label_set(char **field, struct slice label)
{
    free(*field);
    *field = label.length > 0 ? slice_to_text(label) : NULL;
}
