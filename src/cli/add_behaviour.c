// `tandem add behaviour`: a trait, a view and a plugin for them, and with --system a system too.
#include "cli/options.h"
#include "cli/scaffold.h"
#include "schema/names.h"
#include "step/game.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// One name, as each of its uses spells it. There is room for a separator after each letter.
typedef struct spellings {
    char type[TDI_MAX_NAME + 1];        // FrostNova
    char trait[TDI_MAX_NAME + 1];       // frostNova
    char plugin[2 * TDI_MAX_NAME + 1];  // frost-nova
    char file[2 * TDI_MAX_NAME + 1];    // frost_nova
    char system[TDI_MAX_NAME + 16];     // updateFrostNova
    char symbol[2 * TDI_MAX_NAME + 16]; // frost_nova_plugin
} spellings;

static bool is_capital(char c) {
    return isupper((unsigned char)c);
}

// A run of capitals is one word, up to the capital that starts the next: HUD and Marker.
static bool starts_word(const char *name, size_t at) {
    return at > 0 && is_capital(name[at]) &&
           (!is_capital(name[at - 1]) || islower((unsigned char)name[at + 1]));
}

static spellings spell(const char *name) {
    spellings s = {0};
    size_t length = 0;
    for (size_t i = 0; name[i]; i++) {
        if (starts_word(name, i)) {
            s.plugin[length] = '-';
            s.file[length++] = '_';
        }
        char small = (char)tolower((unsigned char)name[i]);
        s.type[i] = i == 0 ? (char)toupper((unsigned char)name[i]) : name[i];
        s.trait[i] = length == i ? small : name[i];
        s.plugin[length] = small;
        s.file[length++] = small;
    }
    (void)snprintf(s.system, sizeof s.system, "update%s", s.type);
    (void)snprintf(s.symbol, sizeof s.symbol, "%s_plugin", s.file);
    return s;
}

// "frost-nova" is most likely meant as FrostNova.
static bool check_spelling(const char *name, td_error *error) {
    if (tdi_check_name(TDI_SYSTEM_NAME, "behaviour", name, (td_source){0}, NULL)) {
        return true;
    }
    char mended[TDI_MAX_NAME + 1] = "";
    size_t length = 0;
    bool is_plain = strlen(name) <= TDI_MAX_NAME;
    for (const unsigned char *c = (const unsigned char *)name; is_plain && *c; c++) {
        is_plain = *c < 0x80;
        if (length ? isalnum(*c) : isalpha(*c)) {
            mended[length] = (char)(length && isalnum(c[-1]) ? *c : toupper(*c));
            length++;
        }
    }
    td_fail(error, TD_BAD_DATA,
            "the behaviour name '%.64s' must match [A-Za-z][A-Za-z0-9]* in at most %d bytes", name,
            TDI_MAX_NAME);
    return tdi_error_suggest(error, &(tdi_suggestion){.best = is_plain && length ? mended : NULL});
}

// The plugin's name and the system's are longer than the behaviour's, and have the same limit.
static bool check_spellings(const spellings *s, td_error *error) {
    if (strlen(s->plugin) > TDI_MAX_NAME || strlen(s->system) > TDI_MAX_NAME) {
        return td_fail(error, TD_BAD_DATA,
                       "'%s' is too long: its plugin's name and its system's may have %d bytes", s->type,
                       TDI_MAX_NAME);
    }
    return (strncmp(s->file, "td_", strlen("td_")) != 0 && strcmp(s->file, "td") != 0) ||
           td_fail(error, TD_BAD_DATA,
                   "names that start with the word 'td' are the engine's; choose another");
}

static bool refuse_taken(const char *kind, const char *name, td_source source, td_error *error) {
    // The game's own files are compiled from its folder, and so are named from src/.
    bool is_own = strncmp(source.file, "src/", strlen("src/")) == 0 && source.line > 0;
    return td_fail(error, TD_BAD_DATA, "%s already has %s '%s'%s%s; choose another name",
                   is_own ? "the game" : "the engine", kind, name, is_own ? ", at " : "",
                   is_own ? tdi_where_of(source).text : "");
}

