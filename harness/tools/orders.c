/* The commands that cause faults in a running cluster. Each becomes the step of the same name. */
#include "harness/cli/commands.h"
#include "harness/scenario/field.h"
#include "harness/tools/running.h"

static int send_order(const struct invocation *invocation, struct buffer *step)
{
    int status = running_order(invocation, &(struct order){ORDER_STEP, .text = buffer_text(step)});
    buffer_free(step);
    return status;
}

static void append_pair(struct buffer *out, const char *name, const char *value)
{
    if (value != NULL) {
        buffer_printf(out, "%s: ", name);
        yaml_append_scalar(out, slice_of(value));
        buffer_append_text(out, ", ");
    }
}

static struct buffer begin_for_nodes(const struct invocation *invocation)
{
    struct buffer order = {0};
    size_t count = invocation->operands.count;
    buffer_printf(&order, "%s: %s", invocation->command->name,
                  count == 0  ? "all"
                  : count > 1 ? "["
                              : "");
    ARRAY_EACH(node, &invocation->operands) {
        yaml_append_scalar(&order, slice_of(*node));
        buffer_append_text(&order, count > 1 ? ", " : "");
    }
    buffer_append_text(&order, count > 1 ? "]" : "");
    return order;
}

static int order_for_nodes(const struct invocation *invocation)
{
    struct buffer order = begin_for_nodes(invocation);
    return send_order(invocation, &order);
}

/* Operands such as "a,s1" are groups. */
static int order_partition(const struct invocation *invocation)
{
    bool has_groups = invocation->operands.count > 2;
    ARRAY_EACH(operand, &invocation->operands) {
        has_groups |= strchr(*operand, ',') != NULL;
    }
    if (!has_groups) {
        return order_for_nodes(invocation);
    }
    struct buffer order = {0};
    buffer_append_text(&order, "partition:");
    ARRAY_EACH(operand, &invocation->operands) {
        buffer_append_text(&order, "\n- [");
        for (struct slice rest = slice_of(*operand); rest.length > 0;) {
            yaml_append_scalar(&order, slice_take_until(&rest, ','));
            buffer_append_text(&order, ", ");
        }
        buffer_append_byte(&order, ']');
    }
    return send_order(invocation, &order);
}

static int order_failover(const struct invocation *invocation)
{
    struct buffer order = begin_for_nodes(invocation);
    buffer_append_text(&order, option_given(invocation, "planned") ? "\nplanned: true" : "");
    return send_order(invocation, &order);
}

static struct buffer begin_per_node(const struct invocation *invocation)
{
    struct buffer order = {0};
    buffer_printf(&order, "%s: {", invocation->command->name);
    yaml_append_scalar(&order, slice_of(invocation->operands.items[0]));
    buffer_append_text(&order, ": ");
    return order;
}

static int order_clock(const struct invocation *invocation)
{
    struct buffer order = begin_per_node(invocation);
    buffer_append_byte(&order, '{');
    append_pair(&order, "offset",
                invocation->operands.count > 1 ? invocation->operands.items[1] : NULL);
    append_pair(&order, "drift", option_text(invocation, "drift"));
    buffer_append_text(&order, "}}");
    return send_order(invocation, &order);
}

static int order_follow(const struct invocation *invocation)
{
    struct buffer order = begin_per_node(invocation);
    yaml_append_scalar(&order, slice_of(invocation->operands.items[1]));
    buffer_append_byte(&order, '}');
    return send_order(invocation, &order);
}

static int order_link(const struct invocation *invocation)
{
    struct buffer order = {0};
    buffer_append_text(&order, "link: {");
    append_pair(&order, "from", invocation->operands.items[0]);
    append_pair(&order, "to", invocation->operands.items[1]);
    append_pair(&order, "delay", option_text(invocation, "delay"));
    append_pair(&order, "rate", option_text(invocation, "rate"));
    append_pair(&order, "cut_after", option_text(invocation, "cut-after"));
    append_pair(&order, "lose_reply", option_text(invocation, "lose-reply"));
    buffer_printf(&order, "%s%s}", option_given(invocation, "stall") ? "stall: true, " : "",
                  option_given(invocation, "reset") ? "reset: true" : "");
    return send_order(invocation, &order);
}

static int order_move_slot(const struct invocation *invocation)
{
    struct buffer order = {0};
    buffer_append_text(&order, "move_slot: {");
    append_pair(&order, option_given(invocation, "number") ? "slot" : "key",
                invocation->operands.items[0]);
    append_pair(&order, "to", invocation->operands.items[1]);
    buffer_append_text(&order, option_given(invocation, "no-finish") ? "finish: false}" : "}");
    return send_order(invocation, &order);
}

static const struct cli_option cluster_only[] = {CLUSTER_OPTION, {0}};

#define TAKES(text, least, most) .operands = (text), .min_operands = (least), .max_operands = (most)
#define ON_NODE .options = cluster_only, TAKES("NODE", 1, 1), .run = order_for_nodes

