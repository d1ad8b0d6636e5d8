/* The choices and steps that several faults share. */
#pragma once

#include "harness/explore/planner.h"

#define PLANNER_ONE_OF(planner, table) ((table)[random_below(&(planner)->random, COUNT_OF(table))])

bool planner_maybe(struct planner *planner, double chance);
bool planner_has_setting(const struct planner *planner, const char *directive);
/* Redis and Valkey treat their AOF in ways that a plan must allow for. */
bool planner_has_real_aof(const struct planner *planner);

int planner_last_database(const struct planner *planner);
int planner_any_database(struct planner *planner);

/* NODE_NONE if it has none. */
size_t planner_pick_follower(struct planner *planner, size_t node);

/* Sets of nodes. */
uint32_t planner_running(const struct planner *planner);
uint32_t planner_followers(const struct planner *planner, size_t upstream);
uint32_t planner_replicas(const struct planner *planner);
/* The primary is one node of several, but the most happens to it. */
size_t planner_pick_victim(struct planner *planner);

/* Each of these sends a command, and lets it fail. */
PRINTF_LIKE(3, 4)
void planner_send(struct planner *planner, size_t node, const char *format, ...);
void planner_send_as(struct planner *planner, size_t node, const char *client, const char *command);
/* The next step does not wait for the reply. */
void planner_send_ahead(struct planner *planner, size_t node, const char *client,
                        const char *command);
void planner_send_in(struct planner *planner, size_t node, int db, const char *command);
/* Likewise, with a command in which the first %s stands for the key, and the second for the text.
 */
void planner_send_about(struct planner *planner, size_t node, int db, const char *command,
                        const char *key, const char *text);
/* Semicolons part the commands. */
void planner_send_each(struct planner *planner, size_t node, const char *client,
                       const char *commands);
/* This one is sound, so it may be refused for the node's state, but not with ERR. */
void planner_send_sound(struct planner *planner, size_t node, const char *command);
/* This one must get an error. */
void planner_send_to_be_refused(struct planner *planner, size_t node, const char *command);
/* To a key that no workload touches. */
void planner_write_marker(struct planner *planner, size_t node);
/* Likewise, to the key with that client's name. */
void planner_write_as(struct planner *planner, size_t node, const char *client);

void planner_follow(struct planner *planner, size_t node, size_t upstream);
/* Gives the replica a history of its own, so that it can only come back by a full sync. */
void planner_detach(struct planner *planner, size_t node);
/* Of every node, so that the checks compare them. */
void planner_read_data(struct planner *planner);

/* By a kill, a shutdown or a power loss. */
void planner_take_down(struct planner *planner, size_t node);
void planner_break_disk(struct planner *planner, size_t node);
/* Every node, after a while. */
void planner_bring_back(struct planner *planner);
void planner_restart(struct planner *planner, size_t node);
/* Every disk is sound by the time that it starts. */
void planner_restart_mended(struct planner *planner, size_t node);
/* A rewrite, or else a save that has ended. */
void planner_write_fresh_file(struct planner *planner, size_t node);
void planner_reload_from_fresh_file(struct planner *planner, size_t node);
