/* The inside of a run, shared by the files of harness/run/. */
#pragma once

#include "base/list.h"
#include "base/number.h"
#include "harness/driver/info.h"
#include "harness/driver/node_config.h"
#include "harness/run/run.h"
#include "harness/wire/connection.h"
#include "harness/wire/gateway.h"
#include "harness/wire/proxy.h"
#include "harness/wire/stand_in.h"

struct task;
typedef void task_action(struct task *task);

/* An item of the run's agenda: a step of the scenario, or a part of setting up or closing. */
struct agenda_item {
    task_action *begin;
    struct step step;
    const char *title; /* what the run itself is doing; NULL for the scenario's steps */
};

struct run_node {
    struct clock_skew skew;
    int64_t skewed_at_us;
    /* Samples that began before this say nothing about its role now. TIME_NEVER while a step
     * is changing it. */
    int64_t role_known_at_us;
    int64_t seen_alive_us;
    int64_t errors_read_us;     /* when `stream_errors` was */
    bool ignores_clock;         /* as found at its first start, if it may be given a drift */
    bool has_offsets;           /* in its INFO */
    bool is_in_step;            /* it caught up in the wait that ends the run */
    int64_t sync_delay_seconds; /* its own, which is lifted for the first sync */
    int64_t stream_errors;      /* as last seen */
    char replication_id[HISTORY_ID_SIZE]; /* as last seen */
    size_t ending;                        /* the event that awaits its exit */
    char *last_exit;                      /* how it last ended */
    int last_exit_code;
    struct stand_in *played_primary; /* which it follows, or NULL */
    /* In a Cluster: */
    char cluster_id[HISTORY_ID_SIZE];
    uint16_t public_bus_port;
};

struct run {
    struct stage stage;
    struct run_request request;
    struct run_result *result;
    struct run_node nodes[SCENARIO_MAX_NODES];
    struct links *links;
    struct proxy *proxy;
    struct gateway *gateway;     /* the application's, or NULL */
    struct gateway *own_gateway; /* for steps and workloads, if they are to meet faults */
    struct run_node application; /* only its clock */
    struct sampler *sampler;
    ARRAY(struct script_client *) clients;
    struct list workloads;
    size_t activity_count;
    size_t background_steps; /* that have not ended */
    struct task *awaiting_workloads;

    ARRAY(struct agenda_item) agenda;
    size_t next_item;
    struct task *current; /* the agenda's; the other tasks were injected */
    struct list tasks;
    struct timer *ending;
    bool is_ready;
    bool is_finishing;
    bool is_over;
};

/* agenda.c */
void agenda_make(struct run *run);

/* gateways.c */
/* Learns the ports of the user's programs, before any node starts. */
void run_take_gateway(struct run *run);
bool run_open_gateways(struct run *run, struct error *error);
void run_close_gateways(struct run *run);

/* password.c */
void run_choose_password(struct run *run);
void run_free_passwords(struct run *run);
/* For a node that is about to start. */
void run_add_passwords(struct run *run, size_t node, struct node_config *config);
/* Takes note of a command that succeeded, in case it changed the node's password. */
void run_follow_password(struct run *run, size_t node, struct command_line command);

/* run.c */
/* Ends the run with this outcome, unless it is over already. */
void run_end(struct run *run, enum run_outcome outcome, const char *failure);
PRINTF_LIKE(3, 4) void run_note(struct run *run, enum cue cue, const char *format, ...);
/* Takes a step beside the agenda. The run fails if that does. */
void run_in_background(struct run *run, const struct step *step);
/* Adds an event that starts now and has not ended. */
size_t run_begin_event(struct run *run, enum event_kind kind, size_t node, size_t peer,
                       struct slice text);
void run_end_event(struct run *run, size_t event);
/* Adds an event that took place between `since_us` and now. */
void run_record(struct run *run, enum event_kind kind, size_t node, size_t peer, int64_t since_us);

/* setup.c */
/* Says which directives are not passed on, and which streams are not recorded. */
void run_note_omissions(struct run *run);

/* shards.c */
/* For a node of a Cluster that is about to start. `texts` keeps the values. */
bool run_add_cluster_addresses(struct run *run, size_t node, struct node_config *config,
                               char texts[2][NUMBER_TEXT_SIZE], struct error *error);
/* Or NODE_NONE. */
size_t run_node_with_id(const struct run *run, struct slice cluster_id);

/* steps/node.c */
void run_on_exit(void *context, size_t node, const char *how, int code);
void run_append_log_tail(const struct run *run, size_t node, struct buffer *out);
/* Notes that the node is about to end on purpose. */
void run_expect_exit(struct run *run, size_t node, enum event_kind kind);
void run_cancel_exit(struct run *run, size_t node);

/* steps/role.c */
/* Takes note of a role that something other than a step has changed, such as a Sentinel. */
void run_observe(struct run *run, const struct node_info *info);
/* The same for a reply with only the section on replication. True if the role has changed. */
bool run_observe_role(struct run *run, const struct node_info *info);
/* Appends "b follows a". */
void run_describe_role(struct buffer *out, const struct run *run, size_t node);

/* steps/clock.c */
int64_t run_clock_offset(const struct run *run, size_t node, int64_t time_us);
bool run_may_drift(const struct run *run, size_t node);
/* Returns the event, which has not ended. */
size_t run_set_clock(struct run *run, size_t node, struct clock_change change);

/* steps/client.c */
void run_drop_clients(struct run *run, size_t node);
void run_free_clients(struct run *run);

/* steps/stand_in.c */
void run_drop_played_primary(struct run *run, size_t node);

/* steps/load.c */
void run_stop_workloads(struct run *run);
int64_t run_scale(const struct run *run, int64_t count);

/* sampler.c */
struct sampler *sampler_new(struct run *run);
/* Something has just happened, so samples are worth taking often again. */
void sampler_hurry(struct sampler *sampler);
void sampler_free(struct sampler *sampler);
