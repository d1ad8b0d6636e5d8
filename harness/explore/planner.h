/* What drawing a plan shares with its tables of settings and faults. */
#pragma once

#include "base/clock.h"
#include "base/random.h"
#include "harness/explore/plan.h"
#include "harness/explore/situation.h"

struct planner {
    struct scenario *plan;
    struct situation situation;
    struct random random;
    enum venue venue;
    int64_t elapsed_us;
    enum disk_fault sound_disk; /* what a disk is like once it is mended */
};

struct fault {
    unsigned weight;
    void (*add)(struct planner *planner);
    enum venue needs;
    const char *only_with; /* a directive that the plan must set */
};

extern const struct fault faults[];
extern const size_t fault_count;
extern const struct fault last_probes[];
extern const size_t last_probe_count;

/* In elections.c, for plans in which the servers choose the roles. */
extern const struct fault election_faults[];
extern const size_t election_fault_count;
void draw_electorate(struct planner *planner, enum plan_topology topology);
void converge_by_election(struct planner *planner);

void draw_settings(struct scenario *plan, uint64_t seed, enum venue venue);
/* Empty if it has none. */
const char *plan_setting(const struct scenario *plan, const char *directive);

/* Leaves out a step that cannot work, or is for NODE_NONE. */
void planner_add(struct planner *planner, struct step step);
void planner_act(struct planner *planner, enum step_kind kind, size_t node);
/* About as likely to be in any power of two of the range, and round enough to read. */
int64_t planner_size(struct planner *planner, int64_t low, int64_t high);
void planner_sleep(struct planner *planner, int64_t shortest_ms, int64_t longest_ms);
/* One of the set, or NODE_NONE. */
size_t planner_pick(struct planner *planner, uint32_t nodes);
/* Each undoes one kind of fault, everywhere. */
void planner_heal_links(struct planner *planner);
void planner_mend_disks(struct planner *planner);
void planner_revive_nodes(struct planner *planner);
void planner_reunite(struct planner *planner);
/* Undoes them all, and demands that every replica catches up. */
void planner_converge(struct planner *planner);
