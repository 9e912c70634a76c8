#include "files/disk.h"
#include "files/game_block.h"
#include "support/play.h"

#define NEW "TD_USE_PLUGIN(b, glow);"

static void expect_at(int line, const char *source, const char *wanted) {
    tdi_writer amended = {.allocator = &tdi_heap};
    tdi_game_addition addition = {line, "glow.h", "TD_USE_PLUGIN", "glow"};
    assert_int_equal(tdi_add_to_game_block(&amended, source, &addition), wanted != NULL);
    assert_string_equal(tdi_written_text(&amended), wanted ? wanted : "");
    tdi_writer_free(&amended);
}

static void expect(const char *source, const char *wanted) {
    expect_at(1000, source, wanted);
}

TEST(additions_follow_their_kind_with_its_indent) {
    expect("#include \"a.h\"\n\n#include <t.h>\nTD_GAME(b) {\n\tTD_USE_PLUGIN(b, a); // A.\n\tTD_SCENE(b, "
           "s);\n}\n",
           "#include \"a.h\"\n#include \"glow.h\"\n\n#include <t.h>\nTD_GAME(b) {\n\tTD_USE_PLUGIN(b, a); // "
           "A.\n\t" NEW "\n\tTD_SCENE(b, s);\n}\n");
}

TEST(a_byte_order_mark_and_windows_line_ends_are_kept) {
    expect("\xef\xbb\xbf#include <t.h>\r\nTD_GAME(b)\r\n{\r\n  TD_USE_PLUGIN(b, a);\r\n}",
           "\xef\xbb\xbf#include <t.h>\r\n#include \"glow.h\"\r\nTD_GAME(b)\r\n{\r\n  TD_USE_PLUGIN(b, "
           "a);\r\n  " NEW "\r\n}");
}

TEST(a_block_on_one_line_stays_so_and_keeps_its_builder) {
    expect("#include<t.h>\nTD_GAME ( /* it */ g ){TD_USE_PLUGIN(g,a,TD_PROPS(O,.v={1}));}",
           "#include<t.h>\n#include \"glow.h\"\n"
           "TD_GAME ( /* it */ g ){TD_USE_PLUGIN(g,a,TD_PROPS(O,.v={1})); TD_USE_PLUGIN(g, glow);}");
}

TEST(comments_strings_and_directives_are_not_code) {
#define ABOVE "/* #include \"no.h\"\n TD_GAME(x) { */\n#include <t.h> /* two\nlines */"
#define DECOYS                                                                                       \
    "\n#define M \\\n TD_GAME(y) {\nchar *s = \"TD_GAME(z) { \\\" /*\", c = '\"';\nTD_GAME(b) {\n  " \
    "TD_USE_PLUGIN(b, a);"
#define BELOW "\n  // \\\n TD_USE_PLUGIN(b, c);\n  /* TD_USE_PLUGIN(b, d); */\n}\n// TD_GAME(w) {}"
    expect(ABOVE DECOYS BELOW, ABOVE "\n#include \"glow.h\"" DECOYS "\n  " NEW BELOW);
}

TEST(nothing_is_added_under_a_condition) {
#define OPTIONAL                                                                                  \
    "\n#ifdef X\n#include \"x.h\"\n#endif\nint t[] = {\n#include \"t.inc\"\n};\nTD_GAME(b) {\n  " \
    "TD_USE_PLUGIN(b, a);"
#define BRANCHES                                                                                \
    "\n#if 0\n  don't }\n  TD_USE_PLUGIN(b, c);\n#endif\n  if (x) TD_USE_PLUGIN(b, d); else { " \
    "TD_USE_PLUGIN(b, e); }\n}"
    expect("#include <t.h>" OPTIONAL BRANCHES,
           "#include <t.h>\n#include \"glow.h\"" OPTIONAL "\n  " NEW BRANCHES);
}

TEST(the_block_that_was_compiled_is_the_one_added_to) {
    expect_at(2, "#if A\nTD_GAME(b) {\n}\n#else\nTD_GAME(b) {\n}\n#endif\n",
              "#if A\n\n#include \"glow.h\"\nTD_GAME(b) {\n    " NEW "\n}\n#else\nTD_GAME(b) {\n}\n#endif\n");
}

TEST(a_file_without_a_block_is_refused) {
    expect("", NULL);
    expect("MY_GAME(b) {}\nTD_GAME(b)", NULL);
    expect("/* TD_GAME(b) {}", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(additions_follow_their_kind_with_its_indent),
        cmocka_unit_test(a_byte_order_mark_and_windows_line_ends_are_kept),
        cmocka_unit_test(a_block_on_one_line_stays_so_and_keeps_its_builder),
        cmocka_unit_test(comments_strings_and_directives_are_not_code),
        cmocka_unit_test(nothing_is_added_under_a_condition),
        cmocka_unit_test(the_block_that_was_compiled_is_the_one_added_to),
        cmocka_unit_test(a_file_without_a_block_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
