#include "parts.h"

// On a character whose type has an image.
TD_TAG(tdi_sprite_character, "tdSpriteCharacter");

// On a character: the spawn whose type it has.
TD_TRAIT(tdi_typed_by, NULL, TD_REF(spawn));

// Metres a second, below which a character stands still, or is not rising.
static const float LEAST_SPEED = 0.5F;

static void wear(td_world *world, td_entity character, td_entity spawn) {
    td_character_type type = TD_GET(world, spawn, td_character_type);
    if (type.bodyHeight > 0 || TD_GET(world, character, td_character_type).bodyHeight > 0) {
        TD_SET(world, character, td_body, .height = type.bodyHeight, .radius = 0);
    }
    if (*type.image) {
        TD_ADD(world, character, tdi_sprite_character);
    } else {
        TD_REMOVE(world, character, tdi_sprite_character);
    }
    if (TD_HAS(world, spawn, td_character_type)) {
        TD_PUT(world, character, td_character_type, type);
        TD_SET(world, character, tdi_typed_by, .spawn = spawn);
    } else {
        TD_REMOVE(world, character, td_character_type);
        TD_REMOVE(world, character, tdi_typed_by);
    }
}

static void giveTypes(const td_step *step) {
    td_world *world = step->world;
    bool is_edited = false;
    TD_READ_EACH(world, it, TD_CHANGED(td_character_type), TD_HAVING(td_character_spawn)) {
        is_edited = true;
    }
    TD_READ_EACH(world, it, TD_HAVING(td_character), TD_OPTIONAL(tdi_typed_by, typed)) {
        td_entity spawn = td_spawn_of(world, it.entity);
        spawn = TD_HAS(world, spawn, td_character_type) ? spawn : TD_NONE;
        if (typed ? is_edited || !td_same(spawn, typed->spawn) : !td_is_none(spawn)) {
            wear(world, it.entity, spawn);
        }
    }
}

// A remote character is drawn a little in the past.
static td_quat drawn_rotation(td_view *view) {
    return TD_SEES(view, td_view_entity(view), td_pose) ? TD_READ(view, td_pose).rotation
                                                        : TD_READ(view, td_transform).rotation;
}

td_stance td_view_stance(td_view *view) {
    td_sensors sensors = TD_READ(view, td_sensors);
    td_vec3 velocity = TD_READ(view, td_velocity).linear;
    if (sensors.ground) {
        bool is_moving = td_v3_length(td_v3(velocity.x, 0, velocity.z)) > LEAST_SPEED;
        return sensors.wallAhead ? TD_STANCE_PUSH : is_moving ? TD_STANCE_RUN : TD_STANCE_IDLE;
    }
    td_vec3 up = td_quat_rotate(TD_READ(view, td_transform).rotation, td_v3(0, 1, 0));
    return sensors.ceiling                         ? TD_STANCE_BUMP
           : td_v3_dot(velocity, up) > LEAST_SPEED ? TD_STANCE_JUMP
                                                   : TD_STANCE_FALL;
}

// It is placed by the middle of its capsule, which stays where it is as the walker turns over.
static void draw_sprite(td_view *view) {
    td_character_type type = TD_READ(view, td_character_type);
    td_stance stance = td_view_stance(view);
    td_stance_clip shown = TD_DEFAULTS(td_stance_clip);
    for (uint32_t i = 0; i < type.clips.count; i++) {
        shown = i == 0 || type.clips.items[i].stance == stance ? type.clips.items[i] : shown;
    }
    td_quat rotation = drawn_rotation(view);
    float middle = TD_READ(view, td_body).height / 2;
    TD_DRAW(view, td_sprite, .image = type.image, .frame = shown.frame, .frames = shown.frames,
            .fps = shown.fps, .height = type.height, .position = {0, middle, 0},
            .pivotY = middle / type.height, .layer = type.layer,
            .flipX = td_quat_rotate(rotation, td_v3(0, 0, -1)).x < -0.1F,
            .flipY = td_quat_rotate(rotation, td_v3(0, 1, 0)).y < 0);
}

static void play_once(td_view *view, const char *sound) {
    if (*sound) {
        TD_PLAY(view, td_sound, .sound = sound, .range = TDI_EARSHOT, .pitchSpread = 0.06F);
    }
}

static void hear_character(td_view *view) {
    if (!TD_SEES(view, td_view_entity(view), td_body)) {
        return;
    }
    td_character_type type = TD_READ(view, td_character_type);
    td_stance stance = td_view_stance(view);
    play_once(view, TD_READ(view, td_sensors).ground ? type.landSound
                    : stance == TD_STANCE_JUMP       ? type.jumpSound
                    : stance == TD_STANCE_BUMP       ? type.bumpSound
                                                     : "");
    if (stance == TD_STANCE_RUN && *type.runSound) {
        TD_DRAW(view, td_sound, .sound = type.runSound, .range = TDI_EARSHOT);
    }
}

void tdi_list_character_type(td_builder *b) {
    TD_BEHAVIOUR(b, td_character_type,
                 .description = "Gives the characters of a spawn their sprite, sounds and way up.",
                 .trust = TD_SERVER, .view = hear_character);
    TD_VIEW(b, tdi_sprite_character, draw_sprite, .instead_of = TD_TRAIT_OF(td_character));
    TD_LIST_TRAIT(b, tdi_typed_by);
    TD_SYSTEM(b, TD_INPUT, giveTypes);
}
