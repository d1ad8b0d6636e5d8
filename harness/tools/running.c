/* lapse status, env, verdict, reset and down */
#include "harness/tools/running.h"

#include <errno.h>
#include <stdio.h>

#include "harness/cli/commands.h"
#include "harness/cli/output_folder.h"
#include "harness/cli/rule_options.h"
#include "harness/cli/terminal.h"

int running_order(const struct invocation *invocation, const struct order *order)
{
    struct buffer text = {0};
    int status = order_send(option_text(invocation, "cluster"), order, &text);
    bool judges = order->kind == ORDER_VERDICT || order->kind == ORDER_DOWN;
    while (text.length > 0 && text.data[text.length - 1] == '\n') {
        buffer_truncate(&text, text.length - 1);
    }
    if (status == EXIT_BAD_INPUT || (status != EXIT_AS_EXPECTED && !judges)) {
        terminal_complain(buffer_text(&text));
    } else if (order->as_json || order->kind == ORDER_ENV) {
        puts(buffer_text(&text));
    } else {
        terminal_print(STYLE_PLAIN, "%s\n", buffer_text(&text));
    }
    buffer_free(&text);
    return status;
}

static int run_status(const struct invocation *invocation)
{
    return running_order(
        invocation, &(struct order){ORDER_STATUS, .as_json = option_given(invocation, "json")});
}

static int run_env(const struct invocation *invocation)
{
    return running_order(invocation,
                         &(struct order){ORDER_ENV, .as_json = option_given(invocation, "json")});
}

static int run_reset(const struct invocation *invocation)
{
    return running_order(invocation, &(struct order){.kind = ORDER_RESET});
}

static int run_down(const struct invocation *invocation)
{
    struct order order = {.kind = ORDER_DOWN};
    struct error error;
    int status = rule_options_read(invocation, &order.rules, &error)
                     ? running_order(invocation, &order)
                     : cli_refuse(&error);
    rule_options_free(&order.rules);
    return status;
}

/* The cluster writes the files, and has a working folder of its own. */
static bool open_folder(struct output_folder *out, const char *chosen, char **path,
                        struct error *error)
{
    output_folder_will_write(out, ".", REPORT_FILES " " HISTORY_FILE);
    return output_folder_open(out, chosen, NULL, error) &&
           ((*path = realpath(out->path, NULL)) != NULL ||
            error_set_system(error, errno, "cannot find %s", chosen));
}

static int run_verdict(const struct invocation *invocation)
{
    const char *chosen = option_text(invocation, "out");
    struct order order = {ORDER_VERDICT, .as_json = option_given(invocation, "json")};
    struct output_folder out = {0};
    char *path = NULL;
    struct error error;
    bool ok = rule_options_read(invocation, &order.rules, &error) &&
              (chosen == NULL || open_folder(&out, chosen, &path, &error));
    order.text = path;
    int status = ok ? running_order(invocation, &order) : cli_refuse(&error);
    output_folder_close(&out);
    free(path);
    rule_options_free(&order.rules);
    return status;
}

#define JSON_OPTION                                                                                \
    {                                                                                              \
        "json", NULL, "Print it as JSON", false                                                    \
    }

const struct cli_command cli_status = {
    .name = "status",
    .summary = "Show each node's role, offset, lag, clock and keys",
    .options = (const struct cli_option[]){JSON_OPTION, CLUSTER_OPTION, {0}},
    EXAMPLE("lapse status", "HELD counts the keys that are expired but held"),
    .run = run_status,
};

const struct cli_command cli_env = {
    .name = "env",
    .summary = "Print the cluster's variables, such as LAPSE_URL, for a shell",
    .options = (const struct cli_option[]){JSON_OPTION, CLUSTER_OPTION, {0}},
    EXAMPLE("eval \"$(lapse env)\"", "Export them in this shell"),
    .run = run_env,
};

const struct cli_command cli_verdict = {
    .name = "verdict",
    .summary = "Judge what the cluster has recorded since the last reset",
    .details = "It first waits for the replicas that no fault holds back. The rules of 'lapse up' "
               "apply too. It exits with 1 for a violation or a forbidden anomaly, and with 3 if "
               "the checks cannot tell.",
    .options =
        (const struct cli_option[]){
            RULE_OPTIONS,
            JSON_OPTION,
            {"out", "DIR", "Also write the history, the result and the report there", false},
            CLUSTER_OPTION,
            {0}},
    EXAMPLE("lapse verdict --forbid double-lock", "Fail if a lock has had two holders"),
    .run = run_verdict,
};

const struct cli_command cli_reset = {
    .name = "reset",
    .summary = "Start afresh: empty nodes in their first roles, true clocks and no faults",
    .details = "The addresses and the password stay, and every connection is closed. What no "
               "'lapse verdict' has judged still counts in the cluster's last verdict.",
    .options = (const struct cli_option[]){CLUSTER_OPTION, {0}},
    EXAMPLE("lapse reset", "Between two tests"),
    .run = run_reset,
};

const struct cli_command cli_down = {
    .name = "down",
    .summary = "Stop the cluster, and give its last verdict",
    .options = (const struct cli_option[]){RULE_OPTIONS, CLUSTER_OPTION, {0}},
    EXAMPLE("lapse down", "Its nodes' files go too"),
    .run = run_down,
};
