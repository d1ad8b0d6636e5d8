/* Writes a dataset as the commands that would make it: an AOF's base, without the RDB preamble. */
#pragma once

#include "persist/rdb_save.h"

/* Uses the options' host, policy and time. Changes nothing. */
bool aof_save(const struct dataset *dataset, const struct rdb_save_options *options,
              struct sink *sink, struct error *error);