const struct cli_command cli_clock = {
    "clock",
    TAKES("NODE|app|all [OFFSET]", 1, 2),
    .summary = "Set the clock of a node or of your program, as an offset from true time",
    .options =
        (const struct cli_option[]){
            {"drift", "PERCENT", "Make it run this much faster", false}, CLUSTER_OPTION, {0}},
    .examples =
        (const struct cli_example[]){
            {"lapse clock b +5s", "Keys expire 5 s early on b"},
            {"lapse clock all +1h",
             "An hour passes, for the nodes and for the program that lapse runs"},
            {0}},
    .run = order_clock};

const struct cli_command cli_partition = {
    "partition",
    TAKES("NODE[,NODE...]...", 1, ANY_NUMBER),
    .summary = "Stall the links between nodes, groups of them, or clients and a node",
    .options = cluster_only,
    .examples =
        (const struct cli_example[]){
            {"lapse partition a b", "Clients still reach both"},
            {"lapse partition a", "No other node reaches a"},
            {"lapse partition clients a", "Your clients do not reach a"},
            {"lapse partition a,s1 b,s2,s3", "Neither group reaches the other"},
            {0}},
    .run = order_partition};

const struct cli_command cli_link = {
    "link",
    TAKES("FROM TO", 2, 2),
    .summary = "Delay, slow down or cut one direction of a link",
    .options =
        (const struct cli_option[]){
            {"delay", "TIME", "Hold each byte this long", false},
            {"rate", "BYTES", "Pass this many bytes a second", false},
            {"stall", NULL, "Hold every byte", false},
            {"cut-after", "BYTES", "Close it after this many more", false},
            {"lose-reply", "N", "Let N commands run, and break their connections before the reply",
             false},
            {"reset", NULL, "Break it now", false},
            CLUSTER_OPTION,
            {0}},
    .examples =
        (const struct cli_example[]){
            {"lapse link a b --delay 200ms", "b lags"},
            {"lapse link a clients --lose-reply 1",
             "The next command on a key runs, and its client never hears so"},
            {0}},
    .run = order_link};

const struct cli_command cli_heal = {"heal",
                                     TAKES("[NODE [NODE]]", 0, 2),
                                     .summary = "Undo the faults of links",
                                     .options = cluster_only,
                                     EXAMPLE("lapse heal", "Of all of them"),
                                     .run = order_for_nodes};

const struct cli_command cli_sync = {
    "sync",
    TAKES("[NODE...]", 0, ANY_NUMBER),
    .summary = "Wait until replicas have caught up",
    .options = cluster_only,
    EXAMPLE("lapse sync b", "Before you promote b, so that it lacks nothing"),
    .run = order_for_nodes};

const struct cli_command cli_kill = {"kill", .summary = "End a node with SIGKILL", ON_NODE,
                                     EXAMPLE("lapse kill a", "It saves nothing")};
const struct cli_command cli_stop = {"stop", .summary = "Shut a node down cleanly", ON_NODE,
                                     EXAMPLE("lapse stop a", "It saves, if it has save points")};
const struct cli_command cli_start = {"start", .summary = "Start a node again, on its files",
                                      ON_NODE,
                                      EXAMPLE("lapse start a", "In the role that it last had")};
const struct cli_command cli_pause = {"pause", .summary = "Freeze a node", ON_NODE,
                                      EXAMPLE("lapse pause a", "Its clock goes on")};
const struct cli_command cli_resume = {"resume", .summary = "Thaw a frozen node", ON_NODE,
                                       EXAMPLE("lapse resume a", "It finds that time has passed")};
const struct cli_command cli_promote = {"promote", .summary = "Make a node a primary", ON_NODE,
                                        EXAMPLE("lapse promote b", "The other nodes are not told")};

const struct cli_command cli_follow = {"follow",
                                       TAKES("NODE PRIMARY", 2, 2),
                                       .summary = "Make a node a replica of another",
                                       .options = cluster_only,
                                       EXAMPLE("lapse follow c b", "c follows b"),
                                       .run = order_follow};

const struct cli_command cli_failover = {
    "failover",
    TAKES("[NODE]", 0, 1),
    .summary = "Replace the primary with NODE, or with the replica that is furthest on",
    .options =
        (const struct cli_option[]){
            {"planned", NULL, "Hand over with no loss, instead of killing the primary", false},
            CLUSTER_OPTION,
            {0}},
    EXAMPLE("lapse failover", "The other replicas follow the new primary"),
    .run = order_failover};

const struct cli_command cli_move_slot = {
    "move-slot",
    TAKES("KEY NODE", 2, 2),
    .summary = "In a Cluster, migrate the slot of KEY to the shard of NODE",
    .options =
        (const struct cli_option[]){
            {"number", NULL, "KEY is the slot's number", false},
            {"no-finish", NULL, "Only mark the slot as moving, so that clients meet ASK", false},
            CLUSTER_OPTION,
            {0}},
    EXAMPLE("lapse move-slot user:1 b", "Clients go on while its keys move"),
    .run = order_move_slot};
