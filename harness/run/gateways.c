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
                                      .nodes = stage->scenario->nodes.count,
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

bool run_open_gateways(struct run *run, struct error *error)
{
    struct stage *stage = &run->stage;
    if (run->request.application != NULL) {
        run->gateway = run->request.application->gateway;
        for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
            stage->nodes[node].client_port = gateway_port(run->gateway, node);
        }
        stage->primary_port = gateway_port(run->gateway, NODE_NONE);
        gateway_open(run->gateway, stage, run->links);
    }
    return !has_client_faults(stage->scenario) || open_own_gateway(run, error);
}

void run_close_gateways(struct run *run)
{
    gateway_close(run->gateway);
    gateway_free(run->own_gateway);
    run->gateway = run->own_gateway = NULL;
}
