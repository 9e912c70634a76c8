//! Shapes from their descriptions.

use crate::types::{Form, ShapeKind};
use rapier3d::prelude::*;

/// The caller's arrays are not aligned.
fn items<T>(first: *const T, count: usize) -> impl Iterator<Item = T> {
    (0..count).map(move |i| unsafe { first.add(i).read_unaligned() })
}

/// None if the points enclose nothing, or there is no triangle.
pub fn shape(form: &Form) -> Option<SharedShape> {
    let [x, y, z] = form.half;
    let points: Vec<Vector> = items(form.points, form.point_count)
        .map(Vector::from)
        .collect();
    match form.kind {
        ShapeKind::Box => Some(SharedShape::cuboid(x, y, z)),
        ShapeKind::Sphere => Some(SharedShape::ball(x)),
        // Parry finds no depth between a cylinder and a capsule whose axis is a point.
        ShapeKind::Capsule if y == 0.0 => Some(SharedShape::ball(x)),
        ShapeKind::Capsule => Some(SharedShape::capsule_y(y, x)),
        ShapeKind::Cylinder => Some(SharedShape::cylinder(y, x)),
        ShapeKind::Hull => SharedShape::convex_hull(&points),
        ShapeKind::Mesh => {
            let triangles = items(form.triangles, form.triangle_count).collect();
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED
                | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
            let mesh = SharedShape::trimesh_with_flags(points, triangles, flags).ok()?;
            (mesh.as_trimesh()?.num_triangles() > 0).then_some(mesh)
        }
    }
}
