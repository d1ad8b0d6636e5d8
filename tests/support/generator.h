/* Random commands on data, drawn from the syntax in the command table, and now and then spoiled. */
#pragma once

#include "base/random.h"
#include "base/words.h"
#include "server/command.h"

/* Whether it reads or writes data, and so has a generator. */
bool generator_covers(const struct command *command);
const struct command *generator_pick(struct random *random);

/* A line for redis-cli. With `short_ttls`, keys and fields may expire within a test. */
const char *generator_draw(const struct command *command, struct random *random, bool short_ttls);

/* Lines on which real servers go wrong. Some cut such an index to 32 bits, and Redis 8.8 replies
 * twice to SET ... GET with a malformed digest. */
bool generator_has_wide_index(const char *line);
bool generator_gets_two_replies(const char *line);

/* Every key that it names. */
#define GENERATOR_KEYS "s1 s2 s3 l1 l2 h1 h2 t1 t2 z1 z2 x1 x2"

/* Commands that make a stream with pending entries, which chance seldom does. NULL ends them. */
extern const char *const generator_stream_setup[];
