/* The sections of INFO, with Redis's field names. */
#pragma once

#include "server/call.h"

void command_info(struct call *call);

/* For the sections' writers. */
void info_number(struct buffer *out, const char *name, int64_t value);
void info_count(struct buffer *out, const char *name, uint64_t value);
void info_text(struct buffer *out, const char *name, const char *value);

void info_write_memory(struct node *node, struct buffer *out);
void info_write_persistence(struct node *node, struct buffer *out);
void info_write_stats(struct node *node, struct buffer *out);
void info_write_command_stats(struct node *node, struct buffer *out);
void info_write_expiry(struct node *node, struct buffer *out);
void info_write_keyspace(struct node *node, struct buffer *out);
void info_write_replication(struct node *node, struct buffer *out);
