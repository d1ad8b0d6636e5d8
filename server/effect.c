#include "server/effect.h"

#include "base/contract.h"
#include "proto/encode.h"
#include "server/call.h"

static struct buffer *open_effect(struct call *call)
{
    REQUIRE(call->command->flags & (COMMAND_WRITE | COMMAND_MAY_REPLICATE));
    struct unit *unit = &call->node->unit;
    return unit_add_effect(unit, call->access->db, unit->withheld_from);
}

bool effect_is_wanted(const struct call *call)
{
    return call->node->unit.records_effects;
}

void effect_verbatim(struct call *call)
{
    if (call->encoded.length == 0) {
        effect_command(call, call->args, call->count);
        return;
    }
    struct buffer *out = open_effect(call);
    if (out != NULL) {
        buffer_append(out, call->encoded);
    }
}

void effect_command(struct call *call, const struct slice *args, size_t count)
{
    struct buffer *out = open_effect(call);
    if (out != NULL) {
        resp_append_command(out, args, count);
    }
}

void effect_begin(struct call *call, size_t count)
{
    struct buffer *out = open_effect(call);
    if (out != NULL) {
        resp_append_array(out, count);
    }
}

void effect_add(struct call *call, struct slice word)
{
    struct unit *unit = &call->node->unit;
    if (unit->records_effects) {
        resp_append_bulk(&unit->effects.commands, word);
    }
}
