#include "harness/explore/peer.h"

#include <errno.h>
#include <unistd.h>

#include "base/contract.h"
#include "base/random.h"
#include "harness/cluster/process/programs.h"
#include "harness/driver/description.h"
#include "harness/explore/packing.h"
#include "harness/scenario/format.h"
#include "harness/workload/availability.h"

bool peer_find(struct peer *peer, const char *name, struct error *error)
{
    if (programs_find_server(name, error) == NULL) {
        return false;
    }
    if (name[0] == '/' || (strchr(name, '/') == NULL && !is_description(name))) {
        peer->program = text_copy(name);
        return true;
    }
    /* Not realpath, as Redis behaves by the name of the link that it is started through. */
    char *here = get_current_dir_name();
    if (here == NULL) {
        return error_set_system(error, errno, "cannot find the working folder");
    }
    peer->program = text_format("%s/%s", here, name);
    free(here);
    return true;
}

static struct scenario questionnaire(const struct peer *peer, const question_words *question)
{
    struct buffer line = {0};
    ARRAY_EACH(word, question) {
        buffer_printf(&line, " %.*s", SLICE_ARGS(*word));
    }
    char *yaml = text_format("{nodes: {a: {}, b: {}}, steps: [{at: a, send:%s, may_fail: true}, "
                             "{at: b, send:%s, may_fail: true}]}",
                             buffer_text(&line), buffer_text(&line));
    struct scenario scenario;
    bool is_well_formed = scenario_parse(&scenario, "", slice_of(yaml), &(struct error){0});
    REQUIRE(is_well_formed);
    scenario.path = NULL; /* so that no message names it */
    ARRAY_LAST(&scenario.nodes)->server = peer->program;
    free(yaml);
    buffer_free(&line);
    return scenario;
}

bool peer_compare(struct peer *peer, struct launch launch, struct error *error)
{
    question_words question = availability_question();
    struct scenario scenario = questionnaire(peer, &question);
    struct run_result result;
    launch.request.scenario = &scenario;
    launch_run(&launch, &result);
    const struct history_operation *asked = result.history.operations.items;
    bool ok = (result.outcome == RUN_COMPLETED && result.history.operations.count == 2) ||
              error_set(error, "cannot run %s as a peer: %s", peer->program,
                        result.failure != NULL ? result.failure : "it did not answer");
    for (size_t word = 0; ok && word < question.count; word++) {
        if (availability_is_denied(&question, word, asked[0].reply) !=
            availability_is_denied(&question, word, asked[1].reply)) {
            buffer_printf(&peer->uneven_commands, "%.*s ", SLICE_ARGS(question.items[word]));
        }
    }
    buffer_text(&peer->uneven_commands);
    run_result_free(&result);
    scenario_free(&scenario);
    ARRAY_FREE(&question);
    return ok;
}

void peer_free(struct peer *peer)
{
    free(peer->program);
    buffer_free(&peer->uneven_commands);
}

/* The scripts of plans have the names of their commands in single quotes. */
static bool calls_any(struct command_line command, const char *names)
{
    bool restores_deadlines = command.count > 3 && slice_is(command.args[0], "restore") &&
                              command.args[3].length > 0 &&
                              command.args[3].data[0] == PACKED_HASH_WITH_DEADLINES;
    bool calls = slice_is_among(restores_deadlines ? SLICE("hpexpireat") : command.args[0], names);
    bool is_script = command.count > 1 && slice_is_among(command.args[0], "eval eval_ro");
    for (struct slice rest = is_script ? command.args[1] : SLICE(""); rest.length > 0;) {
        slice_take_until(&rest, '\'');
        calls |= slice_is_among(slice_take_until(&rest, '\''), names);
    }
    return calls;
}

void peer_share_plan(const struct peer *peer, struct scenario *plan)
{
    struct random random = random_stream((uint64_t)plan->seed.value, "peer");
    int64_t theirs = random_between(&random, 1, NODE_BIT(plan->nodes.count) - 2);
    for (size_t node = 0; node < plan->nodes.count; node++) {
        plan->nodes.items[node].server = theirs & NODE_BIT(node) ? peer->program : NULL;
    }
    server_fit_scenario(programs_find_server(peer->program, &(struct error){0}), plan);
    size_t count = 0;
    ARRAY_EACH(step, &plan->steps) {
        if (step->kind != STEP_SEND || !calls_any(step->command, peer->uneven_commands.data)) {
            plan->steps.items[count++] = *step;
        }
    }
    plan->steps.count = count;
}
