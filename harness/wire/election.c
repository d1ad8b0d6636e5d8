#include "harness/wire/election.h"

#include <stdio.h>

void election_id_of(size_t sentinel, char id[SENTINEL_ID_SIZE])
{
    snprintf(id, SENTINEL_ID_SIZE, "%02x%038d", (unsigned)(uint8_t)sentinel, 0);
}

static bool is_promotion(const struct request *request)
{
    return request->count == 3 && slice_is_among(request->args[0], "slaveof replicaof") &&
           slice_is(request->args[1], "no");
}

void election_read_orders(struct election_watch *watch, struct slice bytes)
{
    struct elections *elections = watch->elections;
    struct request request;
    if (watch->frames.is_broken) {
        return;
    }
    frames_feed(&watch->frames, bytes);
    while (frames_take_command(&watch->frames, &request)) {
        if (is_promotion(&request)) {
            elections->promoters[watch->callee] =
                NODE_BIT(watch->sentinel) | elections->voters[watch->sentinel];
            elections->voters[watch->sentinel] = 0;
        }
    }
}

/* The reply to SENTINEL IS-MASTER-DOWN-BY-ADDR ends with the ID that has the vote, and the term. */
static void count_vote(const struct election_watch *watch, const struct resp_value *reply)
{
    struct elections *elections = watch->elections;
    char id[SENTINEL_ID_SIZE];
    election_id_of(watch->sentinel, id);
    if (reply->count != 3 || !slice_is(reply->items[1].text, id)) {
        return;
    }
    int64_t term = reply->items[2].integer;
    if (term > elections->terms[watch->sentinel]) {
        elections->terms[watch->sentinel] = term;
        elections->voters[watch->sentinel] = 0;
    }
    if (term == elections->terms[watch->sentinel]) {
        elections->voters[watch->sentinel] |= NODE_BIT(watch->callee);
    }
}

void election_read_votes(struct election_watch *watch, struct slice bytes)
{
    struct resp_value reply;
    if (watch->frames.is_broken) {
        return;
    }
    frames_feed(&watch->frames, bytes);
    while (frames_take_reply(&watch->frames, &reply, &(struct error){0})) {
        count_vote(watch, &reply);
        resp_value_free(&reply);
    }
}

uint32_t election_take_promoters(struct elections *elections, size_t node)
{
    uint32_t promoters = elections->promoters[node];
    elections->promoters[node] = 0;
    return promoters;
}
