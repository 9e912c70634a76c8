#include "cli/report.h"

#include "base/error.h"
#include "dev/json.h"
#include "files/disk.h"
#include "schema/json.h"
#include "step/game.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>

bool tdi_report_begin(tdi_report *report, bool is_json, const td_game *game, const char *fields,
                      td_error *error) {
    *report = (tdi_report){.is_json = is_json, .text.allocator = &tdi_heap};
    tdi_report_mark(report, "{");
    return !fields || tdi_select_traits(&report->selection, game, fields, error) ||
           tdi_error_prefix(error, "--fields: ");
}

void tdi_report_line(tdi_report *report, const char *format, ...) {
    if (!report->is_json) {
        va_list values;
        va_start(values, format);
        tdi_vprint(&report->text, format, values);
        va_end(values);
        tdi_put_u8(&report->text, '\n');
    }
}

static bool begin_member(tdi_report *report, const char *key) {
    if (report->is_json) {
        tdi_json_next(&report->text, "\"%s\":", key);
    }
    return report->is_json;
}

void tdi_report_member(tdi_report *report, const char *key, const char *format, ...) {
    if (begin_member(report, key)) {
        va_list values;
        va_start(values, format);
        tdi_vprint(&report->text, format, values);
        va_end(values);
    }
}

void tdi_report_string(tdi_report *report, const char *key, const char *text) {
    if (begin_member(report, key)) {
        tdi_json_string(&report->text, text);
    }
}

void tdi_report_flag(tdi_report *report, const char *key, bool value) {
    tdi_report_member(report, key, "%s", value ? "true" : "false");
}

void tdi_report_mark(tdi_report *report, const char *marks) {
    if (report->is_json) {
        if (marks[0] == '{') {
            tdi_json_next(&report->text, "%s", marks);
        } else {
            tdi_print(&report->text, "%s", marks);
        }
    }
}

void tdi_report_hash(tdi_report *report, uint64_t hash, double milliseconds) {
    tdi_report_line(report, "hash %016" PRIx64 "\ntook %.1f ms", hash, milliseconds);
    tdi_report_member(report, "hash", "\"%016" PRIx64 "\"", hash);
    tdi_report_member(report, "ms", "%.3f", milliseconds);
}

static void report_plugins(tdi_report *report, const td_game *game) {
    tdi_report_line(report, "\nplugins");
    tdi_report_member(report, "plugins", "[");
    for (uint32_t i = 0; i < game->plugins.count; i++) {
        const td_plugin *plugin = game->plugins.items[i].plugin;
        const char *description = plugin->description ? plugin->description : "";
        tdi_report_line(report, "  %-12s %s", plugin->name, description);
        tdi_report_mark(report, "{");
        tdi_report_string(report, "name", plugin->name);
        tdi_report_string(report, "description", description);
        tdi_report_mark(report, "}");
    }
    tdi_report_mark(report, "]");
}

static void report_phase(tdi_report *report, const td_game *game, td_phase phase) {
    tdi_writer *text = &report->text;
    tdi_print(text, report->is_json ? "\"%s\":[" : "  %-12s", tdi_phase_name(phase));
    bool is_first = true;
    for (uint32_t i = 0; i < game->systems.count; i++) {
        const tdi_system *system = &game->systems.items[i];
        if (system->def.phase == phase) {
            tdi_print(text, report->is_json ? "%s\"%s\"" : "%s %s", is_first ? "" : ",", system->full_name);
            is_first = false;
        }
    }
    tdi_report_line(report, "%s", is_first ? " (none)" : "");
    tdi_report_mark(report, phase + 1 < TD_PHASE_COUNT ? "]," : "]");
}

void tdi_report_game(tdi_report *report, const td_game *game) {
    report_plugins(report, game);
    tdi_report_line(report, "\nsystems");
    tdi_report_member(report, "systems", "{");
    for (int phase = 0; phase < TD_PHASE_COUNT; phase++) {
        report_phase(report, game, phase);
    }
    tdi_report_mark(report, "}");
}

void tdi_report_world(tdi_report *report, td_world *world) {
    static const tdi_dump_section order[] = {TDI_SINGLETONS, TDI_PLAYERS, TDI_ENTITIES};
    tdi_writer *text = &report->text;
    for (size_t i = 0; i < TDI_COUNT(order); i++) {
        size_t before = text->size;
        if (!begin_member(report, tdi_dump_section_name(order[i]))) {
            tdi_report_line(report, "\n%s", tdi_dump_section_name(order[i]));
        }
        size_t start = text->size;
        tdi_dump(text, world, order[i], &report->selection, report->is_json ? NULL : "  ");
        bool is_empty = text->size == start + sizeof "{}" - 1;
        tdi_report_line(report, "%s", "");
        if (is_empty && !report->is_json && order[i] != TDI_ENTITIES) {
            text->size = before;
        }
    }
}

void tdi_report_difference(tdi_report *report, const td_difference *difference) {
    if (!difference->found) {
        tdi_report_member(report, "difference", "null");
        return;
    }
    tdi_report_line(report, "%s", difference->message);
    tdi_report_member(report, "difference", "{");
    tdi_report_member(report, "step", "%" PRId64, difference->step);
    tdi_report_string(report, "system", difference->system);
    tdi_report_string(report, "entity",
                      td_is_none(difference->entity) ? "" : tdi_id_of(difference->entity).text);
    tdi_report_string(report, "trait", difference->trait);
    tdi_report_string(report, "field", difference->field);
    tdi_report_string(report, "message", difference->message);
    tdi_report_mark(report, "}");
}

tdi_exit tdi_report_end(tdi_report *report, tdi_exit status, const td_error *error) {
    tdi_report_mark(report, "}\n");
    if (status == TDI_EXIT_BAD_INPUT) {
        tdi_complain(error);
    } else if (report->text.failed) {
        td_error lack;
        tdi_out_of_memory(&lack);
        status = tdi_complain(&lack);
    } else {
        (void)fputs(tdi_written_text(&report->text), stdout);
    }
    if (report->text.allocator) {
        tdi_writer_free(&report->text);
    }
    return status;
}

double tdi_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
