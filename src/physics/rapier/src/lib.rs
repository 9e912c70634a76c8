//! The C face of Rapier. `../rapier.h` documents each function, and what its pointers must be.
#![allow(clippy::missing_safety_doc)]

mod allocator;
mod locks;
mod memo;
mod planes;
mod queries;
mod shapes;
mod types;
mod world;

use rapier3d::prelude::{Aabb, Pose, Rotation};
use std::ffi::c_void;
use std::ptr;
use types::*;
use world::{World, id_of, role_of};

type Visit = unsafe extern "C" fn(*mut c_void, u64, u32);

unsafe fn hand_over<T>(found: Option<T>, to: *mut T) -> bool {
    found.map(|found| unsafe { to.write(found) }).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn tdi_rapier_create(step_seconds: f32) -> Box<World> {
    Box::new(World::new(step_seconds))
}

#[unsafe(no_mangle)]
pub extern "C" fn tdi_rapier_copy(world: Option<&World>) -> Option<Box<World>> {
    world.cloned().map(Box::new)
}

#[unsafe(no_mangle)]
pub extern "C" fn tdi_rapier_weight(world: &World) -> usize {
    world.weight()
}

#[unsafe(no_mangle)]
pub extern "C" fn tdi_rapier_destroy(world: Option<Box<World>>) {
    drop(world);
}

#[unsafe(no_mangle)]
pub extern "C" fn tdi_rapier_edit(world: &mut World, edit: &Edit) -> Outcome {
    world.edit(edit)
}

#[unsafe(no_mangle)]
pub extern "C" fn tdi_rapier_step(world: &mut World) {
    world.step();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_moved(world: &mut World, count: *mut usize) -> *const Moved {
    let moved = world.moved();
    unsafe { count.write(moved.len()) };
    moved.as_ptr()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_planes(
    world: &World,
    capsule: &UprightCapsule,
    margin: f32,
    sieve: &Sieve,
    planes: *mut Plane,
    capacity: usize,
) -> usize {
    let mut workspace = world.workspace.borrow_mut();
    let found = workspace.around(&world.physics, capsule, margin, sieve);
    if found.len() > capacity {
        found.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    }
    let count = found.len().min(capacity);
    unsafe { ptr::copy_nonoverlapping(found.as_ptr(), planes, count) };
    count
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_summary(world: &World, id: u64, summary: *mut Summary) -> bool {
    let mut known = world.hull_bounds.borrow_mut();
    let found = world
        .handle(id)
        .and_then(|handle| queries::summary(&world.physics, &mut known, handle));
    unsafe { hand_over(found, summary) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_pose(world: &World, id: u64, pose: *mut Transform) -> bool {
    let found = world.collider(id).map(|collider| Transform {
        position: collider.translation().to_array(),
        rotation: collider.rotation().to_array(),
    });
    unsafe { hand_over(found, pose) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_between(
    world: &World,
    first: u64,
    second: u64,
    margin: f32,
    plane: *mut Plane,
) -> bool {
    let pair = world.collider(first).zip(world.collider(second));
    let mut workspace = world.workspace.borrow_mut();
    let found = pair.and_then(|(a, b)| workspace.between(&world.physics, a, b, margin));
    unsafe { hand_over(found, plane) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_each_near(
    world: &World,
    bounds: &Bounds,
    sieve: &Sieve,
    visit: Visit,
    context: *mut c_void,
) {
    let bounds = Aabb::new(bounds.min.into(), bounds.max.into());
    queries::each_near(&world.physics, bounds, sieve, |_, near| unsafe {
        visit(context, id_of(near), role_of(near))
    });
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_each_overlap(
    world: &World,
    form: &Form,
    state: &State,
    sieve: &Sieve,
    visit: Visit,
    context: *mut c_void,
) {
    let Some(shape) = shapes::shape(form) else {
        return;
    };
    let pose = state.pose();
    queries::each_near(
        &world.physics,
        shape.compute_aabb(&pose),
        sieve,
        |_, near| {
            if queries::overlaps(near, &pose, &*shape) {
                unsafe { visit(context, id_of(near), role_of(near)) }
            }
        },
    );
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_cast_ray(
    world: &World,
    ray: &Segment,
    sieve: &Sieve,
    hit: *mut Hit,
) -> bool {
    unsafe { hand_over(queries::cast_ray(&world.physics, ray, sieve), hit) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn tdi_rapier_cast_shape(
    world: &World,
    form: &Form,
    rotation: &[f32; 4],
    way: &Segment,
    sieve: &Sieve,
    hit: *mut Hit,
) -> bool {
    let pose = Pose::from_parts(way.origin.into(), Rotation::from_array(*rotation));
    let found = shapes::shape(form)
        .and_then(|shape| queries::cast_shape(&world.physics, (&pose, &*shape), way, sieve));
    unsafe { hand_over(found, hit) }
}
