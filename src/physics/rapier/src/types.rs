//! The structs of `../rapier.h`, field for field.

use rapier3d::prelude::{Pose, RigidBody, Rotation, Vector};

pub type Vec3 = [f32; 3];

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ShapeKind {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Hull,
    Mesh,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum BodyKind {
    Fixed,
    Kinematic,
    Dynamic,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EditKind {
    Make,
    Remove,
    Place,
    Move,
}

#[repr(u32)]
pub enum Outcome {
    Unchanged,
    Changed,
    Refused,
}

#[repr(C)]
pub struct Form {
    pub kind: ShapeKind,
    pub half: Vec3,
    pub points: *const Vec3,
    pub triangles: *const [u32; 3],
    pub point_count: usize,
    pub triangle_count: usize,
}

#[repr(C)]
pub struct Layers {
    pub own: u32,
    pub shunned: u32,
}

#[repr(C)]
pub struct Def {
    pub form: Form,
    pub layers: Layers,
    pub kind: BodyKind,
    pub role: u32,
    pub is_sensor: u32,
    pub locks: u32,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity: f32,
}

#[repr(C)]
#[derive(PartialEq)]
pub struct State {
    pub position: Vec3,
    pub rotation: [f32; 4],
    pub linear: Vec3,
    pub angular: Vec3,
}

impl State {
    pub fn of(body: &RigidBody) -> Self {
        Self {
            position: body.translation().to_array(),
            rotation: body.rotation().to_array(),
            linear: body.linvel().to_array(),
            angular: body.angvel().to_array(),
        }
    }

    pub fn pose(&self) -> Pose {
        Pose::from_parts(
            Vector::from(self.position),
            Rotation::from_array(self.rotation),
        )
    }
}

#[repr(C)]
pub struct Transform {
    pub position: Vec3,
    pub rotation: [f32; 4],
}

#[repr(C)]
pub struct Edit {
    pub id: u64,
    pub kind: EditKind,
    pub state: State,
    pub def: Def,
}

#[repr(C)]
pub struct Moved {
    pub id: u64,
    pub state: State,
}

#[repr(C)]
pub struct UprightCapsule {
    pub centre: Vec3,
    pub radius: f32,
    pub half_straight: f32,
}

#[repr(C)]
pub struct Plane {
    pub id: u64,
    pub role: u32,
    pub gap: f32,
    pub normal: Vec3,
    pub point: Vec3,
    pub velocity: Vec3,
    pub spin: f32,
    pub centre: Vec3,
}

#[repr(C)]
pub struct Segment {
    pub origin: Vec3,
    pub direction: Vec3,
    pub length: f32,
}

#[repr(C)]
pub struct Hit {
    pub id: u64,
    pub distance: f32,
    pub point: Vec3,
    pub normal: Vec3,
}

#[repr(C)]
pub struct Sieve {
    pub ignored: u64,
    pub roles: u32,
    pub layers: Layers,
}

#[repr(C)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

#[repr(C)]
pub struct Summary {
    pub role: u32,
    pub layers: Layers,
    pub bounds: Bounds,
}
