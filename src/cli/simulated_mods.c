#include "cli/simulated_mods.h"

#include <stdio.h>

static void tell_terminal(void *context, tdi_mod_news news, const char *mod, const char *text) {
    (void)context;
    if (news == TDI_MOD_SAID) {
        (void)fprintf(stderr, "[%s] %s\n", mod, text);
    } else if (news == TDI_MOD_STOPPED) {
        (void)fprintf(stderr, "tandem: the mod '%s' was stopped: %s\n", mod, text);
    }
}

bool tdi_simulated_mods_open(tdi_simulated_mods *mods, const tdi_project *project, const tdi_mod_flags *flags,
                             bool in_wasm, td_error *error) {
    if (!flags->folders.count && (flags->skips_listed || !project->settings.mods.count)) {
        return true;
    }
    if (in_wasm) {
        return td_fail(
            error, TD_BAD_DATA,
            "mods do not run with --wasm. Use --record and then `tandem replay --wasm`, or go without %s",
            flags->folders.count ? "--mod" : "them with --no-mods");
    }
    mods->shelf.builds = true;
    return tdi_shelf_stock(&mods->shelf, project, flags, error) &&
           ((mods->running = tdi_mods_create((tdi_mod_listener){.hear = tell_terminal})) ||
            tdi_out_of_memory(error));
}

void tdi_simulated_mods_close(tdi_simulated_mods *mods) {
    tdi_mods_destroy(mods->running);
    tdi_shelf_free(&mods->shelf);
}

void tdi_simulated_mods_run(tdi_simulated_mods *mods, tdi_run *run) {
    if (mods->running) {
        tdi_mods_run(mods->running, mods->shelf.set, tdi_run_world(run, 0, NULL));
    }
}

void tdi_report_mods(tdi_report *report, const tdi_simulated_mods *mods) {
    if (!mods->running) {
        return;
    }
    tdi_report_line(report, "\nmods");
    tdi_report_member(report, "mods", "[");
    for (uint32_t i = 0; i < mods->shelf.set->count; i++) {
        const char *name = mods->shelf.set->mods[i]->name;
        const char *fault = tdi_mods_fault(mods->running, i);
        tdi_report_line(report, "  %-12s %s%s", name, fault ? "stopped: " : "running", fault ? fault : "");
        tdi_report_mark(report, "{");
        tdi_report_string(report, "name", name);
        tdi_report_flag(report, "running", !fault);
        if (fault) {
            tdi_report_string(report, "reason", fault);
        }
        tdi_report_mark(report, "}");
    }
    tdi_report_mark(report, "]");
}
