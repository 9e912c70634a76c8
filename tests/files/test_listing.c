#include "files/disk.h"
#include "support/play.h"

#include <stdlib.h>
#include <unistd.h>

TEST(a_listing_is_in_order_and_passes_over_what_is_hidden_broken_or_circular) {
    char folder[] = "/tmp/tandem-listing-XXXXXX";
    static const char *const files[] = {"in/z.c", "in/deep/b.c", "in/a.c", "in/a.h", "in/.hidden.c"};
    static const char *const links[][2] = {
        {"..", "in/deep/up"}, {"nowhere", "in/broken.c"}, {"a.h", "in/link.c"}};
    assert_non_null(mkdtemp(folder));
    assert_true(tdi_make_folders(tdi_path_in(folder, "in/deep").text, NULL));
    for (size_t i = 0; i < TDI_COUNT(files); i++) {
        assert_true(tdi_replace_file(tdi_path_in(folder, files[i]).text, (td_bytes){0}, NULL));
    }
    for (size_t i = 0; i < TDI_COUNT(links); i++) {
        assert_int_equal(symlink(links[i][0], tdi_path_in(folder, links[i][1]).text), 0);
    }

    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_names names = {0};
    assert_true(tdi_list_files(folder, "missing", ".c", &names, &arena, NULL));
    assert_true(tdi_list_files(folder, "in", ".c", &names, &arena, NULL));
    static const char *const wanted[] = {"in/a.c", "in/deep/b.c", "in/link.c", "in/z.c"};
    assert_int_equal(names.count, TDI_COUNT(wanted));
    for (size_t i = 0; i < TDI_COUNT(wanted); i++) {
        assert_string_equal(names.items[i], wanted[i]);
    }
    TDI_FREE_ARRAY(&tdi_heap, &names);
    tdi_arena_free(&arena);

    for (size_t i = 0; i < TDI_COUNT(files) + TDI_COUNT(links); i++) {
        unlink(tdi_path_in(folder, i < TDI_COUNT(files) ? files[i] : links[i - TDI_COUNT(files)][1]).text);
    }
    rmdir(tdi_path_in(folder, "in/deep").text);
    rmdir(tdi_path_in(folder, "in").text);
    assert_int_equal(rmdir(folder), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listing_is_in_order_and_passes_over_what_is_hidden_broken_or_circular),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
