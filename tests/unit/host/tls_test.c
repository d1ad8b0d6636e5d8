/* Whom TLS lets in, and how bad settings are refused. Its streams are tested beside base/. */
#include <sys/stat.h>

#include "host/certificates.h"
#include "tests/support/host_rig.h"

static void configure(struct host_rig *rig, struct tls_settings settings)
{
    cr_assert(host_configure_tls(rig->host, &settings, &rig->error), "%s", rig->error.message);
}

static void make_stranger(struct host_rig *rig)
{
    cr_assert(mkdir("stranger", 0700) == 0 && certificates_make("stranger", &rig->error));
}

/* Connects under one set of settings and accepts under another. The result is the first error at
 * the end that `callee_tells` picks, or "" if a byte gets through. */
static const char *meet(struct host_rig *rig, struct tls_settings caller_settings,
                        struct tls_settings callee_settings, bool callee_tells)
{
    struct acceptor acceptor;
    struct speaker caller, callee;
    configure(rig, callee_settings);
    acceptor_open(&acceptor, rig->host, 0, true);
    configure(rig, caller_settings);
    speaker_open(&caller, host_rig_connect(rig, "127.0.0.1", acceptor.listener->port));
    configure(rig, callee_settings);
    speaker_send(&caller, SLICE("!"));
    while (acceptor.accepted == NULL) {
        host_rig_turn(rig);
    }
    speaker_open(&callee, acceptor.accepted);
    struct speaker *teller = callee_tells ? &callee : &caller;
    while (callee.received.length == 0 && teller->ending == IO_DONE) {
        host_rig_turn(rig);
    }
    rig->error = teller->error;
    speaker_close(&caller);
    speaker_close(&callee);
    listener_close(acceptor.listener);
    return rig->error.message;
}

static void expect_mention(const char *message, const char *part)
{
    cr_assert_not_null(strstr(message, part), "\"%s\" lacks \"%s\"", message, part);
}

TLS_HOST_TEST(a_server_from_another_authority_is_refused)
{
    make_stranger(rig);
    struct tls_settings wary = host_rig_tls_settings();
    wary.ca_cert_file = "stranger/" CERTIFICATES_CA_FILE;
    expect_mention(meet(rig, wary, host_rig_tls_settings(), false), "certificate was refused");
}

TLS_HOST_TEST(clients_certificates_are_checked_as_asked)
{
    make_stranger(rig);
    struct tls_settings server = host_rig_tls_settings();
    struct tls_settings anonymous = {.ca_cert_file = CERTIFICATES_CA_FILE};
    struct tls_settings stranger = server;
    stranger.client_cert_file = "stranger/" CERTIFICATES_CERT_FILE;
    stranger.client_key_file = "stranger/" CERTIFICATES_KEY_FILE;

    cr_assert_str_empty(meet(rig, server, server, true));
    expect_mention(meet(rig, anonymous, server, true), "did not return a certificate");
    expect_mention(meet(rig, stranger, server, true), "certificate was refused");
    server.client_certificates = TLS_CLIENTS_OPTIONAL;
    cr_assert_str_empty(meet(rig, anonymous, server, true));
    expect_mention(meet(rig, stranger, server, true), "certificate was refused");
    server.client_certificates = TLS_CLIENTS_UNCHECKED;
    cr_assert_str_empty(meet(rig, stranger, server, true));
}

TLS_HOST_TEST(the_ends_need_a_protocol_in_common)
{
    struct tls_settings old = host_rig_tls_settings();
    struct tls_settings new = old;
    old.protocols = "tlsv1.2";
    new.protocols = "TLSv1.3";
    cr_assert_str_empty(meet(rig, old, host_rig_tls_settings(), true));
    expect_mention(meet(rig, old, new, true), "unsupported protocol");
}

TLS_HOST_TEST(a_certificate_for_another_name_is_refused)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, true);
    struct speaker caller;
    /* The same address, in a spelling that the certificate does not list. */
    speaker_open(&caller, host_rig_connect(rig, "127.1", acceptor.listener->port));
    while (caller.ending == IO_DONE) {
        host_rig_turn(rig);
    }
    expect_mention(caller.error.message, "mismatch");
    speaker_close(&caller);
    socket_close(acceptor.accepted);
    listener_close(acceptor.listener);
}

TLS_HOST_TEST(plain_text_on_a_tls_port_fails_the_handshake)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, true);
    struct address address = {"127.0.0.1", acceptor.listener->port};
    struct speaker caller, callee;
    speaker_open(&caller, host_connect(rig->host, &address, false, &rig->error));
    speaker_send(&caller, SLICE("*1\r\n$4\r\nPING\r\n"));
    while (acceptor.accepted == NULL) {
        host_rig_turn(rig);
    }
    speaker_open(&callee, acceptor.accepted);
    while (callee.ending == IO_DONE) {
        host_rig_turn(rig);
    }
    expect_mention(callee.error.message, "the TLS handshake failed: ");
    speaker_close(&caller);
    speaker_close(&callee);
    listener_close(acceptor.listener);
}

TLS_HOST_TEST(bad_settings_name_their_cause_and_change_nothing)
{
    make_stranger(rig);
    const char *cert = CERTIFICATES_CERT_FILE;
    const char *key = CERTIFICATES_KEY_FILE;
    const struct {
        struct tls_settings settings;
        const char *complaint;
    } cases[] = {
        {{.cert_file = "missing.crt", .key_file = key}, "certificate missing.crt: No such file"},
        {{.cert_file = cert}, "has no key file"},
        {{.cert_file = cert, .key_file = "stranger/" CERTIFICATES_KEY_FILE}, "key values mismatch"},
        {{cert, key, .ca_cert_file = key}, "CA certificate node.key"},
        {{cert, key, .client_certificates = TLS_CLIENTS_REQUIRED}, "tls-ca-cert-file"},
        {{cert, key, .protocols = "TLSv1.2 SSLv3"}, "unknown TLS protocol SSLv3"},
        {{cert, key, .ciphers = "ROT13"}, "ciphers ROT13"},
        {{cert, key, .ciphersuites = "ROT13"}, "cipher suites ROT13"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(host_configure_tls(rig->host, &cases[i].settings, &rig->error));
        expect_mention(rig->error.message, cases[i].complaint);
    }
    struct socket *caller, *callee;
    host_rig_pair(rig, &caller, &callee);
    socket_close(caller);
    socket_close(callee);
}

SYSTEM_HOST_TEST(certificates_need_their_folder_and_keep_the_key_private)
{
    cr_assert_not(certificates_make("missing", &rig->error));
    expect_mention(rig->error.message, "cannot write missing/ca.crt");
    struct stat key;
    cr_assert(certificates_make(".", &rig->error) && stat(CERTIFICATES_KEY_FILE, &key) == 0);
    cr_assert_eq(key.st_mode & 0077, 0);
}
