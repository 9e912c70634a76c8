//! Rapier's world, with its bodies under the caller's ids.
//!
//! A body has one collider, whose user data holds the role above the id.

use crate::locks::{correction, is_pinned, lock, place};
use crate::planes::Workspace;
use crate::queries::HullBounds;
use crate::shapes::shape;
use crate::types::{BodyKind, Def, Edit, EditKind, Moved, Outcome, State};
use rapier3d::parry::utils::hashmap::HashMap;
use rapier3d::prelude::*;
use std::cell::RefCell;

#[derive(Default)]
pub struct World {
    pub physics: PhysicsWorld,
    pub workspace: RefCell<Workspace>,
    pub hull_bounds: RefCell<HullBounds>,
    handles: HashMap<u64, (RigidBodyHandle, ColliderHandle)>,
    is_edited: bool,
    has_had_pin: bool,
    were_awake: Vec<RigidBodyHandle>,
    moved: Vec<Moved>,
}

/// A copy shares its shapes, which never change. It starts with empty pipelines, which hold only room to work.
impl Clone for World {
    fn clone(&self) -> Self {
        let physics = &self.physics;
        Self {
            physics: PhysicsWorld {
                gravity: physics.gravity,
                integration_parameters: physics.integration_parameters,
                islands: physics.islands.clone(),
                broad_phase: physics.broad_phase.clone(),
                narrow_phase: physics.narrow_phase.clone(),
                bodies: physics.bodies.clone(),
                colliders: physics.colliders.clone(),
                impulse_joints: physics.impulse_joints.clone(),
                multibody_joints: physics.multibody_joints.clone(),
                soft_bodies: physics.soft_bodies.clone(),
                ..PhysicsWorld::default()
            },
            handles: self.handles.clone(),
            is_edited: self.is_edited,
            has_had_pin: self.has_had_pin,
            were_awake: self.were_awake.clone(),
            ..Self::default()
        }
    }
}

impl World {
    pub fn new(step_seconds: f32) -> Self {
        let mut world = Self::default();
        // Each body scales this by its own acceleration.
        world.physics.gravity = Vector::Y;
        world.physics.integration_parameters.dt = step_seconds;
        world
    }

    pub fn edit(&mut self, edit: &Edit) -> Outcome {
        let outcome = match edit.kind {
            EditKind::Make => self.make(edit),
            EditKind::Remove => self.remove(edit.id),
            EditKind::Place | EditKind::Move => self.shift(edit),
        };
        self.is_edited |= !matches!(outcome, Outcome::Unchanged);
        outcome
    }

    pub fn handle(&self, id: u64) -> Option<ColliderHandle> {
        Some(self.handles.get(&id)?.1)
    }

    pub fn collider(&self, id: u64) -> Option<&Collider> {
        Some(&self.physics.colliders[self.handle(id)?])
    }

    /// About how many bytes a copy takes. Rapier does not say, so this counts its large records and adds a half.
    pub fn weight(&self) -> usize {
        let pair_weight = |pair: &ContactPair| {
            let manifolds = pair.manifolds();
            let points = manifolds.iter().map(|each| size_of_val(&each.points[..]));
            size_of_val(pair) + size_of_val(manifolds) + points.sum::<usize>()
        };
        let pairs = self.physics.narrow_phase.contact_pairs().map(pair_weight);
        let bodies = self.handles.len() * (size_of::<RigidBody>() + size_of::<Collider>());
        size_of::<Self>() + (bodies + pairs.sum::<usize>()) * 3 / 2
    }

    pub fn step(&mut self) {
        self.were_awake.clear();
        self.were_awake.extend(self.physics.islands.active_bodies());
        if !self.is_edited && self.were_awake.is_empty() {
            return;
        }
        self.is_edited = false;
        self.physics.step();
        if self.has_had_pin {
            self.hold_to_planes();
        }
    }

