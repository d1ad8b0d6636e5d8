#include "harness/workload/generator.h"

#include <criterion/criterion.h>

#include "harness/launch.h"
#include "server/command.h"

enum {
    MOST_SEEDS = 400
};

/* A command of the server's, or one of its options. */
struct goal {
    const struct command *command;
    struct slice option; /* empty for the command itself */
};

typedef ARRAY(struct goal) goal_list;

/* OBJECT and MEMORY USAGE tell of the server's insides, which no check could judge. */
static bool concerns_keys(const struct command *command)
{
    struct slice rest = slice_of(command->name);
    return (command->flags & (COMMAND_WRITE | COMMAND_READONLY)) != 0 &&
           !slice_is_among(slice_take_until(&rest, '|'), "object memory");
}

static goal_list goals_of_the_server(void)
{
    const char *marks = " []<>|.";
    goal_list goals = {0};
    struct command_walk walk = {0};
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        if (!concerns_keys(command)) {
            continue;
        }
        ARRAY_PUSH(&goals, (struct goal){command, SLICE("")});
        for (const char *rest = command->syntax; *(rest += strspn(rest, marks)) != '\0';) {
            struct slice word = {rest, strcspn(rest, marks)};
            if (*rest >= 'A' && *rest <= 'Z') {
                ARRAY_PUSH(&goals, (struct goal){command, word});
            }
            rest += word.length;
        }
    }
    return goals;
}

static bool has_word(const struct history_operation *operation, struct slice word)
{
    for (size_t i = 1; i < operation->count; i++) {
        if (slice_equal(operation->args[i], word)) {
            return true;
        }
    }
    return word.length == 0;
}

static void strike_goals(goal_list *goals, const struct history *history)
{
    struct command_index index;
    command_index_build(&index);
    ARRAY_EACH(operation, &history->operations) {
        const struct command_slot *slot =
            command_resolve(&index, operation->args, operation->count);
        bool has_worked = slot != NULL && operation->reply != NULL &&
                          operation->reply->type != RESP_ERROR &&
                          !slice_is(operation->reply->text, "QUEUED");
        for (size_t i = goals->count; has_worked && i-- > 0;) {
            if (goals->items[i].command == slot->command &&
                has_word(operation, goals->items[i].option)) {
                ARRAY_REMOVE(goals, i);
            }
        }
    }
    command_index_free(&index);
}

Test(generator, sends_every_command_and_option_that_the_server_has_for_keys)
{
    struct scenario scenario = {0};
    struct error error;
    const char *yaml = "nodes: {a: {}}\nsample_every: 10s\n"
                       "steps: [workload: {kind: any, for: 10s, keys: 9}]";
    cr_assert(scenario_parse(&scenario, "any", slice_of(yaml), &error), "%s", error.message);
    goal_list goals = goals_of_the_server();
    cr_assert_gt(goals.count, 250);
    for (uint64_t seed = 1; seed <= MOST_SEEDS && goals.count > 0; seed++) {
        struct launch launch = {.request = {.scenario = &scenario, .seed = seed},
                                .is_simulated = true,
                                .skips_audit = true};
        struct run_result result;
        launch_run(&launch, &result);
        cr_assert_eq(result.outcome, RUN_COMPLETED, "%s", result.failure);
        strike_goals(&goals, &result.history);
        run_result_free(&result);
    }
    ARRAY_EACH(goal, &goals) {
        cr_expect_fail("%s %.*s was never sent, or never worked", goal->command->name,
                       SLICE_ARGS(goal->option));
    }
    ARRAY_FREE(&goals);
    scenario_free(&scenario);
}
