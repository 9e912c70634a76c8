//! Questions about the bodies, which change nothing.

use crate::memo::Memo;
use crate::types::{Bounds, Hit, Layers, Segment, Sieve, Summary};
use crate::world::{id_of, role_of};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::*;

fn passes(collider: &Collider, sieve: &Sieve) -> bool {
    let groups = collider.collision_groups();
    role_of(collider) & sieve.roles != 0
        && id_of(collider) != sieve.ignored
        && groups.memberships.bits() & sieve.layers.shunned == 0
        && !groups.filter.bits() & sieve.layers.own == 0
}

/// Visits the bodies that pass the sieve and may reach into `bounds`.
pub fn each_near(
    physics: &PhysicsWorld,
    bounds: Aabb,
    sieve: &Sieve,
    mut visit: impl FnMut(ColliderHandle, &Collider),
) {
    for (handle, collider) in physics.intersect_aabb_conservative(bounds, QueryFilter::new()) {
        if passes(collider, sieve) {
            visit(handle, collider);
        }
    }
}

/// The bounds of hulls about their own origins, by handle and rotation.
pub type HullBounds = Memo<6, Aabb>;

/// A hull's bounds take a pass over its points, which a lift that only slides needs just once.
fn hull_bounds(
    known: &mut HullBounds,
    handle: ColliderHandle,
    shape: &dyn Shape,
    pose: &Pose,
) -> Aabb {
    let (index, generation) = handle.into_raw_parts();
    let [i, j, k, w] = pose.rotation.to_array().map(f32::to_bits);
    let turned = known.recall([index, generation, i, j, k, w], || {
        shape.compute_aabb(&Pose::from_parts(Vector::ZERO, pose.rotation))
    });
    Aabb::new(
        turned.mins + pose.translation,
        turned.maxs + pose.translation,
    )
}

pub fn summary(
    physics: &PhysicsWorld,
    known: &mut HullBounds,
    handle: ColliderHandle,
) -> Option<Summary> {
    let collider = &physics.colliders[handle];
    let (shape, here) = (collider.shape(), collider.position());
    let next = physics.bodies[collider.parent()?].next_position();
    let bounds = if shape.shape_type() == ShapeType::ConvexPolyhedron {
        known.reserve(physics.colliders.len());
        hull_bounds(known, handle, shape, here).merged(&hull_bounds(known, handle, shape, next))
    } else if next == here {
        shape.compute_aabb(here)
    } else {
        shape.compute_swept_aabb(here, next)
    };
    let groups = collider.collision_groups();
    Some(Summary {
        role: role_of(collider),
        layers: Layers {
            own: groups.memberships.bits(),
            shunned: !groups.filter.bits(),
        },
        bounds: Bounds {
            min: bounds.mins.to_array(),
            max: bounds.maxs.to_array(),
        },
    })
}

/// A tie goes to the id with the lower low half.
fn keep_first(first: &mut Option<Hit>, hit: Hit) {
    let order = |hit: &Hit| (hit.distance, hit.id as u32);
    if first
        .as_ref()
        .is_none_or(|first| order(&hit) < order(first))
    {
        *first = Some(hit);
    }
}

pub fn cast_ray(physics: &PhysicsWorld, segment: &Segment, sieve: &Sieve) -> Option<Hit> {
    let is_wanted = |_: ColliderHandle, collider: &Collider| passes(collider, sieve);
    let filter = QueryFilter::new().predicate(&is_wanted);
    let ray = Ray::new(segment.origin.into(), segment.direction.into());
    let mut first = None;
    for (_, collider, found) in physics.intersect_ray(ray, segment.length, true, filter) {
        let hit = Hit {
            id: id_of(collider),
            distance: found.time_of_impact,
            point: ray.point_at(found.time_of_impact).to_array(),
            normal: found.normal.to_array(),
        };
        keep_first(&mut first, hit);
    }
    first
}

pub fn cast_shape(
    physics: &PhysicsWorld,
    (pose, shape): (&Pose, &dyn Shape),
    segment: &Segment,
    sieve: &Sieve,
) -> Option<Hit> {
    let way = Vector::from(segment.direction);
    let end = Pose::from_parts(pose.translation + way * segment.length, pose.rotation);
    let options = ShapeCastOptions::with_max_time_of_impact(segment.length);
    let mut first = None;
    each_near(
        physics,
        shape.compute_swept_aabb(pose, &end),
        sieve,
        |_, near| {
            let at = near.position();
            let found =
                query::cast_shapes(at, Vector::ZERO, near.shape(), pose, way, shape, options);
            if let Ok(Some(found)) = found {
                let hit = Hit {
                    id: id_of(near),
                    distance: found.time_of_impact,
                    point: at.transform_point(found.witness1).to_array(),
                    normal: at.transform_vector(found.normal1).to_array(),
                };
                keep_first(&mut first, hit);
            }
        },
    );
    first
}

pub fn overlaps(collider: &Collider, pose: &Pose, shape: &dyn Shape) -> bool {
    query::intersection_test(collider.position(), collider.shape(), pose, shape)
        .is_ok_and(|found| found.intersecting)
}
