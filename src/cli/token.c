// tandem token: signs a join token, as a game's own sign-in service would.
#include "cli/options.h"
#include "files/disk.h"
#include "room/rooms.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

typedef struct flags {
    const char *key, *id, *name, *room, *claims;
    int64_t seconds;
    bool is_json;
} flags;

static bool set_claim(cJSON *claims, const char *name, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(claims, name);
    return cJSON_AddItemToObject(claims, name, value);
}

static bool fill_claims(cJSON *claims, const flags *f, double expiry, td_error *error) {
    if (!cJSON_IsObject(claims)) {
        return td_fail(error, TD_BAD_DATA, "--claims takes a JSON object, such as '{\"isTester\": true}'");
    }
    bool ok = set_claim(claims, "sub", cJSON_CreateString(f->id)) &&
              set_claim(claims, "exp", cJSON_CreateNumber(expiry)) &&
              (!f->name || set_claim(claims, "name", cJSON_CreateString(f->name))) &&
              (!f->room || set_claim(claims, "room", cJSON_CreateString(f->room)));
    return ok ? tdi_token_read(claims, &(td_identity){0}, NULL, NULL, error) : tdi_out_of_memory(error);
}

static bool mint(const flags *f, double expiry, tdi_writer *token, td_error *error) {
    if (!f->key || !f->id) {
        return td_fail(error, TD_BAD_DATA, "token needs a key and an id: tandem token --key FILE --id ID");
    }
    tdi_token_key key;
    cJSON *claims = cJSON_ParseWithOpts(f->claims, NULL, true);
    bool ok = (!f->room || tdi_check_room_name(f->room, error)) && tdi_token_key_read(&key, f->key, error) &&
              fill_claims(claims, f, expiry, error);
    if (ok) {
        tdi_token_sign(token, &key, claims);
    }
    cJSON_Delete(claims);
    return ok && (!token->failed || tdi_out_of_memory(error)) &&
           (token->size <= TDI_MAX_JOIN_TOKEN ||
            td_fail(error, TD_BAD_DATA, "the token has %zu bytes, and a room takes at most %d", token->size,
                    TDI_MAX_JOIN_TOKEN));
}

static tdi_exit run(int argc, char **argv) {
    flags f = {.claims = "{}", .seconds = 3600};
    const tdi_option options[] = {
        {"key", "FILE", "the key that `serve --token-key` is given", .text = &f.key},
        {"id", "ID", "who the player is, the same on every visit", .text = &f.id},
        {"name", "NAME", "what the player is called", .text = &f.name},
        {"room", "NAME", "the only room that it lets them into (default: any)", .text = &f.room},
        {"seconds", "N", "how long it can be used to join (default: 3600)", .integer = &f.seconds,
         .minimum = 1, .maximum = 1e9},
        {"claims", "JSON", "an object of more claims, for the game's admission", .text = &f.claims},
        TDI_JSON_OPTION(&f.is_json),
        {0},
    };
    tdi_exit status;
    tdi_usage usage = {&tdi_token_command, .options = options,
                       .notes = "A player uses it by opening the room's link with #token=TOKEN after it."};
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    td_error error;
    tdi_writer token = {.allocator = &tdi_heap};
    double expiry = (double)(time(NULL) + f.seconds);
    if (!mint(&f, expiry, &token, &error)) {
        status = tdi_complain(&error);
    } else if (f.is_json) {
        printf("{\"token\":\"%s\",\"expires\":%.0f}\n", tdi_written_text(&token), expiry);
    } else {
        printf("%s\n", tdi_written_text(&token));
    }
    tdi_writer_free(&token);
    return status;
}

const tdi_command tdi_token_command = {"token", "Signs a token with which a player can join.", run};
