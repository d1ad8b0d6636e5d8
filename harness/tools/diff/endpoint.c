#include "harness/tools/diff/endpoint.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"

enum {
    DEFAULT_PORT = 6379
};

/* Splits at the last `separator`. Without one, `text` stays as it is. */
static bool split_last(struct slice *text, char separator, struct slice *after)
{
    const char *found = memrchr(text->data, separator, text->length);
    if (found != NULL) {
        *after = slice_skip(*text, (size_t)(found - text->data) + 1);
        *text = slice_head(*text, (size_t)(found - text->data));
    }
    return found != NULL;
}

static bool percent_decode(struct buffer *out, struct slice text, struct error *error)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != '%') {
            buffer_append_byte(out, text.data[i]);
            continue;
        }
        if (text.length - i < 3 || !isxdigit((unsigned char)text.data[i + 1]) ||
            !isxdigit((unsigned char)text.data[i + 2])) {
            return error_set(error, "a %% in a user name or password must be written as %%25");
        }
        char digits[] = {text.data[i + 1], text.data[i + 2], '\0'};
        buffer_append_byte(out, (char)strtol(digits, NULL, 16));
        i += 2;
    }
    return true;
}

/* As in redis-cli, credentials without a colon are a password alone. */
static bool parse_credentials(struct endpoint *endpoint, struct slice text, struct error *error)
{
    bool has_user = memchr(text.data, ':', text.length) != NULL;
    return (!has_user || percent_decode(&endpoint->user, slice_take_until(&text, ':'), error)) &&
           percent_decode(&endpoint->password, text, error);
}

static bool parse_address(struct endpoint *endpoint, struct slice host, bool needs_port,
                          struct error *error)
{
    struct slice digits;
    int64_t port = DEFAULT_PORT;
    bool ends_in_bracket = host.length > 0 && host.data[host.length - 1] == ']';
    if (!ends_in_bracket && split_last(&host, ':', &digits)) {
        if (!parse_int64(digits, &port) || port < 1 || port > UINT16_MAX) {
            return error_set(error, "the port must be a number from 1 to 65535");
        }
    } else if (needs_port) {
        return error_set(error, "expected HOST:PORT or a redis:// URL");
    }
    snprintf(endpoint->name, sizeof endpoint->name, "%.*s:%d", SLICE_ARGS(host), (int)port);
    if (host.length > 2 && host.data[0] == '[' && host.data[host.length - 1] == ']') {
        host = slice_head(slice_skip(host, 1), host.length - 2);
    } else if (memchr(host.data, ':', host.length) != NULL) {
        return error_set(error, "an IPv6 address goes in brackets, and a password before an @");
    }
    return (host.length > 0 && address_set(&endpoint->address, host, (uint16_t)port)) ||
           error_set(error, "the host name is missing or too long");
}

static bool parse_url(struct endpoint *endpoint, struct slice rest, struct error *error)
{
    struct slice credentials = rest;
    if (split_last(&credentials, '@', &rest) && !parse_credentials(endpoint, credentials, error)) {
        return false;
    }
    struct slice host = slice_take_until(&rest, '/');
    int64_t db = EVERY_DB;
    if (rest.length > 0 && (!parse_int64(rest, &db) || db < 0 || db > INT32_MAX)) {
        return error_set(error, "only the number of a database may follow the host");
    }
    endpoint->db = (int)db;
    return parse_address(endpoint, host, false, error);
}

bool endpoint_parse(struct endpoint *endpoint, const char *text, struct error *error)
{
    *endpoint = (struct endpoint){.db = EVERY_DB};
    const char *divider = strstr(text, "://");
    if (divider == NULL) {
        return strchr(text, '@') == NULL
                   ? parse_address(endpoint, slice_of(text), true, error)
                   : error_set(error, "an address with a password must start with redis://");
    }
    struct slice scheme = {text, (size_t)(divider - text)};
    endpoint->tls = slice_is(scheme, "rediss");
    if (!endpoint->tls && !slice_is(scheme, "redis")) {
        return error_set(error, "a URL must start with redis:// or rediss://");
    }
    return parse_url(endpoint, slice_of(divider + strlen("://")), error);
}

void endpoint_free(struct endpoint *endpoint)
{
    buffer_free(&endpoint->user);
    buffer_free(&endpoint->password);
}
