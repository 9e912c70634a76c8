// What a manifest may ask for, and what a game may whitelist.
#include "mods/theatre.h"

static const char *refusal_of(const char *manifest) {
    static td_error error;
    the.modding = TD_DEFAULTS(tdi_modding);
    make_set();
    assert_true(put_mod(0, NULL, "{'name': 'first', 'gamemode': true}", NULL));
    bool is_taken = put_mod(1, NULL, manifest, &error);
    assert_int_equal(the.set->count, 1 + is_taken);
    free_set();
    return is_taken ? "taken" : error.message;
}

static const char *refusal_of_archetype(const char *archetype) {
    return refusal_of(tdi_path_of("{'name': 'm', 'archetypes': {'a': %s}}", archetype).text);
}

TEST(a_manifests_mistakes_are_named_with_their_place) {
    static const char *const cases[][2] = {
        {"[]", "mod.json: expected an object"},
        {"{}", "the mod needs a \"name\""},
        {"{'name': 'My Mod'}", "[a-z][a-z0-9-]*"},
        {"{'name': 'first'}", "a mod named 'first' is loaded already"},
        {"{'name': 'm', 'gamemode': true}", "a room has one gamemode, and 'first' is that already"},
        {"{'name': 'm', 'gamemode': 'yes'}", "gamemode: expected true or false"},
        {"{'name': 'm', 'archetype': {}}", "did you mean 'archetypes'?"},
        {"{'name': 'm', 'format': 2, 'novelty': 1}", "reads only format 1"},
        {"{'name': 'm', 'decorations': ['transform']}", "decorations[0]: 'transform' cannot be a decoration"},
        {"{'name': 'm', 'decorations': ['gadget']}", "'gadget' cannot be a decoration"},
        {"{'name': 'm', 'decorations': ['lable']}", "did you mean 'label'?"},
        {"{'name': 'm', 'archetypes': {'a:b': {}}}", "[a-z][A-Za-z0-9]*"},
        {"{'name': 'm', 'format': 1, 'decorations': ['label', 'material', 'errand']}", "taken"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        assert_contains(refusal_of(cases[i][0]), cases[i][1]);
    }
}

TEST(an_archetype_reaches_no_further_than_the_whitelist) {
    static const char *const cases[][2] = {
        {"{'behaviours': {'pickup': {'reward': 1000}}}", "the game does not whitelist 'pickup'"},
        {"{'children': [{'behaviours': {'characterSpawn': {}}}]}", "does not whitelist 'characterSpawn'"},
        {"{'behaviours': {'tdModded': {}}}", "archetypes.a.behaviours: "},
        {"{'authority': 'client'}", "authority"},
        {"{'scene': 'yard'}", "scene"},
        {"{'prefab': 'unlisted'}", "the game does not list 'unlisted' under modding.prefabs"},
        {"{'children': [{'prefab': 'coin'}]}", "prefab"},
        {"{'collider': {'label': 'goal'}}", "collider.label: only the game's own bodies may set this"},
        {"{'body': {'layer': 'characters'}}", "only the game's own bodies may set this"},
        {"{'behaviours': {'spin': {}, 'gadget': {'dial': 3}}}", "taken"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        assert_contains(refusal_of_archetype(cases[i][0]), cases[i][1]);
    }
}

TEST(an_archetype_that_could_not_spawn_is_refused_as_it_loads) {
    static const char *const cases[][2] = {
        {"{'model': 'robit'}", "did you mean 'robot'?"},
        {"{'prefab': 'con'}", "did you mean 'coin'?"},
        {"{'collider': {}, 'body': {}}", "archetypes.a: at 'a': "},
        {"{'collider': {'shape': 'hull'}}", "model"},
        {"{'children': [{'key': 'twin'}, {'key': 'twin'}]}", "two siblings have the key 'twin'"},
        {"{'children': [{'position': [1e9, 0, 0]}]}", "children[0].position: a position must be"},
        {"{'interact': {'radius': 21}}", "outside its range of 0 to 20"},
        {"{'interact': true}", "interact: expected an object"},
        {"7", "archetypes.a: expected an object"},
    };
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        assert_contains(refusal_of_archetype(cases[i][0]), cases[i][1]);
    }
    assert_contains(refusal_of_archetype(tdi_path_of("{'label': {'text': '%0257d'}}", 0).text),
                    "at most 256 bytes");

    tdi_writer crowd = {.allocator = &tdi_heap};
    for (int i = 0; i < 63; i++) {
        tdi_print(&crowd, "%s{}", i ? "," : "");
    }
    assert_contains(refusal_of_archetype(tdi_path_of("{'children': [%s]}", tdi_written_text(&crowd)).text),
                    "taken");
    assert_contains(refusal_of_archetype(tdi_path_of("{'children': [%s,{}]}", tdi_written_text(&crowd)).text),
                    "at most 64 entities");
    tdi_writer_free(&crowd);
}

TEST(a_game_whitelists_only_what_it_has_and_a_room_can_write) {
    static const char *const cases[][2] = {{"gadjet", "tandem.json: modding.components[0]: "},
                                           {"pose", "'pose' is local or an input"},
                                           {"input", "'input' is local or an input"}};
    for (size_t i = 0; i < TDI_COUNT(cases); i++) {
        tdi_modding modding = {.components = {1, {cases[i][0]}}};
        td_error error;
        assert_null(tdi_mod_set_create(the.game, (td_bytes){0}, &modding, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_manifests_mistakes_are_named_with_their_place),
        cmocka_unit_test(an_archetype_reaches_no_further_than_the_whitelist),
        cmocka_unit_test(an_archetype_that_could_not_spawn_is_refused_as_it_loads),
        cmocka_unit_test(a_game_whitelists_only_what_it_has_and_a_room_can_write),
    };
    return cmocka_run_group_tests(tests, build_game, free_game);
}
