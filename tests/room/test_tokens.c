// Join tokens: which are good, and what a player is told of the rest.
#include "support/play.h"

#include "files/disk.h"
#include "room/tokens.h"

#include <sodium.h>
#include <stdio.h>

#define NOW 1000000

TD_TRAIT(Pass, "pass", TD_U32(level, 1, TD_RANGE(1, 99, 1)), TD_STRING(guild, "none"));

static const tdi_token_key KEY = {"0123456789abcdef0123456789abcdef", 32};

typedef struct token {
    char text[2048];
} token;

static void append_base64(token *t, const void *bytes, size_t size) {
    size_t length = strlen(t->text);
    sodium_bin2base64(t->text + length, sizeof t->text - length, bytes, size,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

// Signs any text at all, as tdi_token_sign would not.
static token signed_texts(const char *header, const char *claims) {
    token t = {""};
    append_base64(&t, header, strlen(header));
    t.text[strlen(t.text)] = '.';
    append_base64(&t, claims, strlen(claims));
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(signature, (const uint8_t *)t.text, strlen(t.text), KEY.bytes);
    t.text[strlen(t.text)] = '.';
    append_base64(&t, signature, sizeof signature);
    return t;
}

static token with_claims(const char *claims) {
    return signed_texts("{\"alg\":\"HS256\"}", claims);
}

// Why the room "den" refuses it, or "".
static td_error refusal_of(token t) {
    td_error refusal = {0};
    cJSON *claims = tdi_token_verify(t.text, &KEY, "den", NOW, &refusal);
    Pass pass = TD_DEFAULTS(Pass);
    bool is_good = claims && tdi_token_read(claims, &(td_identity){0}, TD_TRAIT_OF(Pass), &pass, &refusal);
    assert_int_equal(is_good, refusal.status == TD_OK);
    cJSON_Delete(claims);
    return refusal;
}

static void assert_refused(token t, const char *reason) {
    td_error refusal = refusal_of(t);
    assert_contains(refusal.message, reason);
}

TEST(a_signed_token_gives_its_identity_and_the_claims_that_the_game_names) {
    cJSON *made = cJSON_Parse("{\"sub\":\"u1\",\"name\":\"Zoë <b>\",\"exp\":1000001,\"level\":7,\"iss\":[]}");
    tdi_writer text = {.allocator = &tdi_heap};
    tdi_token_sign(&text, &KEY, made);
    cJSON *claims = tdi_token_verify(tdi_written_text(&text), &KEY, "den", NOW, NULL);
    td_identity identity;
    Pass pass = TD_DEFAULTS(Pass);
    assert_true(claims && tdi_token_read(claims, &identity, TD_TRAIT_OF(Pass), &pass, NULL));
    assert_string_equal(identity.id, "u1");
    assert_string_equal(identity.name, "Zoë <b>");
    assert_int_equal(pass.level, 7);
    assert_string_equal(pass.guild, "none");
    assert_null(tdi_token_verify(tdi_written_text(&text), &(tdi_token_key){0}, "den", NOW, NULL));
    cJSON_Delete(claims);
    cJSON_Delete(made);
    tdi_writer_free(&text);
}

TEST(a_token_that_is_changed_or_cut_anywhere_is_refused) {
    token good = with_claims("{\"sub\":\"u1\",\"exp\":2e6,\"nbf\":1000059,\"room\":\"den\"}");
    assert_int_equal(refusal_of(good).status, TD_OK);
    for (size_t i = 0; good.text[i]; i++) {
        token changed = good, cut = good;
        changed.text[i] ^= 1;
        cut.text[i] = 0;
        assert_refused(changed, "not signed");
        assert_refused(cut, "not signed");
    }
}

TEST(a_signed_token_is_refused_for_what_it_says) {
    const char *good = "{\"sub\":\"u1\",\"exp\":2e6}";
    assert_refused(signed_texts("{\"alg\":\"none\"}", good), "HS256");
    assert_refused(signed_texts("", good), "HS256");
    assert_refused(with_claims("[1]"), "HS256");
    assert_refused(with_claims("{\"sub\":\"u1\\u0000x\",\"exp\":2e6}"), "HS256");
    assert_refused(with_claims("{\"sub\":\"u1\"}"), "\"exp\"");
    assert_refused(with_claims("{\"sub\":\"\",\"exp\":2e6}"), "\"sub\"");
    assert_refused(with_claims("{\"sub\":7,\"exp\":2e6}"), "\"sub\"");
    assert_refused(with_claims("{\"sub\":\"u1\",\"exp\":1000000}"), "has expired");
    assert_refused(with_claims("{\"sub\":\"u1\",\"exp\":2e6,\"nbf\":1000061}"), "not valid yet");
    assert_refused(with_claims("{\"sub\":\"u1\",\"exp\":2e6,\"room\":\"lair\"}"), "another room");
    assert_refused(with_claims("{\"sub\":\"u1\",\"exp\":2e6,\"room\":[\"den\"]}"), "another room");
    assert_refused(with_claims("{\"sub\":\"u1\",\"exp\":2e6,\"level\":100}"), "level");
    char long_id[400];
    (void)snprintf(long_id, sizeof long_id, "{\"sub\":\"%0256d\",\"exp\":2e6}", 1);
    assert_refused(with_claims(long_id), "at most 255 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signed_token_gives_its_identity_and_the_claims_that_the_game_names),
        cmocka_unit_test(a_token_that_is_changed_or_cut_anywhere_is_refused),
        cmocka_unit_test(a_signed_token_is_refused_for_what_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
