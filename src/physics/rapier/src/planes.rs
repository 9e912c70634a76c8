//! The planes that part a shape from the bodies near it.

use crate::memo::Memo;
use crate::queries::each_near;
use crate::types::{Plane, Sieve, UprightCapsule};
use crate::world::{id_of, role_of};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::*;

/// Where a convex part of a body is nearest to a shape, in the body's frame.
#[derive(Clone, Copy)]
struct Nearest {
    point: Vector,
    normal: Vector,
    gap: f32,
}

/// What queries keep so as not to allocate or repeat themselves. No answer depends on it.
#[derive(Default)]
pub struct Workspace {
    manifold: ContactManifold,
    planes: Vec<Plane>,
    /// A walker that stands still asks the same in every step.
    answers: Memo<13, Option<Nearest>>,
}

/// Visits a convex body, or each numbered triangle of a mesh that may be within `margin` of a shape.
fn each_part(
    collider: &Collider,
    (seen, shape): (&Pose, &dyn Shape),
    margin: f32,
    mut visit: impl FnMut(u32, &dyn Shape),
) {
    match collider.shape().as_trimesh() {
        Some(mesh) => {
            let reach = shape.compute_aabb(seen).loosened(margin);
            for index in mesh.bvh().intersect_aabb(&reach) {
                visit(index, &mesh.triangle(index));
            }
        }
        None => visit(0, collider.shape()),
    }
}

/// All that a capsule's nearest point depends on. A handle stands for one shape for good.
fn question(part: (ColliderHandle, u32), seen: &Pose, sizes: [f32; 3]) -> [u32; 13] {
    let (index, generation) = part.0.into_raw_parts();
    let [x, y, z] = seen.translation.to_array().map(f32::to_bits);
    let [i, j, k, w] = seen.rotation.to_array().map(f32::to_bits);
    let [a, b, c] = sizes.map(f32::to_bits);
    [index, generation, part.1, x, y, z, i, j, k, w, a, b, c]
}

impl Workspace {
    /// The planes within `margin` of a capsule: one for each body, or for each triangle of a mesh.
    pub fn around(
        &mut self,
        physics: &PhysicsWorld,
        capsule: &UprightCapsule,
        margin: f32,
        sieve: &Sieve,
    ) -> &mut [Plane] {
        let shape = Capsule::new_y(capsule.half_straight, capsule.radius);
        let pose = Pose::from_translation(capsule.centre.into());
        let sizes = [capsule.half_straight, capsule.radius, margin];
        let bounds = shape.aabb(&pose).loosened(margin);
        self.planes.clear();
        self.answers.reserve(physics.colliders.len());
        each_near(physics, bounds, sieve, |handle, near| {
            let seen = near.position().inv_mul(&pose);
            each_part(near, (&seen, &shape), margin, |index, part| {
                let found = self
                    .answers
                    .recall(question((handle, index), &seen, sizes), || {
                        nearest(physics, &mut self.manifold, part, (&seen, &shape), margin)
                    });
                if let Some(found) = found.filter(|found| found.gap <= margin) {
                    self.planes.push(plane(physics, near, &found));
                }
            });
        });
        &mut self.planes
    }

    /// The nearest of `first`'s planes to `second`.
    pub fn between(
        &mut self,
        physics: &PhysicsWorld,
        first: &Collider,
        second: &Collider,
        margin: f32,
    ) -> Option<Plane> {
        let seen = first.position().inv_mul(second.position());
        let other = (&seen, second.shape());
        let mut best: Option<Nearest> = None;
        each_part(first, other, margin, |_, part| {
            let found = nearest(physics, &mut self.manifold, part, other, margin);
            let is_best = |found: &Nearest| best.is_none_or(|best| found.gap < best.gap);
            best = found
                .filter(|found| found.gap <= margin && is_best(found))
                .or(best);
        });
        best.map(|best| plane(physics, first, &best))
    }
}

fn nearest(
    physics: &PhysicsWorld,
    manifold: &mut ContactManifold,
    part: &dyn Shape,
    (pose, shape): (&Pose, &dyn Shape),
    margin: f32,
) -> Option<Nearest> {
    // Parry would start from what the last query left.
    manifold.points.clear();
    (manifold.local_n1, manifold.local_n2) = (Vector::ZERO, Vector::ZERO);
    let dispatcher = physics.narrow_phase.query_dispatcher();
    dispatcher
        .contact_manifold_convex_convex(pose, part, shape, None, None, margin, manifold)
        .ok()?;
    // A capsule whose axis is a point can get depths that are no numbers, beside the true one.
    manifold.points.retain(|point| point.dist.is_finite());
    let contact = manifold.find_deepest_contact()?;
    let rough = Nearest {
        point: contact.local_p1,
        normal: manifold.local_n1,
        gap: contact.dist,
    };
    let Some(capsule) = shape.as_capsule() else {
        return Some(rough);
    };

    // A manifold comes from an iteration that stops early on large shapes. It tells which point of a
    // capsule's axis is nearest, and projecting that point gives the plane exactly.
    let along = (contact.local_p2 - manifold.local_n2 * capsule.radius).y;
    let along = along.clamp(capsule.segment.a.y, capsule.segment.b.y);
    let on_axis = pose.transform_point(Vector::Y * along);
    let point = part.project_local_point(on_axis, true).point;
    let distance = on_axis.distance(point);
    if distance <= capsule.radius * 0.1 || rough.gap <= -capsule.radius {
        return Some(rough);
    }
    Some(Nearest {
        point,
        normal: (on_axis - point) / distance,
        gap: distance - capsule.radius,
    })
}

fn plane(physics: &PhysicsWorld, collider: &Collider, nearest: &Nearest) -> Plane {
    let body = &physics.bodies[collider.parent().expect("every collider has a body")];
    let pose = collider.position();
    let point = pose.transform_point(nearest.point);
    Plane {
        id: id_of(collider),
        role: role_of(collider),
        gap: nearest.gap,
        normal: pose.transform_vector(nearest.normal).to_array(),
        point: point.to_array(),
        velocity: body.velocity_at_point(point).to_array(),
        spin: body.angvel().y,
        centre: body.center_of_mass().to_array(),
    }
}
