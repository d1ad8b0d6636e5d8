#include "base/socket.h"

enum io_status socket_receive(struct socket *socket, struct buffer *input, size_t limit,
                              struct error *error)
{
    struct io_result result = socket->ops->read(socket, buffer_reserve(input, limit), limit, error);
    buffer_commit(input, result.count);
    if (result.status == IO_CLOSED) {
        error_format(error, 0, "the peer closed the connection");
    }
    return result.status;
}

bool socket_send(struct socket *socket, struct buffer *output, struct error *error)
{
    if (output->length == 0) {
        return true;
    }
    struct io_result result = socket_write(socket, buffer_slice(output), error);
    buffer_consume(output, result.count);
    return result.status != IO_FAILED;
}

bool address_set(struct address *address, struct slice host, uint16_t port)
{
    if (host.length >= sizeof address->host || memchr(host.data, '\0', host.length) != NULL) {
        return false;
    }
    memcpy(address->host, host.data, host.length);
    address->host[host.length] = '\0';
    address->port = port;
    return true;
}

bool address_equal(const struct address *a, const struct address *b)
{
    return a->port == b->port && slice_is(slice_of(a->host), b->host);
}

void address_append(struct buffer *out, const struct address *address)
{
    bool is_ipv6 = strchr(address->host, ':') != NULL;
    buffer_printf(out, is_ipv6 ? "[%s]:%u" : "%s:%u", address->host, address->port);
}
