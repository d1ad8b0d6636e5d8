/* Turns the tls-* directives into OpenSSL contexts. */
#include <openssl/err.h>

#include "base/alloc.h"
#include "base/contract.h"
#include "host/tls.h"

struct identity {
    const char *cert_file;
    const char *key_file;
    const char *password;
};

static const struct {
    const char *name;
    uint64_t disabler;
} protocols[] = {
    {"TLSv1", SSL_OP_NO_TLSv1},
    {"TLSv1.1", SSL_OP_NO_TLSv1_1},
    {"TLSv1.2", SSL_OP_NO_TLSv1_2},
    {"TLSv1.3", SSL_OP_NO_TLSv1_3},
};

static bool is_set(const char *setting)
{
    return setting != NULL && setting[0] != '\0';
}

bool tls_explain(struct error *error)
{
    unsigned long code = ERR_get_error();
    ERR_clear_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    struct error what = *error;
    return error_set(error, "%s: %s", what.message, reason != NULL ? reason : "no reason given");
}

static bool cannot_use(const char *what, const char *value, struct error *error)
{
    error_format(error, 0, "cannot use the TLS %s %s", what, value);
    return tls_explain(error);
}

static bool allow_protocol(SSL_CTX *context, struct slice name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(protocols); i++) {
        if (slice_is(name, protocols[i].name)) {
            SSL_CTX_clear_options(context, protocols[i].disabler);
            return true;
        }
    }
    return name.length == 0 ||
           error_set(error, "unknown TLS protocol %.*s; try TLSv1.2 or TLSv1.3", SLICE_ARGS(name));
}

static bool choose_protocols(SSL_CTX *context, const char *names, struct error *error)
{
    SSL_CTX_set_options(context, SSL_OP_NO_SSL_MASK);
    struct slice rest = slice_of(is_set(names) ? names : "TLSv1.2 TLSv1.3");
    while (rest.length > 0) {
        if (!allow_protocol(context, slice_take_until(&rest, ' '), error)) {
            return false;
        }
    }
    return true;
}

static bool choose_ciphers(SSL_CTX *context, const struct tls_settings *settings,
                           struct error *error)
{
    if (settings->prefer_server_ciphers) {
        SSL_CTX_set_options(context, SSL_OP_CIPHER_SERVER_PREFERENCE);
    }
    if (is_set(settings->ciphers) && SSL_CTX_set_cipher_list(context, settings->ciphers) != 1) {
        return cannot_use("ciphers", settings->ciphers, error);
    }
    return !is_set(settings->ciphersuites) ||
           SSL_CTX_set_ciphersuites(context, settings->ciphersuites) == 1 ||
           cannot_use("cipher suites", settings->ciphersuites, error);
}

static bool trust_authorities(SSL_CTX *context, const struct tls_settings *settings,
                              struct error *error)
{
    const char *file = settings->ca_cert_file;
    const char *folder = settings->ca_cert_dir;
    if (is_set(file) && SSL_CTX_load_verify_file(context, file) != 1) {
        return cannot_use("CA certificate", file, error);
    }
    return !is_set(folder) || SSL_CTX_load_verify_dir(context, folder) == 1 ||
           cannot_use("CA folder", folder, error);
}

static bool show_identity(SSL_CTX *context, struct identity identity, struct error *error)
{
    if (!is_set(identity.cert_file)) {
        return true;
    }
    if (!is_set(identity.key_file)) {
        return error_set(error, "the TLS certificate %s has no key file", identity.cert_file);
    }
    if (SSL_CTX_use_certificate_chain_file(context, identity.cert_file) != 1) {
        return cannot_use("certificate", identity.cert_file, error);
    }
    /* Given no password at all, OpenSSL would ask the terminal for one. */
    SSL_CTX_set_default_passwd_cb_userdata(
        context, (void *)(is_set(identity.password) ? identity.password : ""));
    bool loaded = SSL_CTX_use_PrivateKey_file(context, identity.key_file, SSL_FILETYPE_PEM) == 1 &&
                  SSL_CTX_check_private_key(context) == 1;
    SSL_CTX_set_default_passwd_cb_userdata(context, NULL);
    return loaded || cannot_use("key", identity.key_file, error);
}

