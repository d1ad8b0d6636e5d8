/* TLS through OpenSSL, as a layer over any other socket. */
#pragma once

#include <openssl/ssl.h>

#include "base/list.h"
#include "host/internal.h"

struct tls {
    struct host *host;
    SSL_CTX *server; /* NULL without a certificate to show */
    SSL_CTX *client; /* NULL without an authority to trust */
    bool verify_host_name;
    BIO_METHOD *transport;
    struct list lingering; /* sockets that were closed with bytes still to send */
};

/* tls_settings.c */
bool tls_can_accept(const struct tls *tls, struct error *error);
bool tls_can_connect(const struct tls *tls, struct error *error);
bool system_configure_tls(struct host *host, const struct tls_settings *settings,
                          struct error *error);
/* Adds OpenSSL's first complaint to `error`, and forgets the rest. Always false. */
bool tls_explain(struct error *error);

/* tls_socket.c: both take ownership of `carrier`. */
struct socket *tls_accept(struct tls *tls, struct socket *carrier);
struct socket *tls_connect(struct tls *tls, struct socket *carrier, const char *host_name);
BIO_METHOD *tls_transport_new(void);
void tls_drop_lingering(struct tls *tls);
