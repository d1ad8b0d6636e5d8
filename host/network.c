/* Addresses, socket options, and the table of network operations. */
#include "host/network.h"

#include <errno.h>
#include <netinet/tcp.h>

#include "base/number.h"
#include "host/tls.h"

struct address address_of(const union ip_address *ip)
{
    struct address address = {0};
    if (getnameinfo(&ip->any, sizeof *ip, address.host, sizeof address.host, NULL, 0,
                    NI_NUMERICHOST) == 0) {
        address.port = ntohs(ip->any.sa_family == AF_INET ? ip->v4.sin_port : ip->v6.sin6_port);
    }
    return address;
}

struct addrinfo *resolve(const struct address *address, int flags, struct error *error)
{
    char port[NUMBER_TEXT_SIZE];
    snprintf(port, sizeof port, "%u", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = flags | AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int outcome = getaddrinfo(address->host, port, &hints, &found);
    if (outcome != 0) {
        error_format(error, 0, "cannot resolve %s: %s", address->host,
                     outcome == EAI_SYSTEM ? strerror(errno) : gai_strerror(outcome));
        return NULL;
    }
    return found;
}

int open_tcp_socket(int family)
{
    /* Keepalive finds a vanished peer in ten minutes, as Redis's default does. */
    static const struct {
        int level;
        int name;
        int value;
    } options[] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},    {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, 300}, {IPPROTO_TCP, TCP_KEEPINTVL, 100},
        {IPPROTO_TCP, TCP_KEEPCNT, 3},    {SOL_SOCKET, SO_REUSEADDR, 1},
    };
    int descriptor = socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    for (size_t i = 0; descriptor >= 0 && i < COUNT_OF(options); i++) {
        setsockopt(descriptor, options[i].level, options[i].name, &options[i].value, sizeof(int));
    }
    return descriptor;
}

static struct socket *connect_to(struct host *host, const struct address *address, bool tls,
                                 struct error *error)
{
    if (!tls) {
        return dial(host, address);
    }
    struct tls *settings = system_host_of(host)->tls;
    return tls_can_connect(settings, error)
               ? tls_connect(settings, dial(host, address), address->host)
               : NULL;
}

const struct network_ops system_network_ops = {
    .listen = system_listen,
    .close_listener = system_close_listener,
    .connect = connect_to,
    .configure_tls = system_configure_tls,
};
