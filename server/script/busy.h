/*
 * A command that may run scripts does so on a fiber. When it passes busy-reply-threshold it is set
 * aside between turns, wherever it is, so that the node can answer BUSY, SCRIPT KILL and signals.
 */
#pragma once

#include "server/call.h"

/* Runs a handler. Its arguments are good only until it is first set aside. */
void busy_run(struct call *call, void (*handler)(struct call *call));

/* For the handler. These do nothing for the stream and the AOF, which are never set aside. */
void busy_start_clock(struct node *node, struct mono_time now);
void busy_yield_if_due(struct node *node, struct mono_time now);
/* Sets it aside until it is abandoned, and takes no more time for it. False if that cannot be. */
bool busy_hold(struct node *node);
/* The node is going away, so the handler must return without changing anything more. */
bool busy_is_abandoned(const struct node *node);

/* Its client holds part of a reply, and must be neither flushed nor freed. */
bool busy_holds_client(const struct node *node, const struct client *client);
void busy_end_turn(struct node *node);
void busy_stop(struct node *node);