    /// The dynamic bodies that are awake or have just fallen asleep.
    pub fn moved(&mut self) -> &[Moved] {
        let bodies = &self.physics.bodies;
        let awake = self.physics.active_bodies().map(|(_, body)| body);
        let were_awake = self.were_awake.iter().filter_map(|was| bodies.get(*was));
        let moved = awake
            .chain(were_awake.filter(|body| body.is_sleeping()))
            .filter(|body| body.is_dynamic());
        self.moved.clear();
        self.moved.extend(moved.map(|body| Moved {
            id: body.user_data as u64,
            state: State::of(body),
        }));
        &self.moved
    }

    fn hold_to_planes(&mut self) {
        let strays: Vec<_> = self
            .physics
            .active_bodies()
            .filter_map(|(handle, body)| Some((handle, correction(body)?)))
            .collect();
        for (handle, (position, velocity)) in strays {
            let body = &mut self.physics.bodies[handle];
            body.set_translation(position, false);
            body.set_linvel(velocity, false);
        }
    }

    fn make(&mut self, edit: &Edit) -> Outcome {
        self.remove(edit.id);
        let Some(shape) = shape(&edit.def.form) else {
            return Outcome::Refused;
        };
        let body = body(edit);
        self.has_had_pin |= is_pinned(&body);
        let collider = collider(edit.id, shape, &edit.def);
        let (handle, attached) = self.physics.insert(body, collider);
        self.handles.insert(edit.id, (handle, attached));
        self.show_to_queries(handle, attached);
        Outcome::Changed
    }

    /// Rapier does work for each body that is borrowed mutably, so one that would not change is left alone.
    fn shift(&mut self, edit: &Edit) -> Outcome {
        let Some(&(handle, attached)) = self.handles.get(&edit.id) else {
            return Outcome::Unchanged;
        };
        if is_in(&self.physics.bodies[handle], &edit.state) {
            return Outcome::Unchanged;
        }
        let body = &mut self.physics.bodies[handle];
        if body.is_kinematic() && matches!(edit.kind, EditKind::Move) {
            body.set_next_kinematic_position(edit.state.pose());
        } else {
            place(body, &edit.state);
            self.show_to_queries(handle, attached);
        }
        Outcome::Changed
    }

    fn remove(&mut self, id: u64) -> Outcome {
        let Some((handle, _)) = self.handles.swap_remove(&id) else {
            return Outcome::Unchanged;
        };
        self.physics.remove_body(handle);
        Outcome::Changed
    }

    /// Rapier itself would leave this until its next step.
    fn show_to_queries(&mut self, handle: RigidBodyHandle, attached: ColliderHandle) {
        let physics = &mut self.physics;
        let body = &physics.bodies[handle];
        let collider = &mut physics.colliders[attached];
        collider.set_position(*body.position());
        let parameters = &physics.integration_parameters;
        let bounds = collider.compute_broad_phase_aabb(parameters, &physics.bodies);
        physics.broad_phase.set_aabb(parameters, attached, bounds);
    }
}

pub fn id_of(collider: &Collider) -> u64 {
    collider.user_data as u64
}

pub fn role_of(collider: &Collider) -> u32 {
    (collider.user_data >> 64) as u32
}

fn is_in(body: &RigidBody, state: &State) -> bool {
    if body.is_dynamic() {
        State::of(body) == *state
    } else {
        *body.next_position() == state.pose()
    }
}

fn body(edit: &Edit) -> RigidBody {
    let Edit { def, state, .. } = edit;
    let builder = match def.kind {
        BodyKind::Fixed => RigidBodyBuilder::fixed(),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_position_based(),
        BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
    };
    let mut body = builder
        .user_data(edit.id.into())
        .linear_damping(def.linear_damping)
        .angular_damping(def.angular_damping)
        .gravity_scale(def.gravity)
        .build();
    lock(&mut body, def.locks as u8);
    place(&mut body, state);
    body
}

fn collider(id: u64, shape: SharedShape, def: &Def) -> ColliderBuilder {
    let groups = InteractionGroups::new(
        Group::from_bits_retain(def.layers.own),
        Group::from_bits_retain(!def.layers.shunned),
        InteractionTestMode::And,
    );
    ColliderBuilder::new(shape)
        .user_data(u128::from(def.role) << 64 | u128::from(id))
        .collision_groups(groups)
        .sensor(def.is_sensor != 0)
        .mass(def.mass)
        .friction(def.friction)
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution(def.restitution)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}
