#include "room/tokens.h"

#include "files/disk.h"
#include "files/values.h"
#include "net/greeting.h"

#include <ctype.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING
#define SECONDS_OF_SKEW 60 // By which the clock that made a token may be ahead of this one.

bool tdi_token_key_read(tdi_token_key *key, const char *path, td_error *error) {
    tdi_writer file = {.allocator = &tdi_heap};
    bool ok =
        tdi_read_file(path, TDI_MIB, &file, error) && tdi_check_not_utf16(path, tdi_written(&file), error);
    const char *text = tdi_written_text(&file);
    size_t start = (size_t)(tdi_skip_byte_order_mark(text) - text), end = file.size;
    while (end > start && (file.data[end - 1] == '\n' || file.data[end - 1] == '\r')) {
        end--;
    }
    ok = ok && (end - start >= TDI_MIN_KEY ||
                td_fail(error, TD_BAD_DATA,
                        "the key in '%.300s' has %zu bytes and needs at least %d; `openssl rand -hex 32` "
                        "makes one",
                        path, end - start, TDI_MIN_KEY));
    ok = ok && (end - start <= TDI_MAX_KEY ||
                td_fail(error, TD_BAD_DATA, "the key in '%.300s' has %zu bytes and may have at most %d", path,
                        end - start, TDI_MAX_KEY));
    if (ok) {
        key->size = end - start;
        memcpy(key->bytes, file.data + start, key->size);
    }
    tdi_writer_free(&file);
    return ok;
}

static void sign(uint8_t signature[crypto_auth_hmacsha256_BYTES], const tdi_token_key *key, const void *text,
                 size_t size) {
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key->bytes, key->size);
    crypto_auth_hmacsha256_update(&state, text, size);
    crypto_auth_hmacsha256_final(&state, signature);
}

static void put_base64(tdi_writer *token, const void *bytes, size_t size) {
    size_t room = sodium_base64_encoded_len(size, BASE64);
    char *text = malloc(room);
    if (text) {
        tdi_print(token, "%s", sodium_bin2base64(text, room, bytes, size, BASE64));
    }
    token->failed |= !text;
    free(text);
}

void tdi_token_sign(tdi_writer *token, const tdi_token_key *key, const cJSON *claims) {
    static const char header[] = "{\"alg\":\"HS256\",\"typ\":\"JWT\"}";
    char *payload = cJSON_PrintUnformatted(claims);
    size_t start = token->size;
    put_base64(token, header, strlen(header));
    tdi_print(token, ".");
    if (payload) {
        put_base64(token, payload, strlen(payload));
    }
    token->failed |= !payload;
    if (!token->failed) {
        uint8_t signature[crypto_auth_hmacsha256_BYTES];
        sign(signature, key, token->data + start, token->size - start);
        tdi_print(token, ".");
        put_base64(token, signature, sizeof signature);
    }
    cJSON_free(payload);
}

// cJSON would cut a string short at a zero, and two people could then have one id.
static bool escapes_a_zero(const char *json) {
    for (const char *at = strchr(json, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        if (strncmp(at, "\\u0000", strlen("\\u0000")) == 0) {
            return true;
        }
    }
    return false;
}

// The JSON object that lies between two places of a token, or NULL.
static cJSON *decode(const char *from, const char *to) {
    char text[TDI_MAX_JOIN_TOKEN + 1];
    size_t size;
    if (sodium_base642bin((uint8_t *)text, sizeof text - 1, from, (size_t)(to - from), NULL, &size, NULL,
                          BASE64) != 0) {
        return NULL;
    }
    text[size] = 0;
    cJSON *object = escapes_a_zero(text) ? NULL : cJSON_ParseWithOpts(text, NULL, true);
    if (!cJSON_IsObject(object)) {
        cJSON_Delete(object);
        return NULL;
    }
    return object;
}

static const char *text_of(const cJSON *object, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
}

static bool is_signed(const char *token, const char *last_dot, const tdi_token_key *key) {
    uint8_t expected[crypto_auth_hmacsha256_BYTES], given[sizeof expected];
    size_t size;
    sign(expected, key, token, (size_t)(last_dot - token));
    return sodium_base642bin(given, sizeof given, last_dot + 1, strlen(last_dot + 1), NULL, &size, NULL,
                             BASE64) == 0 &&
           size == sizeof given && sodium_memcmp(given, expected, size) == 0;
}

// What is wrong with the claims, as the end of a sentence, or NULL.
static const char *fault_of(const cJSON *claims, const char *room, double now) {
    const cJSON *expiry = cJSON_GetObjectItemCaseSensitive(claims, "exp");
    const cJSON *start = cJSON_GetObjectItemCaseSensitive(claims, "nbf");
    const cJSON *only_room = cJSON_GetObjectItemCaseSensitive(claims, "room");
    const char *id = text_of(claims, "sub");
    if (!id || !*id || !cJSON_IsNumber(expiry)) {
        return "must have a string \"sub\" and a number \"exp\"";
    }
    if (now >= expiry->valuedouble) {
        return "has expired";
    }
    if (start && !(now + SECONDS_OF_SKEW >= cJSON_GetNumberValue(start))) {
        return "is not valid yet";
    }
    bool is_for_here = !only_room || (cJSON_IsString(only_room) && strcmp(only_room->valuestring, room) == 0);
    return is_for_here ? NULL : "is for another room";
}

cJSON *tdi_token_verify(const char *token, const tdi_token_key *key, const char *room, double now,
                        td_error *refusal) {
    const char *first_dot = strchr(token, '.'), *last_dot = strrchr(token, '.');
    // Nothing is parsed before the signature holds, so no token chooses how it is checked.
    if (!key->size || first_dot == last_dot || !is_signed(token, last_dot, key)) {
        // A space that ends the file is part of the key, and hard to see.
        bool ends_blank = key->size && isblank(key->bytes[key->size - 1]);
        td_fail(refusal, TD_BAD_DATA, "the join token is not signed with this server's key%s",
                ends_blank ? ", whose file ends in a stray space or tab" : "");
        return NULL;
    }
    cJSON *header = decode(token, first_dot), *claims = decode(first_dot + 1, last_dot);
    const char *algorithm = text_of(header, "alg");
    const char *fault = claims && algorithm && strcmp(algorithm, "HS256") == 0
                            ? fault_of(claims, room, now)
                            : "is not a JSON Web Token of the kind HS256";
    cJSON_Delete(header);
    if (fault) {
        td_fail(refusal, TD_BAD_DATA, "the join token %s", fault);
        cJSON_Delete(claims);
        return NULL;
    }
    return claims;
}

bool tdi_token_read(const cJSON *claims, td_identity *identity, const td_trait *trait, void *record,
                    td_error *refusal) {
    const char *name = text_of(claims, "name");
    *identity = (td_identity){.id = text_of(claims, "sub"), .name = name ? name : ""};
    if (strlen(identity->id) > TD_MAX_IDENTITY || strlen(identity->name) > TD_MAX_IDENTITY) {
        return td_fail(refusal, TD_BAD_DATA, "a join token's \"sub\" and \"name\" may have at most %d bytes",
                       TD_MAX_IDENTITY);
    }
    tdi_at root = {.value = claims, .file = "the join token", .error = refusal};
    for (uint32_t i = 0; trait && i < trait->field_count; i++) {
        tdi_at member = tdi_member(&root, trait->fields[i].name);
        if (!tdi_read_field(&member, trait, record, &(td_field_set){0})) {
            return false;
        }
    }
    return true;
}
