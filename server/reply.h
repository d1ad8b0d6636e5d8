/* Replies, in whichever protocol the client speaks. */
#pragma once

#include <stdint.h>

#include "base/macros.h"
#include "base/slice.h"

struct call;

void reply_ok(struct call *call);
void reply_status(struct call *call, const char *status);
void reply_integer(struct call *call, int64_t number);
void reply_double(struct call *call, double number);
void reply_bulk(struct call *call, struct slice bytes);
void reply_text(struct call *call, const char *text);
void reply_bulk_integer(struct call *call, int64_t number);
/* Text for people, such as INFO's. */
void reply_verbatim(struct call *call, struct slice text);
void reply_null(struct call *call);
void reply_null_array(struct call *call);

/* Headers. That many replies, or pairs of them, must follow. */
void reply_array(struct call *call, size_t count);
void reply_set(struct call *call, size_t count);
void reply_push(struct call *call, size_t count);
void reply_map(struct call *call, size_t pairs);

/* For when the count is known only afterwards: take a mark, write the items, insert the header. */
size_t reply_mark(const struct call *call);
void reply_insert_header(struct call *call, size_t mark, void (*header)(struct call *, size_t),
                         size_t count);

/* The message begins with its code, such as "ERR ". */
PRINTF_LIKE(2, 3) void reply_error(struct call *call, const char *format, ...);
void reply_syntax_error(struct call *call);
void reply_wrong_type(struct call *call);
void reply_wrong_arity(struct call *call);

/* The handler of every "...|help" row. */
void reply_help(struct call *call);

/* Drops what was written after the mark. */
void reply_withdraw(struct call *call, size_t mark);
/* Whether the unit's replies can take that many more bytes. Once they cannot, reply_bulk writes
 * nothing, and the dispatcher calls the second to put an error in the reply's place. */
bool reply_has_room(struct call *call, size_t more);
void reply_refuse_if_too_long(struct call *call, size_t mark);
