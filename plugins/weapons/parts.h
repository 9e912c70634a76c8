// What the plugin's files share.
#pragma once

#include <tandem/plugins/weapons.h>
#include <tandem/tandem.h>

// clang-format off
// What a td_trace is made from, on screens that have not predicted it.
TD_EVENT(tdi_attacked, "tdAttacked", TD_UNRELIABLE,
         TD_STRING(name, ""), TD_REF(by),
         TD_VEC3(from, 0, 0, 0, TD_PRECISION(1.0 / 32)), TD_VEC3(to, 0, 0, 0, TD_PRECISION(1.0 / 32)),
         TD_F32(blast, 0), TD_BOOL(began, false), TD_BOOL(landed, false), TD_I64(step, 0));
// clang-format on

// Shows an attack on every screen. A client calls it for what it predicts.
void tdi_show_attack(const td_step *step, tdi_attacked attacked);

void tdi_list_projectiles(td_builder *b);
void tdi_list_traces(td_builder *b);
