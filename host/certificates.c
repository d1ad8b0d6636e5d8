#include "host/certificates.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/alloc.h"
#include "host/tls.h"

enum {
    /* Each way from now, because the harness bends clocks. */
    VALID_DAYS = 120 * 365 /* either way, as a scenario may set any date and move clocks from it */
};

struct profile {
    const char *name;
    long serial;
    struct {
        int id;
        const char *value;
    } extensions[6];
};

struct credential {
    EVP_PKEY *key;
    X509 *certificate;
};

static const struct profile authority_profile = {
    "Lapse test authority",
    1,
    {
        {NID_basic_constraints, "critical,CA:TRUE"},
        {NID_key_usage, "critical,keyCertSign"},
        {NID_subject_key_identifier, "hash"},
    },
};

static const struct profile node_profile = {
    "Lapse test node",
    2,
    {
        {NID_basic_constraints, "critical,CA:FALSE"},
        {NID_key_usage, "critical,digitalSignature"},
        {NID_ext_key_usage, "serverAuth,clientAuth"},
        {NID_subject_alt_name, "DNS:localhost,IP:127.0.0.1,IP:::1"},
        {NID_subject_key_identifier, "hash"},
        {NID_authority_key_identifier, "keyid"},
    },
};

static bool add_extensions(X509 *certificate, X509 *issuer, const struct profile *profile)
{
    X509V3_CTX context = {0};
    X509V3_set_ctx(&context, issuer, certificate, NULL, NULL, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(profile->extensions) && profile->extensions[i].id; i++) {
        X509_EXTENSION *extension = X509V3_EXT_conf_nid(NULL, &context, profile->extensions[i].id,
                                                        profile->extensions[i].value);
        ok = extension != NULL && X509_add_ext(certificate, extension, -1);
        X509_EXTENSION_free(extension);
    }
    return ok;
}

/* An authority is its own issuer. */
static bool issue(struct credential *subject, const struct credential *issuer,
                  const struct profile *profile, struct error *error)
{
    subject->key = EVP_EC_gen("P-256");
    X509 *made = subject->certificate = X509_new();
    if (subject->key != NULL && made != NULL && X509_set_version(made, X509_VERSION_3) &&
        ASN1_INTEGER_set(X509_get_serialNumber(made), profile->serial) &&
        X509_time_adj_ex(X509_getm_notBefore(made), -VALID_DAYS, 0, NULL) &&
        X509_time_adj_ex(X509_getm_notAfter(made), VALID_DAYS, 0, NULL) &&
        X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                                   (const unsigned char *)profile->name, -1, -1, 0) &&
        X509_set_issuer_name(made, X509_get_subject_name(issuer->certificate)) &&
        X509_set_pubkey(made, subject->key) && add_extensions(made, issuer->certificate, profile) &&
        X509_sign(made, issuer->key, EVP_sha256())) {
        return true;
    }
    error_format(error, 0, "cannot make a certificate");
    return tls_explain(error);
}

static bool write_certificate(BIO *out, const struct credential *credential)
{
    return PEM_write_bio_X509(out, credential->certificate);
}

static bool write_key(BIO *out, const struct credential *credential)
{
    return PEM_write_bio_PrivateKey(out, credential->key, NULL, NULL, 0, NULL, NULL);
}

static bool save(const char *folder, const char *name,
                 bool (*encode)(BIO *, const struct credential *),
                 const struct credential *credential, struct error *error)
{
    char *path = text_format("%s/%s", folder, name);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    BIO *out = descriptor < 0 ? NULL : BIO_new_fd(descriptor, BIO_CLOSE);
    bool ok = (out != NULL && encode(out, credential)) ||
              error_set_system(error, errno, "cannot write %s", path);
    BIO_free(out);
    free(path);
    return ok;
}

static void discard(struct credential *credential)
{
    EVP_PKEY_free(credential->key);
    X509_free(credential->certificate);
}

bool certificates_make(const char *folder, struct error *error)
{
    struct credential authority = {0};
    struct credential node = {0};
    bool ok = issue(&authority, &authority, &authority_profile, error) &&
              issue(&node, &authority, &node_profile, error) &&
              save(folder, CERTIFICATES_CA_FILE, write_certificate, &authority, error) &&
              save(folder, CERTIFICATES_CERT_FILE, write_certificate, &node, error) &&
              save(folder, CERTIFICATES_KEY_FILE, write_key, &node, error);
    discard(&authority);
    discard(&node);
    return ok;
}
