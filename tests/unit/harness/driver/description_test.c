#include <criterion/criterion.h>

#include "harness/driver/description.h"
#include "harness/driver/info.h"
#include "harness/driver/start.h"
#include "tests/support/render.h"

static struct description description;
static struct error error;

static void end(void)
{
    description_free(&description);
}

TestSuite(description, .fini = end);

static bool parse(const char *yaml)
{
    description_free(&description);
    return description_parse(&description, "my/server.yaml", slice_of(yaml), &error);
}

Test(description, says_how_directives_reach_the_command_line)
{
    cr_assert(parse("name: Mine\ncommand: bin/mine --listen {host}:{port} -l {here}/x {flags}\n"
                    "flag: '--{name}={value}'\nconfig: {threads: 1}\nrename: {dir: data}\n"
                    "leave_out: [bind, port, repl-*]\n"),
              "%s", error.message);
    const struct setting config[] = {{"hz", "{port} 5", 0}, {"repl-timeout", "9", 0}};
    struct server_command command =
        server_command_make(&description.server, &(struct placement){.folder = "/n/a", .port = 7},
                            (struct settings){config, 2});
    struct buffer line = {0};
    server_command_append(&line, &description.server, &command);
    cr_assert_str_eq(
        buffer_text(&line),
        "my/bin/mine --listen 127.0.0.1:7 -l my/./x '--hz={port} 5' '--threads=1' '--data=/n/a'");
    buffer_free(&line);
    server_command_free(&command);
}

Test(description, takes_the_rest_from_a_known_server_and_renames_fields_of_info)
{
    cr_assert(parse("name: Mine\ncommand: mine {config}\nlike: Valkey\nversion: 8.1\n"
                    "lacks: {features: ifeq}\ninfo: {master_repl_offset: position}\n"),
              "%s", error.message);
    const struct server *server = &description.server;
    cr_assert(!server_has(server, FEATURE_IFEQ) && !server_has(server, FEATURE_FIELD_TTLS));
    cr_assert(server_has(server, FEATURE_TRACKING));
    struct node_info info = node_info_asked(server, 0, 0);
    node_info_read(
        &info,
        &(struct resp_value){.type = RESP_BULK, .text = SLICE("role:master\r\nposition:42\r\n")},
        0);
    cr_assert_eq(info.sample.offset, 42);
}

Test(description, a_mistake_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"name: x\n", "my/server.yaml:1: a server needs 'command'"},
        {"name: x\ncommand: x\n", ":2: 'command' needs {config} or {flags}"},
        {"name: x\ncommand: x {flags}\nleave_out: b*\n", ":2: without the directive 'bind'"},
        {"name: x\ncommand: x {flags}\nlike: reddis\n", ":3: unknown server 'reddis'"},
        {"name: x\ncommand: x {flags}\nlacks: {command: DEBUG}\n", "did you mean 'commands'?"},
        {"name: x\ncommand: x {flags}\nlacks: {features: [ttl]}\n", ":3: 'features' expects"},
        {"name: x\ncommand: x {flags}\nconfig: {port: 1}\n", ":3: 'port' cannot be set here"},
        {"name: \"\\e[2J\"\ncommand: x {flags}\n", ":1: 'name' expects a line of text"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(parse(cases[i][0]), "%s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}
