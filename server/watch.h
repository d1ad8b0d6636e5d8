/* WATCH: a transaction fails if a watched key changed, or expired, reaped or not. */
#pragma once

#include "server/node.h"

void watch_add(struct client *client, const struct access *access, struct slice key);
void watch_forget_all(struct client *client);
bool watch_is_broken(const struct client *client, const struct access *access);

/* Call after a key has changed. */
void watch_key_changed(struct node *node, unsigned db, struct slice key);
/* Call when the keys of `contents` are about to leave or enter database `db`. */
void watch_database_changing(struct node *node, unsigned db, const struct database *contents);
