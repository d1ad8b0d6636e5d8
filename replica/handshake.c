#include "replica/handshake.h"

#include "proto/encode.h"

static bool has_password(const struct upstream_settings *settings)
{
    return settings->password[0] != '\0';
}

void handshake_append_greeting(struct buffer *out)
{
    RESP_APPEND_COMMAND(out, SLICE("PING"));
}

bool handshake_check_greeting(struct slice reply, const struct upstream_settings *settings,
                              struct error *error)
{
    bool wants_password =
        slice_starts_with(reply, "-NOAUTH") || slice_starts_with(reply, "-NOPERM");
    if (wants_password && !has_password(settings)) {
        return error_set(error, "it requires a password, and masterauth is not set");
    }
    return wants_password || slice_starts_with(reply, "+") ||
           error_set(error, "it answered PING with %.*s", SLICE_ARGS(reply));
}

unsigned handshake_append_introduction(struct buffer *out, const struct upstream_settings *settings,
                                       uint16_t listening_port)
{
    const struct slice replconf = SLICE("REPLCONF");
    struct slice password = slice_of(settings->password);
    bool announces_host = settings->announced_host[0] != '\0';
    char text[NUMBER_TEXT_SIZE];
    int64_t port = settings->announced_port != 0 ? settings->announced_port : listening_port;

    if (has_password(settings) && settings->user[0] != '\0') {
        RESP_APPEND_COMMAND(out, SLICE("AUTH"), slice_of(settings->user), password);
    } else if (has_password(settings)) {
        RESP_APPEND_COMMAND(out, SLICE("AUTH"), password);
    }
    if (announces_host) {
        RESP_APPEND_COMMAND(out, replconf, SLICE("ip-address"), slice_of(settings->announced_host));
    }
    RESP_APPEND_COMMAND(out, replconf, SLICE("listening-port"), format_int64(text, port));
    RESP_APPEND_COMMAND(out, replconf, SLICE("capa"), SLICE("eof"), SLICE("capa"), SLICE("psync2"));
    /* Valkey sends field deadlines only to a replica that claims a version with them. */
    RESP_APPEND_COMMAND(out, replconf, SLICE("version"), SLICE("9.0.0"));
    return 3U + has_password(settings) + announces_host;
}

/* A primary may refuse any REPLCONF that it does not know, and still serve us. */
bool handshake_check_introduction(struct slice reply, bool is_first,
                                  const struct upstream_settings *settings, struct error *error)
{
    bool answers_auth = is_first && has_password(settings);
    return !answers_auth || slice_starts_with(reply, "+") ||
           error_set(error, "it refused masterauth with %.*s", SLICE_ARGS(reply));
}

void handshake_append_psync(struct buffer *out, const struct stream *stream, bool hands_over)
{
    char text[NUMBER_TEXT_SIZE];
    bool resumes = stream->is_recording;
    const struct slice args[] = {SLICE("PSYNC"), slice_of(resumes ? stream->id.text : "?"),
                                 format_int64(text, resumes ? stream_offset(stream) + 1 : -1),
                                 SLICE("FAILOVER")};
    resp_append_command(out, args, COUNT_OF(args) - !hands_over);
}