static SSL_CTX *make_context(const struct tls_settings *settings, struct identity identity,
                             int verification, struct error *error)
{
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    REQUIRE(context != NULL);
    /* RESP and RDB mark their own ends, and Redis closes without TLS's farewell. */
    SSL_CTX_set_options(context,
                        SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_verify(context, verification, NULL);
    if (choose_protocols(context, settings->protocols, error) &&
        choose_ciphers(context, settings, error) && trust_authorities(context, settings, error) &&
        show_identity(context, identity, error)) {
        return context;
    }
    SSL_CTX_free(context);
    return NULL;
}

static struct identity server_identity(const struct tls_settings *settings)
{
    return (struct identity){settings->cert_file, settings->key_file, settings->key_password};
}

static bool has_authority(const struct tls_settings *settings)
{
    return is_set(settings->ca_cert_file) || is_set(settings->ca_cert_dir);
}

static bool make_server(const struct tls_settings *settings, SSL_CTX **server, struct error *error)
{
    static const int verification[] = {
        [TLS_CLIENTS_UNCHECKED] = SSL_VERIFY_NONE,
        [TLS_CLIENTS_REQUIRED] = SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT,
        [TLS_CLIENTS_OPTIONAL] = SSL_VERIFY_PEER,
    };
    if (!is_set(settings->cert_file)) {
        return true;
    }
    if (settings->client_certificates != TLS_CLIENTS_UNCHECKED && !has_authority(settings)) {
        return error_set(error, "checking clients' certificates needs tls-ca-cert-file or "
                                "tls-ca-cert-dir; or set tls-auth-clients no");
    }
    *server = make_context(settings, server_identity(settings),
                           verification[settings->client_certificates], error);
    return *server != NULL;
}

static bool make_client(const struct tls_settings *settings, SSL_CTX **client, struct error *error)
{
    if (!has_authority(settings)) {
        return true;
    }
    struct identity own = {settings->client_cert_file, settings->client_key_file,
                           settings->client_key_password};
    *client = make_context(settings, is_set(own.cert_file) ? own : server_identity(settings),
                           SSL_VERIFY_PEER, error);
    return *client != NULL;
}

static struct tls *tls_of(struct host *host)
{
    struct system_host *system = system_host_of(host);
    if (system->tls == NULL) {
        system->tls = NEW(struct tls);
        system->tls->host = host;
        system->tls->transport = tls_transport_new();
    }
    return system->tls;
}

bool system_configure_tls(struct host *host, const struct tls_settings *settings,
                          struct error *error)
{
    SSL_CTX *server = NULL;
    SSL_CTX *client = NULL;
    if (!make_server(settings, &server, error) || !make_client(settings, &client, error)) {
        SSL_CTX_free(server);
        return false;
    }
    struct tls *tls = tls_of(host);
    SSL_CTX_free(tls->server);
    SSL_CTX_free(tls->client);
    tls->server = server;
    tls->client = client;
    tls->verify_host_name = settings->verify_host_name;
    return true;
}

bool tls_can_accept(const struct tls *tls, struct error *error)
{
    return (tls != NULL && tls->server != NULL) ||
           error_set(error, "taking TLS connections needs tls-cert-file and tls-key-file");
}

bool tls_can_connect(const struct tls *tls, struct error *error)
{
    return (tls != NULL && tls->client != NULL) ||
           error_set(error, "connecting with TLS needs tls-ca-cert-file or tls-ca-cert-dir");
}

void tls_free(struct tls *tls)
{
    if (tls != NULL) {
        tls_drop_lingering(tls);
        SSL_CTX_free(tls->server);
        SSL_CTX_free(tls->client);
        BIO_meth_free(tls->transport);
        free(tls);
    }
}
