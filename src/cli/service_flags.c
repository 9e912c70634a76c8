#include "cli/service_flags.h"

#include "schema/record.h"

#include <ctype.h>
#include <stdio.h>

// "maxPlayers" becomes "max-players".
static void name_flag(char *flag, size_t size, const char *field) {
    size_t length = 0;
    for (; *field && length + 2 < size; field++) {
        if (isupper((unsigned char)*field)) {
            flag[length++] = '-';
        }
        flag[length++] = (char)tolower((unsigned char)*field);
    }
    flag[length] = 0;
}

static tdi_option setting_option(tdi_setting_flag *flag, const td_field *field) {
    *flag = (tdi_setting_flag){.integer = -1, .number = -1};
    name_flag(flag->name, sizeof flag->name, field->name);
    (void)snprintf(flag->help, sizeof flag->help, "overrides room.%s in tandem.json", field->name);
    if (field->type->kind == TD_KIND_BOOL) {
        return (tdi_option){flag->name, NULL, flag->help, .flag = &flag->is_set};
    }
    bool is_whole = field->type->kind == TD_KIND_UINT;
    return (tdi_option){flag->name,
                        "N",
                        flag->help,
                        .integer = is_whole ? &flag->integer : NULL,
                        .number = is_whole ? NULL : &flag->number,
                        .minimum = field->range.minimum,
                        .maximum = field->range.maximum};
}

uint32_t tdi_service_options(tdi_service *service, tdi_option options[TDI_MAX_SERVICE_OPTIONS]) {
    tdi_service_flags *f = &service->flags;
    f->game = ".";
    f->host = "127.0.0.1";
    f->log = "info";
    f->port = 8080;
    uv_random(NULL, NULL, &f->seed, sizeof f->seed, 0, NULL);
    const tdi_option own[] = {
        TDI_GAME_OPTION(&f->game),
        {"scene", "SCENE", "a scene's name, or a JSON scene's path (default: the first)", .text = &f->scene},
        TDI_MOD_OPTIONS(&f->mods),
        {"port", "N", "the port to listen on; 0 picks a free one (default: 8080)", .integer = &f->port,
         .maximum = UINT16_MAX},
        {"host", "HOST", "the address to listen on (default: 127.0.0.1, this machine only)",
         .text = &f->host},
        {"allow-host", "NAME", "also answer requests for this host name, as from a proxy; repeat it for more",
         .texts = &f->hosts},
        {"allow-origin", "URL", "let that site's pages join, or any site's with '*'; repeat it for more",
         .texts = &f->origins},
        {"tls-cert", "FILE", "serve HTTPS with this PEM certificate and its chain", .text = &f->certificate,
         .needs = "tls-key"},
        {"tls-key", "FILE", "the certificate's private key", .text = &f->private_key, .needs = "tls-cert"},
        {"token-key", "FILE", "let in only players whose join token is signed with this key",
         .text = &f->token_key},
        {"saves", "PLACE", "an SQLite file, :memory:, or a postgresql:// URL that a fleet shares",
         .text = &f->saves},
        {"advertise", "URL",
         "where the fleet's other servers reach this one (default: the URL that it prints)",
         .text = &f->advertised},
        {"lease-seconds", "N",
         "how long the fleet waits for this server before taking its rooms (default: 10)",
         .integer = &f->lease_seconds, .minimum = TDI_MIN_LEASE_SECONDS, .maximum = 3600},
        {"log", "LEVEL", "the least that is logged: info (the default), warning or error", .text = &f->log},
        {"seed", "N", "seed the rooms' worlds (default: a random one)", .natural = &f->seed},
    };
    memcpy(options, own, sizeof own);
    uint32_t count = TDI_COUNT(own);
    const td_trait *settings = TD_TRAIT_OF(tdi_room_settings);
    for (uint32_t i = 0; i < settings->field_count && i < TDI_MAX_ROOM_SETTINGS; i++) {
        options[count++] = setting_option(&f->settings[i], &settings->fields[i]);
    }
    return count;
}

tdi_room_settings tdi_override_settings(tdi_room_settings settings, const tdi_service_flags *flags) {
    const td_trait *trait = TD_TRAIT_OF(tdi_room_settings);
    for (uint32_t i = 0; i < trait->field_count && i < TDI_MAX_ROOM_SETTINGS; i++) {
        const tdi_setting_flag *flag = &flags->settings[i];
        double value = flag->is_set ? 1 : flag->integer >= 0 ? (double)flag->integer : flag->number;
        if (value >= 0) {
            tdi_store_number(trait->fields[i].type, (char *)&settings + trait->fields[i].offset, value);
        }
    }
    return settings;
}
