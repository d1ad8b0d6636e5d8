/* CONFIG. */
#include "base/glob.h"
#include "server/commands/groups.h"
#include "server/config/directive.h"
#include "server/config/foreign.h"
#include "server/config/rewrite.h"

static bool is_asked_for(const struct call *call, const char *name)
{
    for (size_t i = 2; i < call->count && name != NULL; i++) {
        if (glob_match_nocase(call->args[i], slice_of(name))) {
            return true;
        }
    }
    return false;
}

static void command_get(struct call *call)
{
    size_t mark = reply_mark(call);
    size_t pairs = 0;
    struct buffer value = {0};
    for (size_t i = 0; i < directive_count; i++) {
        const char *const names[] = {directives[i].name, directives[i].alias};
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            if (is_asked_for(call, names[n])) {
                buffer_clear(&value);
                directive_format(&directives[i], call->node->config, &value);
                reply_text(call, names[n]);
                reply_bulk(call, buffer_slice(&value));
                pairs++;
            }
        }
    }
    reply_insert_header(call, mark, reply_map, pairs);
    buffer_free(&value);
}

struct change {
    const struct directive *directive;
    struct slice name;
    struct slice value;
    struct buffer old;
    bool differs;
};

typedef ARRAY(struct change) change_array;

static void reply_failure(struct call *call, struct slice name, const char *cause)
{
    reply_error(call, "ERR CONFIG SET failed (possibly related to argument '%.*s') - %s",
                SLICE_ARGS(name), cause);
}

/* As in a config file, one that has no effect here is let through. */
static void judge_foreign(struct call *call, struct slice name, struct slice value)
{
    struct error error;
    enum foreign_verdict verdict = foreign_directive_judge(name, value, &error);
    if (verdict == FOREIGN_UNKNOWN) {
        reply_error(call, "ERR Unknown option or number of arguments for CONFIG SET - '%.*s'",
                    SLICE_ARGS(name));
    } else if (verdict == FOREIGN_REFUSED) {
        reply_failure(call, name, error.message);
    } else if (verdict == FOREIGN_IGNORED) {
        log_warning(&call->node->log, "The directive '%.*s' has no effect in lapse-server",
                    SLICE_ARGS(name));
    }
}

static void plan(struct call *call, struct slice name, struct slice value, change_array *changes)
{
    const struct directive *directive = directive_find(name);
    if (directive == NULL) {
        judge_foreign(call, name, value);
        return;
    }
    bool is_repeated = false;
    ARRAY_EACH(change, changes) {
        is_repeated |= change->directive == directive;
    }
    enum permission permission = (enum permission)call->node->config->protected_config_permission;
    if (directive->flags & DIRECTIVE_IMMUTABLE) {
        reply_failure(call, name, "can't set immutable config");
    } else if ((directive->flags & DIRECTIVE_PROTECTED) &&
               !client_is_permitted(call->client, permission)) {
        reply_failure(call, name, "can't set protected config");
    } else if (is_repeated) {
        reply_failure(call, name, "duplicate parameter");
    } else {
        ARRAY_PUSH(changes, (struct change){.directive = directive, .name = name, .value = value});
        directive_format(directive, call->node->config, &ARRAY_LAST(changes)->old);
    }
}

/* These two return the change that failed, or NULL. */
static const struct change *store_all(struct config *config, change_array *changes,
                                      struct error *error)
{
    ARRAY_EACH(change, changes) {
        if (!directive_set(change->directive, config, change->value, error)) {
            return change;
        }
        struct buffer now = {0};
        directive_format(change->directive, config, &now);
        change->differs = !slice_equal(buffer_slice(&now), buffer_slice(&change->old));
        buffer_free(&now);
    }
    return NULL;
}

static const struct change *apply_all(struct node *node, const change_array *changes,
                                      struct error *error)
{
    ARRAY_EACH(change, changes) {
        const struct directive *directive = change->directive;
        if (directive->apply != NULL &&
            (change->differs || (directive->flags & DIRECTIVE_RELOADS)) &&
            !directive->apply(node, error)) {
            return change;
        }
    }
    return NULL;
}

static void carry_out(struct call *call, change_array *changes)
{
    struct node *node = call->node;
    struct error error;
    const struct change *failed = store_all(node->config, changes, &error);
    bool was_stored = failed == NULL;
    failed = was_stored ? apply_all(node, changes, &error) : failed;
    if (failed == NULL) {
        reply_ok(call);
        return;
    }
    reply_failure(call, failed->name, error.message);
    ARRAY_EACH(change, changes) {
        directive_set(change->directive, node->config, buffer_slice(&change->old), &error);
    }
    if (was_stored && apply_all(node, changes, &error) != NULL) {
        log_warning(&node->log, "Cannot go back to the old settings: %s", error.message);
    }
}

static void command_set(struct call *call)
{
    change_array changes = {0};
    if (call->count % 2 == 1) {
        reply_syntax_error(call);
    }
    for (size_t i = 2; i < call->count && !call->has_failed; i += 2) {
        plan(call, call->args[i], call->args[i + 1], &changes);
    }
    if (!call->has_failed) {
        carry_out(call, &changes);
    }
    ARRAY_EACH(change, &changes) {
        buffer_free(&change->old);
    }
    ARRAY_FREE(&changes);
}

static void command_rewrite(struct call *call)
{
    struct error error;
    if (call->node->config->path == NULL) {
        reply_error(call, "ERR The server is running without a config file");
    } else if (!config_rewrite(call->node->config, call->node->host, &error)) {
        reply_error(call, "ERR Rewriting config file: %s", error.message);
    } else {
        reply_ok(call);
    }
}

static void command_resetstat(struct call *call)
{
    struct node *node = call->node;
    node->stats = (struct node_stats){0};
    node->feed.stats = (struct feed_stats){0};
    node->expiry.sampling.timeouts = 0;
    node->persistence.saver.task.count = node->persistence.rewriter.task.count = 0;
    struct command_walk walk = {0};
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        command_find(&node->commands, slice_of(command->name))->stats = (struct command_stats){0};
    }
    reply_ok(call);
}

static const struct command rows[] = {
    CONTAINER_ROWS("config"),
    {"config|get", command_get, -3, ADMINISTERS, NO_KEYS, "pattern [pattern ...]",
     "Reads the directives that match"},
    {"config|set", command_set, -4, ADMINISTERS | COMMAND_SECRET, NO_KEYS,
     "name value [name value ...]", "Changes directives, all or none"},
    {"config|rewrite", command_rewrite, 2, ADMINISTERS, NO_KEYS, "",
     "Writes the present settings into the config file, and keeps its comments"},
    {"config|resetstat", command_resetstat, 2, ADMINISTERS, NO_KEYS, "", "Clears INFO's counters"},
};

const struct command_group config_commands = COMMAND_GROUP("Server", rows);
