/* Throwaway TLS certificates, for test clusters on this machine. */
#pragma once

#include "base/error.h"

#define CERTIFICATES_CA_FILE "ca.crt"
#define CERTIFICATES_CERT_FILE "node.crt"
#define CERTIFICATES_KEY_FILE "node.key"

/* Writes those three files into an existing folder. The certificate serves both servers and
 * clients, as localhost, 127.0.0.1 and ::1. The authority's key is not kept, so trusting the
 * authority means trusting this one certificate. */
bool certificates_make(const char *folder, struct error *error);
