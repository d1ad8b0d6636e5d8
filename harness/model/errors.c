#include "harness/model/errors.h"

#include "harness/model/execution.h"

static const char *const refusals[] = {
    "READONLY", "LOADING",     "OOM ",      "MOVED ",   "ASK ",
    "TRYAGAIN", "CLUSTERDOWN", "CROSSSLOT", "REDIRECT", "MASTERDOWN",
    "MISCONF",  "NOREPLICAS",  "NOAUTH",    "NOPERM",   "NOSCRIPT",
    "BUSY ",    "EXECABORT",   "UNBLOCKED", "DENIED",   "ERR unknown command",
};

/* How each begins, and the commands for which it concerns the data, if not all. */
static const struct {
    const char *start;
    const char *commands;
} data_errors[] = {
    {"WRONGTYPE Operation", NULL},
    {"BUSYKEY", NULL},
    {"BUSYGROUP", NULL},
    {"NOGROUP", NULL},
    {"ERR no such key", NULL},
    {"ERR index out of range", NULL},
    {"ERR The specified keys must contain string values", NULL},
    {"ERR hash value is not", NULL},
    {"ERR The ID specified in XADD is equal or smaller", NULL},
    {"ERR value is not an integer", "incr decr incrby decrby"},
};

/* Parts of the errors with which one server ends a script that another would finish. */
static const char *const script_troubles[] = {
    "syntax error", "nknown",     "rong number", "nsupported", "not allowed",
    "killed",       "READONLY",   "OOM ",        "MISCONF",    "NOREPLICAS",
    "NOPERM",       "ACL",        "permission",  "local key",  "slot",
    "global",       "readonly",   "memory",      "overflow",   "too many",
    "CLUSTERDOWN",  "MASTERDOWN", "compiling",   "shebang",    "out of range",
};

bool model_is_refusal(const struct resp_value *reply)
{
    /* "ERR unknown subcommand" is not among them, as a script that has written may end with it. */
    if (reply == NULL || reply->type != RESP_ERROR) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (slice_starts_with(reply->text, refusals[i])) {
            return true;
        }
    }
    return false;
}

static bool contains(struct slice text, const char *part)
{
    return memmem(text.data, text.length, part, strlen(part)) != NULL;
}

static bool mentions_data(struct slice text)
{
    for (size_t i = 0; i < COUNT_OF(data_errors); i++) {
        if (contains(text, data_errors[i].start)) {
            return true;
        }
    }
    return false;
}

const struct resp_value *error_find_refusal(const struct resp_value *reply)
{
    static const char *const codes[] = {"READONLY ", "NOREPLICAS ", "MISCONF ", "OOM ",
                                        "MASTERDOWN "};
    if (reply->type == RESP_ERROR && !mentions_data(reply->text)) {
        return reply;
    }
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (reply->text.length > 0 && contains(reply->text, codes[i])) {
            return reply;
        }
    }
    const struct resp_value *found = NULL;
    for (size_t i = 0; i < reply->count && found == NULL; i++) {
        found = error_find_refusal(&reply->items[i]);
    }
    return found;
}

static enum error_meaning meaning_for_script(const struct resp_value *error)
{
    /* Its first write is refused for lack of memory or on a replica, but a later call may be for
     * lack of permission. */
    if (model_is_refusal(error) && !slice_starts_with(error->text, "NOPERM")) {
        return ERROR_TELLS_NOTHING;
    }
    for (size_t i = 0; i < COUNT_OF(script_troubles); i++) {
        if (contains(error->text, script_troubles[i])) {
            return ERROR_HIDES_EFFECTS;
        }
    }
    /* What a command raised, as opposed to Lua, may come of arguments that only this server
     * refuses. */
    bool is_from_command =
        contains(error->text, "@user_script") && !contains(error->text, " user_script");
    return is_from_command && !mentions_data(error->text) ? ERROR_HIDES_EFFECTS
                                                          : ERROR_TELLS_OF_DATA;
}

/* The model knows every way to misuse a command on deadlines, but not every bad payload. Other
 * servers lack options and have limits of their own, though one that finds two options at odds has
 * them both. */
static bool alleges_known_misuse(const struct model_command *command, struct slice text,
                                 bool is_strict)
{
    static const char *const complaints[] = {"syntax error", "not an integer", "wrong number",
                                             "unknown argument", "Unsupported option"};
    bool alleges = contains(text, "not compatible");
    for (size_t i = 0; is_strict && i < COUNT_OF(complaints); i++) {
        alleges |= contains(text, complaints[i]);
    }
    return alleges && (command->flags & MODEL_TIMED) && command->run != NULL &&
           !slice_starts_with(slice_of(command->name), "restore");
}

bool model_judges_error(const struct model_command *command, const struct resp_value *error,
                        bool is_strict)
{
    return error_meaning(command, error, is_strict) != ERROR_TELLS_NOTHING;
}

enum error_meaning error_meaning(const struct model_command *command,
                                 const struct resp_value *error, bool is_strict)
{
    if (command->flags & MODEL_SCRIPT) {
        return meaning_for_script(error);
    }
    if (alleges_known_misuse(command, error->text, is_strict)) {
        return ERROR_TELLS_OF_DATA;
    }
    if (is_strict && slice_starts_with(error->text, ERROR_BAD_TIME)) {
        return ERROR_TELLS_OF_DATA;
    }
    for (size_t i = 0; i < COUNT_OF(data_errors); i++) {
        const char *commands = data_errors[i].commands;
        if (slice_starts_with(error->text, data_errors[i].start) &&
            (commands == NULL || slice_is_among(slice_of(command->name), commands))) {
            return ERROR_TELLS_OF_DATA;
        }
    }
    return ERROR_TELLS_NOTHING;
}
