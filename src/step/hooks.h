// How the engine's own plugins take part in a world beyond their systems.
#pragma once

#include <tandem/step.h>

struct tdi_move;

// Any of them may be NULL. They report failure by keeping an error in the world.
typedef struct tdi_hooks {
    // The world has just been made, and is empty. If it is about to load an image, `def` names no scene.
    void (*open)(td_world *world, const td_world_def *def);

    // After the last phase of each step, and once before the first step.
    void (*commit)(td_world *world);

    // Whether the plugin moves this entity itself, so that it must not follow its parent.
    bool (*has_body)(td_world *world, td_entity entity);

    // Whether the plugin takes this trait of the entity from its owner's moves (step/moves.h).
    bool (*is_moved)(td_world *world, td_entity entity, const td_trait *trait);

    // A seated player's move, as the step's commands are applied. False if the entity is not the plugin's.
    bool (*take_move)(td_world *world, uint32_t player, td_entity entity, const struct tdi_move *move);

    // Recorded orders (scene/orders.h), before the step that holds them begins.
    void (*obey)(td_world *world, td_bytes orders);

    // A scene, or a prefab on its own, has been declared. A mistake goes in the scene's error, not the
    // world's.
    void (*check_declared)(td_scene *scene, bool is_prefab);
} tdi_hooks;

// The hooks must outlive the game.
void tdi_list_hooks(td_builder *builder, const tdi_hooks *hooks);
