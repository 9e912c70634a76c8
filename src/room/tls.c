#include "room/tls.h"

#include "files/disk.h"

#include <openssl/ssl.h>
#include <unistd.h>

bool tdi_tls_check(const char *certificate, const char *private_key, td_error *error) {
    if (access(certificate, R_OK) != 0) {
        return tdi_fail_io(error, "read the certificate", certificate);
    }
    if (access(private_key, R_OK) != 0) {
        return tdi_fail_io(error, "read the private key", private_key);
    }
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    if (!tls) {
        return tdi_out_of_memory(error);
    }
    SSL_CTX_set_default_passwd_cb_userdata(tls, ""); // Or OpenSSL would ask at the terminal.
    bool ok = SSL_CTX_use_certificate_chain_file(tls, certificate) == 1 ||
              td_fail(error, TD_BAD_DATA, "'%.300s' holds no certificate in PEM form", certificate);
    ok = ok &&
         ((SSL_CTX_use_PrivateKey_file(tls, private_key, SSL_FILETYPE_PEM) == 1 &&
           SSL_CTX_check_private_key(tls) == 1) ||
          td_fail(error, TD_BAD_DATA,
                  "'%.200s' does not hold the private key of '%.200s', in PEM form and without a password",
                  private_key, certificate));
    SSL_CTX_free(tls);
    return ok;
}