static bool check_names_are_free(const td_game *game, const spellings *s, bool has_system, td_error *error) {
    const tdi_behaviour *behaviour = tdi_game_behaviour(game, s->trait, NULL);
    const tdi_trait *trait = tdi_schema_trait(&game->schema, s->trait);
    const td_plugin *unlisted = tdi_unlisted_owner(game, s->trait);
    if (behaviour || trait) {
        return refuse_taken(behaviour ? "a behaviour" : "a trait", s->trait,
                            behaviour ? behaviour->def.trait->source : trait->declared->source, error);
    }
    if (unlisted) {
        return td_fail(error, TD_BAD_DATA,
                       "'%s' belongs to the plugin '%s'; choose another name, or use that one", s->trait,
                       unlisted->name) ||
               tdi_advise_listing(game, unlisted, error);
    }
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        const td_plugin *plugin = game->plugins.items[i].plugin;
        if (strcmp(plugin->name, s->plugin) == 0) {
            return refuse_taken("a plugin", s->plugin,
                                plugin->is_engine ? (td_source){"", 0} : plugin->source, error);
        }
    }
    for (uint32_t i = 0; has_system && i < game->systems.count; i++) {
        if (strcmp(game->systems.items[i].def.name, s->system) == 0) {
            return refuse_taken("a system", s->system, game->systems.items[i].def.source, error);
        }
    }
    return true;
}

static bool add_to_game(tdi_scaffold *scaffold, const spellings *s, bool has_system) {
    const tdi_blank blanks[] = {{"SampleThing", s->type},
                                {"sampleThing", s->trait},
                                {"sample-thing", s->plugin},
                                {"sample_thing", s->file},
                                {0}};
    tdi_project *project = tdi_scaffold_open_game(scaffold);
    bool ok =
        project && check_names_are_free(project->game, s, has_system, &scaffold->error) &&
        tdi_scaffold_add_code(scaffold, project->game, has_system ? "server-behaviour" : "client-behaviour",
                              blanks, s->file, "TD_USE_PLUGIN", s->symbol);
    tdi_project_close(project);
    return ok;
}

static tdi_exit add_behaviour(int argc, char **argv) {
    const char *folder = ".";
    const char *name = NULL;
    bool has_system = false;
    bool is_json = false;
    const tdi_option options[] = {
        TDI_GAME_OPTION(&folder),
        {"system", NULL, "give it a Server system in `rules`; without one it is only a look",
         .flag = &has_system},
        TDI_JSON_OPTION(&is_json),
        {0},
    };
    const tdi_usage usage = {
        &tdi_add_behaviour_command, options, "NAME", &name,
        "FrostNova gives the C type FrostNova, the behaviour frostNova, the plugin frost-nova,\n"
        "the system updateFrostNova, and the files frost_nova.c and frost_nova.h."};
    tdi_exit status;
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    tdi_scaffold scaffold;
    tdi_scaffold_begin(&scaffold, folder);
    bool ok = check_spelling(name, &scaffold.error);
    spellings s = spell(ok ? name : "");
    ok = ok && check_spellings(&s, &scaffold.error) && add_to_game(&scaffold, &s, has_system);
    tdi_path next = tdi_path_of("Give it to an entity:\n"
                                "  \"behaviours\": {\"%s\": {}}    in a JSON scene\n"
                                "  TD_USE(s, %s);    in a C scene",
                                s.trait, s.type);
    return tdi_scaffold_end(&scaffold, ok, is_json, s.trait, next.text);
}

const tdi_command tdi_add_behaviour_command = {
    "add behaviour", "Writes a new behaviour, and lists its plugin.", add_behaviour};
