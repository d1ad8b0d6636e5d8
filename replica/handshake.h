/* What a replica says before PSYNC, and what it makes of the replies. */
#pragma once

#include "base/buffer.h"
#include "proto/stream.h"

struct upstream_settings {
    char *user; /* these three are "" when unset */
    char *password;
    char *announced_host;
    int64_t announced_port; /* 0 for the port that the node listens on */
    bool uses_tls;
};

void handshake_append_greeting(struct buffer *out);
bool handshake_check_greeting(struct slice reply, const struct upstream_settings *settings,
                              struct error *error);

/* AUTH if there is a password, and then REPLCONFs. Returns the number of replies to expect. */
unsigned handshake_append_introduction(struct buffer *out, const struct upstream_settings *settings,
                                       uint16_t listening_port);
bool handshake_check_introduction(struct slice reply, bool is_first,
                                  const struct upstream_settings *settings, struct error *error);

/* With `hands_over`, it also tells the other node to become a primary. */
void handshake_append_psync(struct buffer *out, const struct stream *stream, bool hands_over);
