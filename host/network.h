/* What the parts of the system host's network share. */
#pragma once

#include <netdb.h>
#include <netinet/in.h>

#include "host/internal.h"

union ip_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* network.c */
struct address address_of(const union ip_address *ip);
/* With getaddrinfo's `flags`. It may block, unless they include AI_NUMERICHOST. */
struct addrinfo *resolve(const struct address *address, int flags, struct error *error);
/* Non-blocking, with options that accepted connections inherit. -1 and errno on failure. */
int open_tcp_socket(int family);

/* descriptor.c: takes ownership of a non-blocking TCP socket, connected or on its way. */
struct socket *tcp_socket_new(struct host *host, int descriptor, const union ip_address *peer);
/* The errno value that its attempt to connect ended with, or 0. */
int tcp_socket_error(struct socket *socket);

/* dialer.c */
struct socket *dial(struct host *host, const struct address *address);

/* listener.c */
struct listener *system_listen(struct host *host, const struct listen_request *request,
                               struct error *error);
void system_close_listener(struct listener *listener);
