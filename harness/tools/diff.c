/* lapse diff: compares two live nodes. */
#include <openssl/x509.h>

#include "harness/cli/commands.h"
#include "harness/scenario/units.h"
#include "harness/tools/diff/output.h"
#include "host/system_host.h"

#define DEFAULT_WAIT (5 * SECOND)
#define LONGEST_WAIT (3600 * SECOND)

enum {
    DEFAULT_LIMIT = 10
};

static bool take_endpoints(struct survey *survey, const struct invocation *invocation,
                           struct error *error)
{
    if (invocation->operands.count != SIDES) {
        return error_set(error, "diff takes two addresses, and was given %zu",
                         invocation->operands.count);
    }
    survey->db = EVERY_DB;
    for (size_t i = 0; i < SIDES; i++) {
        struct endpoint *endpoint = &survey->sides[i].endpoint;
        if (!endpoint_parse(endpoint, invocation->operands.items[i], error)) {
            return error_wrap(error, "the %s address", i == 0 ? "first" : "second");
        }
        if (endpoint->db != EVERY_DB && survey->db != EVERY_DB && endpoint->db != survey->db) {
            return error_set(error, "the two URLs name different databases");
        }
        survey->db = MAX(survey->db, endpoint->db);
    }
    return true;
}

static bool take_options(struct survey *survey, const struct invocation *invocation,
                         struct error *error)
{
    const char *wait = option_text(invocation, "wait");
    survey->pattern = option_given(invocation, "match") ? option_text(invocation, "match") : "*";
    survey->wait_us = DEFAULT_WAIT;
    if (wait != NULL && (!unit_parse(&unit_duration, slice_of(wait), &survey->wait_us) ||
                         survey->wait_us < 0 || survey->wait_us > LONGEST_WAIT)) {
        return error_set(error, "--wait takes a duration of at most 1h, such as 30s");
    }
    return true;
}

static bool set_up_tls(struct host *host, const struct survey *survey,
                       const struct invocation *invocation, struct error *error)
{
    const char *authority = option_text(invocation, "cacert");
    struct tls_settings settings = {
        .ca_cert_file = authority,
        .ca_cert_dir = authority == NULL ? X509_get_default_cert_dir() : NULL,
        .client_cert_file = option_text(invocation, "cert"),
        .client_key_file = option_text(invocation, "key"),
        .verify_host_name = true,
    };
    if (survey->sides[0].endpoint.tls || survey->sides[1].endpoint.tls) {
        return host_configure_tls(host, &settings, error);
    }
    /* Going on in the clear could send a password that was meant to be encrypted. */
    return (authority == NULL && settings.client_cert_file == NULL &&
            settings.client_key_file == NULL) ||
           error_set(error, "--cacert, --cert and --key need a rediss:// URL");
}

static bool check_shards(const struct survey *survey, struct error *error)
{
    const struct side *a = &survey->sides[0];
    const struct side *b = &survey->sides[1];
    /* Two Clusters may be compared shard by shard. */
    return a->slots.length == 0 || b->slots.length == 0 ||
           slice_equal(buffer_slice(&a->shard), buffer_slice(&b->shard)) ||
           slice_equal(buffer_slice(&a->slots), buffer_slice(&b->slots)) ||
           error_set(error,
                     "they are in different shards, with slots %.*s and %.*s; compare a primary "
                     "with its own replica",
                     SLICE_ARGS(slice_head(buffer_slice(&a->slots), 64)),
                     SLICE_ARGS(slice_head(buffer_slice(&b->slots), 64)));
}

static bool compare(struct survey *survey, struct host *host, const struct invocation *invocation,
                    struct error *error)
{
    int64_t limit = DEFAULT_LIMIT;
    if (!take_endpoints(survey, invocation, error) || !take_options(survey, invocation, error) ||
        !option_integer(invocation, "limit", 0, INT32_MAX, &limit, error) ||
        !set_up_tls(host, survey, invocation, error) ||
        !side_open(&survey->sides[0], host, error) || !side_open(&survey->sides[1], host, error) ||
        !check_shards(survey, error)) {
        return false;
    }
    bool as_json = option_given(invocation, "json");
    if (!as_json) {
        output_nodes(survey);
    }
    if (!survey_run(survey, error)) {
        return false;
    }
    (as_json ? output_json : output_findings)(survey, (size_t)limit);
    return true;
}

static int run(const struct invocation *invocation)
{
    struct error error;
    struct host *host = system_host_new(&error);
    struct survey survey = {0};
    bool is_done = host != NULL && compare(&survey, host, invocation, &error);
    int status = is_done ? output_exit_status(&survey) : cli_refuse(&error);
    survey_free(&survey);
    system_host_free(host);
    return status;
}

const struct cli_command cli_diff = {
    .name = "diff",
    .operands = "ADDRESS ADDRESS",
    .summary = "Compare the keys, values and deadlines of two live nodes",
    .details = "An address is HOST:PORT or redis[s]://[[USER]:PASSWORD@]HOST[:PORT][/DB]. A node "
               "that asks for a password and has none in its URL is given REDISCLI_AUTH. For an "
               "ACL user with that password, write redis://USER:@HOST.\n\n"
               "It never writes, though a primary reaps the expired keys that anyone reads. It "
               "exits 1 if the nodes have diverged, 3 if it cannot tell, and 0 if they agree or "
               "lag and clocks explain every difference.",
    /* The count is checked above, where the message cannot quote a password. */
    .max_operands = ANY_NUMBER,
    .options =
        (const struct cli_option[]){
            {"match", "PATTERN", .help = "Compare only the keys that match"},
            {"wait", "DURATION", .help = "How long a replica may take to catch up (5s)"},
            {"limit", "N", .help = "How many keys of each kind to list (10)"},
            {"json", .help = "Print one JSON object"},
            {"cacert", "FILE", .help = "Trust this authority instead of the system's"},
            {"cert", "FILE", .help = "Show this client certificate"},
            {"key", "FILE", .help = "The private key of that certificate"},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"lapse diff 127.0.0.1:6379 127.0.0.1:6380", "Compare a primary with its replica"},
            {"lapse diff --match 'session:*' rediss://db1 rediss://db2",
             "Compare the sessions, over TLS"},
            {0},
        },
    .run = run,
};
