/* The subcommands of CLIENT for client-side caches. */
#include "server/commands/groups.h"

struct tracking_request {
    struct tracker settings;
    ARRAY(struct slice) prefixes;
};

static void read_listener(struct call *call, size_t at, struct tracker *settings)
{
    int64_t id;
    if (settings->listener_id != 0) {
        reply_error(call, "ERR A client can only redirect to a single other client");
        return;
    }
    if (!argument_integer(call, at, &id)) {
        return;
    }
    settings->listener_id = (uint64_t)id;
    LIST_EACH(client, &call->node->clients.all, struct client, in_all) {
        settings->listener = client->id == settings->listener_id ? client : settings->listener;
    }
    if (settings->listener == NULL) {
        reply_error(call, "ERR The client ID you want redirect to does not exist");
    }
}

static bool read_options(struct call *call, struct tracking_request *request)
{
    struct tracker *settings = &request->settings;
    for (size_t at = 3; at < call->count && !call->has_failed; at++) {
        struct slice word = call->args[at];
        bool has_value = at + 1 < call->count;
        if (has_value && slice_is(word, "redirect")) {
            read_listener(call, ++at, settings);
        } else if (has_value && slice_is(word, "prefix")) {
            ARRAY_PUSH(&request->prefixes, call->args[++at]);
        } else if (!slice_is_among(word, "bcast optin optout noloop")) {
            reply_syntax_error(call);
        }
        settings->is_broadcast |= slice_is(word, "bcast");
        settings->is_opt_in |= slice_is(word, "optin");
        settings->is_opt_out |= slice_is(word, "optout");
        settings->skips_own_writes |= slice_is(word, "noloop");
    }
    return !call->has_failed;
}

static const char *conflict(const struct tracker *old, const struct tracking_request *request)
{
    const struct tracker *wanted = &request->settings;
    if (!wanted->is_broadcast && request->prefixes.count > 0) {
        return "PREFIX option requires BCAST mode to be enabled";
    }
    if (old->is_on && old->is_broadcast != wanted->is_broadcast) {
        return "You can't switch BCAST mode on/off before disabling tracking for this client, and "
               "then re-enabling it with a different mode.";
    }
    if (wanted->is_broadcast && (wanted->is_opt_in || wanted->is_opt_out)) {
        return "OPTIN and OPTOUT are not compatible with BCAST";
    }
    if (wanted->is_opt_in && wanted->is_opt_out) {
        return "You can't use both OPTIN and OPTOUT";
    }
    if ((wanted->is_opt_in && old->is_opt_out) || (wanted->is_opt_out && old->is_opt_in)) {
        return "You can't switch OPTIN/OPTOUT mode before disabling tracking for this client, and "
               "then re-enabling it with a different mode.";
    }
    return NULL;
}

static void refuse_overlap(struct call *call, struct slice a, struct slice b, const char *origin)
{
    if (!call->has_failed && slice_equal(slice_head(a, b.length), slice_head(b, a.length))) {
        reply_error(
            call,
            "ERR Prefix '%.*s' overlaps with %s prefix '%.*s'. Prefixes for a single client "
            "must not overlap.",
            SLICE_ARGS(a), origin, SLICE_ARGS(b));
    }
}

static void turn_on(struct call *call, struct tracking_request *request)
{
    struct client *client = call->client;
    struct tracker *tracker = &client->tracker;
    const char *complaint = conflict(tracker, request);
    if (complaint != NULL) {
        reply_error(call, "ERR %s", complaint);
    }
    for (size_t i = 0; i < request->prefixes.count && !call->has_failed; i++) {
        struct slice prefix = request->prefixes.items[i];
        LIST_EACH(interest, &tracker->interests, struct interest, in_owner) {
            refuse_overlap(call, prefix, topic_name(interest->topic), "an existing");
        }
        for (size_t j = i + 1; j < request->prefixes.count; j++) {
            refuse_overlap(call, prefix, request->prefixes.items[j], "another provided");
        }
    }
    if (call->has_failed) {
        return;
    }
    tracking_begin(client);
    request->settings.is_on = true;
    request->settings.interests = tracker->interests;
    request->settings.in_trackers = tracker->in_trackers;
    *tracker = request->settings;
    if (tracker->is_broadcast && request->prefixes.count == 0) {
        ARRAY_PUSH(&request->prefixes, SLICE(""));
    }
    ARRAY_EACH(prefix, &request->prefixes) {
        registry_add(&call->node->tracking.prefixes, *prefix, client, 0, &tracker->interests);
    }
    reply_ok(call);
}

