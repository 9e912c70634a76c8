// Join tokens: JSON Web Tokens signed with HS256, so that a game's own sign-in service can make them with any
// JWT library.
#pragma once

#include "base/bytes.h"

#include <cjson/cJSON.h>
#include <tandem/admission.h>

#define TDI_MIN_KEY 32
#define TDI_MAX_KEY 1024

// The secret that signs them. With no size, there is none.
typedef struct tdi_token_key {
    uint8_t bytes[TDI_MAX_KEY];
    size_t size;
} tdi_token_key;

// The key is the file's text, less a byte-order mark and the line's end.
bool tdi_token_key_read(tdi_token_key *key, const char *path, td_error *error);

// Appends a token that holds `claims`.
void tdi_token_sign(tdi_writer *token, const tdi_token_key *key, const cJSON *claims);

// The claims of a token that is good for this room at `now`, in Unix seconds. Otherwise NULL, with the reason
// for its player. Free them with cJSON_Delete.
cJSON *tdi_token_verify(const char *token, const tdi_token_key *key, const char *room, double now,
                        td_error *refusal);

// Reads verified claims into an identity and, unless `trait` is NULL, by name over a record. Strings are left
// pointing into the claims.
bool tdi_token_read(const cJSON *claims, td_identity *identity, const td_trait *trait, void *record,
                    td_error *refusal);
