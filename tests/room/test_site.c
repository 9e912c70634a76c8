#include "room/site.h"

#include <setjmp.h>

#include <cmocka.h>

static void brotli_is_accepted_only_when_named_with_a_weight_above_0(void **state) {
    (void)state;
    const char *accepting[] = {"br", "gzip, deflate, br, zstd", "BR;q=0.5", "gzip;q=0,br"};
    const char *refusing[] = {"", "gzip", "brew, abr", "br;q=0", "br ; q=0.0, gzip;q=1", ",;="};
    for (size_t i = 0; i < TDI_COUNT(accepting); i++) {
        assert_true(tdi_accepts_brotli(accepting[i]));
    }
    for (size_t i = 0; i < TDI_COUNT(refusing); i++) {
        assert_false(tdi_accepts_brotli(refusing[i]));
    }
}

static void a_files_type_follows_its_url_in_any_case(void **state) {
    (void)state;
    tdi_site site = {.texts.allocator = &(td_allocator){0}};
    assert_true(tdi_site_add(&site, "models/a/Skin.PNG", "/disk/one", NULL, NULL));
    assert_true(tdi_site_add(&site, "models/a.png/data", "/disk/two.html", NULL, NULL));
    assert_string_equal(tdi_site_find(&site, "/models/a/Skin.PNG")->type, "image/png");
    assert_string_equal(tdi_site_find(&site, "/models/a.png/data")->type, "application/octet-stream");
    assert_null(tdi_site_find(&site, "/disk/one"));
    tdi_site_free(&site);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brotli_is_accepted_only_when_named_with_a_weight_above_0),
        cmocka_unit_test(a_files_type_follows_its_url_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
