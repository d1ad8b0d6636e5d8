/* Opens and closes the ways by which clients reach the nodes. */
#include "harness/run/runner.h"

/* A relay doubles the cost of a command, so steps and workloads use one only if they must. */
static bool has_client_faults(const struct scenario *scenario)
{
    ARRAY_EACH(step, &scenario->steps) {
        if (step_names_clients(step)) {
            return true;
        }
    }
    return false;
}

static bool open_own_gateway(struct run *run, struct error *error)
{
    struct stage *stage = &run->stage;
    struct gateway_request request = {.host = stage->host,
                                      .nodes = scenario_member_count(stage->scenario),
                                      .tls = stage->cluster->uses_tls};
    run->own_gateway = gateway_new(&request, error);
    if (run->own_gateway == NULL) {
        return false;
    }
    for (size_t node = 0; node < request.nodes; node++) {
        stage->nodes[node].own_client_port = gateway_port(run->own_gateway, node);
    }
    gateway_open(run->own_gateway, stage, run->links);
    return true;
}

void run_take_gateway(struct run *run)
{
    struct stage *stage = &run->stage;
    if (run->request.application == NULL) {
        return;
    }
    run->gateway = run->request.application->gateway;
    for (size_t member = 0; member < scenario_member_count(stage->scenario); member++) {
        stage->nodes[member].client_port = gateway_port(run->gateway, member);
    }
    stage->primary_port = gateway_port(run->gateway, NODE_NONE);
    if (scenario_has_elections(stage->scenario)) {
        gateway_share(run->gateway, run->proxy);
    }
}

bool run_open_gateways(struct run *run, struct error *error)
{
    if (run->gateway != NULL) {
        gateway_open(run->gateway, &run->stage, run->links);
    }
    return !has_client_faults(run->stage.scenario) || open_own_gateway(run, error);
}

void run_close_gateways(struct run *run)
{
    gateway_close(run->gateway);
    gateway_free(run->own_gateway);
    run->gateway = run->own_gateway = NULL;
}
