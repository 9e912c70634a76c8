#include "cli/measurer.h"

#include "cli/node_tool.h"
#include "cli/process.h"
#include "scene/content.h"

#include <math.h>

// The zero that ends the text is inside the section, so the text can stay where it is.
static const char *take_text(tdi_cursor *cursor, td_bytes text) {
    bool is_whole = (text.size && text.data[text.size - 1] == 0) || tdi_cursor_fail(cursor);
    return is_whole ? (const char *)text.data : "";
}

static tdi_model take_row(tdi_cursor *answer) {
    tdi_model row = TD_DEFAULTS(tdi_model);
    tdi_take(answer, &row.min, sizeof row.min);
    tdi_take(answer, &row.max, sizeof row.max);
    td_vec3 size = td_v3_sub(row.max, row.min);
    row.lift = 0 - row.min.y;
    row.radius = fminf(size.x, fminf(size.y, size.z)) / 2;
    row.height = size.y;
    return row;
}

static bool take_model(tdi_cursor *answer, tdi_writer *content, td_error *error) {
    tdi_model row = take_row(answer);
    tdi_geometry geometry = {.hull = tdi_take_section(answer)};
    geometry.vertices = tdi_take_section(answer);
    geometry.triangles = tdi_take_section(answer);
    tdi_writer parts = {.allocator = &tdi_heap};
    while (answer->left) {
        tdi_model_part part = {.path = take_text(answer, tdi_take_section(answer))};
        tdi_take(answer, &part.rest, sizeof part.rest);
        tdi_put_part(&parts, &part);
    }
    geometry.parts = tdi_written(&parts);
    tdi_content_begin(content);
    tdi_content_add_model(content, &row, &geometry);
    bool ok = ((!parts.failed && !content->failed) || tdi_out_of_memory(error)) &&
              (!answer->failed || td_fail(error, TD_BAD_DATA, "the measuring tool's answer is damaged")) &&
              tdi_content_check(tdi_written(content), error);
    tdi_writer_free(&parts);
    return ok;
}

static bool take_answer(tdi_cursor *answers, tdi_measurement *measurement, td_error *error) {
    tdi_cursor answer = tdi_cursor_over(tdi_take_section(answers));
    if (answers->failed) {
        td_fail(error, TD_IO_FAILED, "Node stopped while measuring it");
    } else if (!tdi_take_u8(&answer)) {
        td_fail(error, TD_BAD_DATA, "%.300s", take_text(&answer, (td_bytes){answer.at, answer.left}));
    } else if (take_model(&answer, &measurement->content, error)) {
        return true;
    }
    const tdi_listed_model *model = measurement->model;
    tdi_writer_clear(&measurement->content);
    return tdi_error_prefix(error, "%s%s%.200s: ", model->where, *model->where ? ": " : "", model->file);
}

// The tool's answers, and not its exit status, say how far it came.
static bool ask_tool(tdi_writer *message, td_error *error) {
    tdi_path tool;
    return tdi_installed_path(TDI_MEASURING_TOOL, &tool, error) &&
           tdi_ask_node_tool(tool.text, message, &(bool){0}, error);
}

bool tdi_measure(tdi_measurement *measurements, uint32_t count, td_error *error) {
    tdi_writer bytes = {.allocator = &tdi_heap};
    for (uint32_t i = 0; i < count; i++) {
        const tdi_listed_model *model = measurements[i].model;
        if (!measurements[i].content.size) {
            tdi_print(&bytes, "%c%s", model->wants_mesh ? 'm' : '-', model->file);
            tdi_put_u8(&bytes, 0);
        }
    }
    bool ok = (!bytes.failed || tdi_out_of_memory(error)) && (!bytes.size || ask_tool(&bytes, error));
    tdi_cursor answers = tdi_cursor_over(tdi_written(&bytes));
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = measurements[i].content.size || take_answer(&answers, &measurements[i], error);
    }
    tdi_writer_free(&bytes);
    return ok;
}
