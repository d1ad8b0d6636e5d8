/* Documents that are made from the tables, so that they cannot fall behind them. */
#pragma once

#include "base/buffer.h"

/* In markdown.c. */
void reference_write_commands(struct buffer *out);
void reference_write_judged_commands(struct buffer *out);
void reference_write_config(struct buffer *out);
void reference_write_scenario_keys(struct buffer *out);
/* In schema.c. */
void reference_write_schema(struct buffer *out);
/* In shell.c. */
void reference_write_manual(struct buffer *out);
void reference_write_server_manual(struct buffer *out);
void reference_write_completion(struct buffer *out);
