// Finding entities by where their transforms are. Local entities are never found.
#pragma once

#include "world.h"

/// Returns whether a search may find `entity`. It must not change the world.
typedef bool td_filter_fn(td_world *world, td_entity entity, void *context);

/// Narrows a search. Zeroed, it takes every entity at any distance.
typedef struct td_search {
    uint32_t size;
    const td_trait *having; ///< Only entities with this trait. Cheaper than a filter.
    td_filter_fn *filter;
    void *context;      ///< Handed to `filter`.
    bool ignore_height; ///< Measure along the ground.
} td_search;

/// `TD_SEARCH(.having = TD_TRAIT_OF(Ball), .ignore_height = true)`. NULL stands for the zeroed search.
#define TD_SEARCH(...) TD_TEMPORARY_(td_search, .size = sizeof(td_search), __VA_ARGS__)

/// What a search found: TD_NONE at an infinite distance if nothing.
typedef struct td_found {
    td_entity entity;
    float distance;
} td_found;

/// The entity closest to `point`. A tie goes to the lower index.
TD_API td_found td_nearest(td_world *world, td_vec3 point, const td_search *search);

/// Finds the entities no further than `radius` from `point`, and returns how many there are. The nearest
/// `capacity` of them are written to `found`, nearest first.
TD_API uint32_t td_within(td_world *world, td_vec3 point, float radius, const td_search *search,
                          td_found *found, uint32_t capacity);
