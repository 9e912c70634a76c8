#include "cli/measurer.h"
#include "cli/options.h"
#include "scene/content.h"
#include "schema/json.h"

#include <stdio.h>

TD_TRAIT(shown_point, NULL, TD_VEC3(at, 0, 0, 0));
TD_TRAIT(shown_number, NULL, TD_F32(value, 0));
TD_TRAIT(shown_capsule, NULL, TD_F32(radius, 0), TD_F32(height, 0));

// What goes before a member of the object, and before an item of a member.
typedef struct layout {
    const char *member, *item, *end;
} layout;

static void print_point(tdi_writer *json, td_vec3 point) {
    tdi_json_field(json, TD_TRAIT_OF(shown_point)->fields, &(shown_point){point});
}

static void print_row(tdi_writer *json, const tdi_model *row, layout gap) {
    tdi_print(json, "%s\"min\":", gap.member);
    print_point(json, row->min);
    tdi_print(json, ",%s\"max\":", gap.member);
    print_point(json, row->max);
    tdi_print(json, ",%s\"lift\":", gap.member);
    tdi_json_field(json, TD_TRAIT_OF(shown_number)->fields, &(shown_number){row->lift});
    tdi_print(json, ",%s\"capsule\":", gap.member);
    tdi_json_record(json, TD_TRAIT_OF(shown_capsule), &(shown_capsule){row->radius, row->height});
}

static void print_geometry(tdi_writer *json, const tdi_geometry *geometry, layout gap) {
    tdi_print(json, ",%s\"hull\":[", gap.member);
    tdi_cursor hull = tdi_cursor_over(geometry->hull);
    for (td_vec3 point; tdi_take(&hull, &point, sizeof point);) {
        print_point(json, point);
        tdi_print(json, "%s", hull.left ? "," : "");
    }
    tdi_print(json, "],%s\"parts\":{", gap.member);
    tdi_cursor parts = tdi_cursor_over(geometry->parts);
    for (tdi_model_part part; tdi_next_part(&parts, &part);) {
        tdi_print(json, "%s", gap.item);
        tdi_json_string(json, part.path);
        tdi_print(json, ":");
        tdi_json_record(json, TD_TRAIT_OF(td_transform), &part.rest);
        tdi_print(json, "%s", parts.left ? "," : gap.member);
    }
    tdi_print(json, "}");
}

static bool print_model(td_bytes content, layout gap, td_error *error) {
    tdi_model row;
    tdi_geometry geometry;
    if (!tdi_content_model(content, "", &row, error) ||
        !tdi_content_geometry(content, "", &geometry, error)) {
        return false;
    }
    tdi_writer json = {.allocator = &tdi_heap};
    print_row(&json, &row, gap);
    print_geometry(&json, &geometry, gap);
    const char *members = tdi_written_text(&json);
    bool ok = !json.failed || tdi_out_of_memory(error);
    if (ok) {
        printf("{%s%s}\n", members, gap.end);
    }
    tdi_writer_free(&json);
    return ok;
}

static tdi_exit measure(int argc, char **argv) {
    const char *file = NULL;
    bool is_json = false;
    const tdi_option options[] = {{"json", NULL, "print the JSON object on one line", .flag = &is_json}, {0}};
    const tdi_usage usage = {&tdi_measure_command, options, "FILE", &file,
                             "`min` and `max` are as the file has them. The hull and the parts are lifted."};
    tdi_exit status;
    if (!tdi_parse_options(&usage, argc, argv, &status)) {
        return status;
    }
    td_error error = {0};
    tdi_arena arena = {.allocator = &tdi_heap};
    tdi_models models = {.arena = &arena};
    bool ok = tdi_models_add(&models, "model", file, "", &error);
    tdi_measurement measurement = {.model = models.table.items, .content.allocator = &tdi_heap};
    layout gap = is_json ? (layout){"", "", ""} : (layout){"\n  ", "\n    ", "\n"};
    ok = ok && tdi_measure(&measurement, 1, &error) &&
         print_model(tdi_written(&measurement.content), gap, &error);
    tdi_writer_free(&measurement.content);
    tdi_models_free(&models);
    tdi_arena_free(&arena);
    return ok ? TDI_EXIT_OK : tdi_complain(&error);
}

const tdi_command tdi_measure_command = {"measure", "Prints a model's bounds, lift, capsule, hull and parts.",
                                         measure};
