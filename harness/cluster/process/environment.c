#include "harness/cluster/process/environment.h"

#include <ctype.h>

#include "harness/cluster/process/cluster.h"
#include "host/certificates.h"

static void append_percent_encoded(struct buffer *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++) {
        buffer_printf(out, isalnum(*c) || strchr("-._~", *c) != NULL ? "%c" : "%%%02X", *c);
    }
}

void environment_append_url(struct buffer *out, const struct stage *stage, size_t node,
                            bool shows_password)
{
    struct cluster *cluster = stage->cluster;
    struct address address = stage_client_address(stage, node);
    node = node != NODE_NONE ? node : stage->primary;
    const char *password = stage_password(stage, node);
    buffer_append_text(out, cluster->uses_tls ? "rediss://" : "redis://");
    if (shows_password && password != NULL) {
        /* redis-cli takes a missing user's name for an empty one. */
        const struct slice with_name[] = {SLICE("auth"), SLICE("default")};
        bool takes_name =
            !server_lacks_command(stage_server(stage, node), (struct command_line){with_name, 2});
        buffer_append_text(out, takes_name ? "default:" : ":");
        append_percent_encoded(out, password);
        buffer_append_byte(out, '@');
    }
    address_append(out, &address);
}

static char *variable(const char *prefix, const char *name, const char *value)
{
    char *text = text_format("LAPSE_%s%s=%s", prefix, name, value);
    for (char *c = text; *c != '='; c++) {
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    }
    return text;
}

static void add_sentinels(environment *variables, const struct stage *stage)
{
    struct buffer list = {0};
    for (size_t member = stage->scenario->nodes.count;
         member < scenario_member_count(stage->scenario); member++) {
        struct address address = stage_client_address(stage, member);
        buffer_append_text(&list, list.length > 0 ? "," : "");
        address_append(&list, &address);
    }
    if (list.length > 0) {
        ARRAY_PUSH(variables, variable("SENTINELS", "", buffer_text(&list)));
        ARRAY_PUSH(variables, variable("SERVICE", "", SENTINEL_SERVICE));
    }
    buffer_free(&list);
}

environment environment_of(const struct stage *stage, const char *control)
{
    const struct scenario *scenario = stage->scenario;
    const char *folder = process_cluster_folder(stage->cluster);
    environment variables = {0};
    struct buffer value = {0};
    ARRAY_PUSH(&variables, text_format(CLUSTER_VARIABLE "=%s", control));
    environment_append_url(&value, stage, NODE_NONE, true);
    ARRAY_PUSH(&variables, variable("URL", "", buffer_text(&value)));
    for (size_t node = 0; node < scenario_member_count(scenario); node++) {
        const char *name = stage_node_name(stage, node);
        buffer_clear(&value);
        environment_append_url(&value, stage, node, true);
        ARRAY_PUSH(&variables, variable("NODE_", name, buffer_text(&value)));
        if (node == stage->primary) {
            ARRAY_PUSH(&variables, variable("PRIMARY", "", buffer_text(&value)));
        }
        buffer_clear(&value);
        buffer_printf(&value, "%s/%s", folder, name);
        ARRAY_PUSH(&variables, variable("DIR_", name, buffer_text(&value)));
    }
    ARRAY_PUSH(&variables,
               variable("PASSWORD", "", stage->password != NULL ? stage->password : ""));
    add_sentinels(&variables, stage);
    if (stage->cluster->uses_tls) {
        ARRAY_PUSH(&variables, text_format("LAPSE_TLS_CA=%s/" CERTIFICATES_CA_FILE, folder));
        ARRAY_PUSH(&variables, text_format("LAPSE_TLS_CERT=%s/" CERTIFICATES_CERT_FILE, folder));
        ARRAY_PUSH(&variables, text_format("LAPSE_TLS_KEY=%s/" CERTIFICATES_KEY_FILE, folder));
    }
    buffer_free(&value);
    return variables;
}

void environment_free(environment *variables)
{
    ARRAY_EACH(each, variables) {
        free(*each);
    }
    ARRAY_FREE(variables);
}