static void command_tracking(struct call *call)
{
    struct tracking_request request = {0};
    if (read_options(call, &request)) {
        if (slice_is(call->args[2], "on")) {
            turn_on(call, &request);
        } else if (slice_is(call->args[2], "off")) {
            tracking_end(call->client);
            reply_ok(call);
        } else {
            reply_syntax_error(call);
        }
    }
    ARRAY_FREE(&request.prefixes);
}

static void command_caching(struct call *call)
{
    struct tracker *tracker = &call->client->tracker;
    bool is_yes = slice_is(call->args[2], "yes");
    if (!tracker->is_on) {
        reply_error(call,
                    "ERR CLIENT CACHING can be called only when the client is in tracking mode "
                    "with OPTIN or OPTOUT mode enabled");
    } else if (!is_yes && !slice_is(call->args[2], "no")) {
        reply_syntax_error(call);
    } else if (is_yes ? !tracker->is_opt_in : !tracker->is_opt_out) {
        reply_error(call,
                    "ERR CLIENT CACHING %s is only valid when tracking is enabled in %s mode.",
                    is_yes ? "YES" : "NO", is_yes ? "OPTIN" : "OPTOUT");
    } else {
        tracker->is_exception = true;
        reply_ok(call);
    }
}

static void command_getredir(struct call *call)
{
    reply_integer(call, tracker_redirection(&call->client->tracker));
}

static void reply_flags(struct call *call, const struct tracker *tracker)
{
    const struct {
        const char *name;
        bool is_set;
    } flags[] = {
        {tracker->is_on ? "on" : "off", true},
        {"bcast", tracker->is_broadcast},
        {"optin", tracker->is_opt_in},
        {"optout", tracker->is_opt_out},
        {tracker->is_opt_in ? "caching-yes" : "caching-no", tracker->is_exception},
        {"noloop", tracker->skips_own_writes},
        {"broken_redirect", tracker->has_lost_listener},
    };
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].is_set) {
            reply_text(call, flags[i].name);
            count++;
        }
    }
    reply_insert_header(call, mark, reply_set, count);
}

static void command_trackinginfo(struct call *call)
{
    const struct tracker *tracker = &call->client->tracker;
    const struct list prefixes = tracker->is_broadcast ? tracker->interests : (struct list){0};
    reply_map(call, 3);
    reply_text(call, "flags");
    reply_flags(call, tracker);
    reply_text(call, "redirect");
    command_getredir(call);
    reply_text(call, "prefixes");
    reply_array(call, prefixes.count);
    LIST_EACH(interest, &prefixes, struct interest, in_owner) {
        reply_bulk(call, topic_name(interest->topic));
    }
}

static const struct command rows[] = {
    {"client|tracking", command_tracking, -3, SESSION, NO_KEYS,
     "<ON|OFF> [REDIRECT id] [BCAST [PREFIX prefix ...]|OPTIN|OPTOUT] [NOLOOP]",
     "Asks to be told when a key that this connection has read changes, is reaped or is evicted"},
    {"client|caching", command_caching, 3, SESSION, NO_KEYS, "YES|NO",
     "With OPTIN or OPTOUT, whether the next command's keys are tracked"},
    {"client|getredir", command_getredir, 2, SESSION, NO_KEYS, "",
     "The connection that is told in place of this one"},
    {"client|trackinginfo", command_trackinginfo, 2, SESSION, NO_KEYS, "",
     "Describes this connection's tracking"},
};

const struct command_group tracking_commands = COMMAND_GROUP("Connections", rows);
