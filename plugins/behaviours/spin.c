#include "parts.h"

static void turnSpinners(const td_step *step) {
    td_world *world = step->world;
    TD_READ_EACH(world, it, TD_REMOVED(td_spin)) {
        if (TD_HAS(world, it.entity, td_pose_offset)) {
            TD_SET(world, it.entity, td_pose_offset, .rotation = td_quat_identity());
        }
    }
    TD_READ_EACH(world, it, TD_WITH(td_spin, spin)) {
        td_pose_offset offset = TD_GET(world, it.entity, td_pose_offset);
        offset.rotation =
            td_quat_normalize(td_quat_mul(td_quat_from_yaw(spin->speed * step->dt), offset.rotation));
        TD_PUT(world, it.entity, td_pose_offset, offset);
    }
}

void tdi_list_spin(td_builder *b) {
    TD_BEHAVIOUR(b, td_spin, .description = "Turns the drawing about y.");
    TD_SYSTEM(b, TD_MOTION, turnSpinners, .side = TD_CLIENT);
}
