/* The ports that a node accepts clients on. */
#pragma once

#include "base/array.h"
#include "base/socket.h"

struct node;

struct listeners {
    ARRAY(struct listener *) open;
};

/* Listens as the config says, in place of whatever was open. */
bool listeners_open(struct node *node, struct error *error);
/* Loads the certificates, if anything uses TLS. */
bool listeners_apply_tls(struct node *node, struct error *error);
bool listeners_apply_tls_port(struct node *node, struct error *error);
void listeners_close(struct listeners *listeners);

/* The port that replicas and Sentinel should be told. */
uint16_t listeners_port(const struct node *node);
