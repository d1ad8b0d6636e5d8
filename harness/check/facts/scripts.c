/* What can be told of a script from its text. */
#include <openssl/sha.h>

#include "harness/check/facts/units.h"

/* Whether the arguments of a redis.call are a command with no key, or one with KEYS[n] second. */
static bool keeps_to_keys(struct slice arguments)
{
    struct slice head = slice_take_until(&arguments, ')');
    struct slice command = slice_trim(slice_take_until(&head, ','));
    if (slice_starts_with(slice_trim(head), "KEYS[")) {
        return true;
    }
    if (command.length < 2) {
        return false;
    }
    struct slice name = {command.data + 1, command.length - 2};
    const struct model_command *known = model_command_find(&name, 1);
    return known != NULL && (known->flags & MODEL_NO_DATA) && !slice_is(name, "select");
}

static bool text_may_roam(struct slice text)
{
    const char *found;
    while (text.length > 0 && (found = memmem(text.data, text.length, "call", 4)) != NULL) {
        text = slice_trim(slice_skip(text, (size_t)(found - text.data) + 4));
        if (!slice_starts_with(text, "(") || !keeps_to_keys(slice_skip(text, 1))) {
            return true;
        }
    }
    return false;
}

static void add_script(struct facts *facts, struct slice text)
{
    if (keys_find(&facts->scripts.seen, 0, text) != NO_KEY) {
        return;
    }
    keys_number(&facts->scripts.seen, 0, text);
    model_add_script(facts->model, text);
    if (text_may_roam(text)) {
        return;
    }
    unsigned char digest[SHA_DIGEST_LENGTH];
    struct buffer name = {0};
    SHA1((const unsigned char *)text.data, text.length, digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        buffer_printf(&name, "%02x", digest[i]);
    }
    keys_number(&facts->scripts.confined, 0, text);
    keys_number(&facts->scripts.confined, 0, arena_copy(&facts->arena, buffer_slice(&name)));
    buffer_free(&name);
}

void scripts_gather(struct facts *facts)
{
    ARRAY_EACH(operation, &facts->history->operations) {
        const struct slice *args = operation->args;
        if (operation->count < 3) {
            continue;
        }
        if (slice_is(args[0], "eval") || slice_is(args[0], "eval_ro")) {
            add_script(facts, args[1]);
        } else if (slice_is(args[0], "script") && slice_is(args[1], "load")) {
            add_script(facts, args[2]);
        }
    }
}

bool script_may_roam(const struct facts *facts, const struct model_call *call)
{
    return call->count < 2 || keys_find(&facts->scripts.confined, 0, call->args[1]) == NO_KEY;
}
