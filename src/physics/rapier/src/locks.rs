//! Locked axes.
//!
//! Rapier solves both ways of friction together, and finds none at all for a body that can neither slide nor
//! roll along one of them: a 2D body on level ground. So such a body is left free along its plane's normal,
//! and is put back after each step in which it strayed. Its user data holds the axis and the coordinate,
//! above the id.

use crate::types::{State, Vec3};
use rapier3d::prelude::*;

const AXIS_SHIFT: u32 = 64;
const COORDINATE_SHIFT: u32 = 96;
const X: u8 = 1;
const Z: u8 = 4;

/// The bit of the axis that is pinned here instead of locked in Rapier, or 0.
fn pin_of(body: &RigidBody) -> u8 {
    (body.user_data >> AXIS_SHIFT) as u8
}

pub fn is_pinned(body: &RigidBody) -> bool {
    pin_of(body) != 0
}

fn unlocked(velocity: Vec3, locks: u8) -> Vector {
    Vector::from(std::array::from_fn(|axis| {
        if locks >> axis & 1 == 0 {
            velocity[axis]
        } else {
            0.0
        }
    }))
}

/// `locks` has three bits for sliding, then three for turning.
pub fn lock(body: &mut RigidBody, locks: u8) {
    let (sliding, turning) = (locks & 7, locks >> 3);
    let is_upright_plane = matches!(sliding, X | Z) && sliding | turning == 7;
    let pin = if is_upright_plane { sliding } else { 0 };
    body.set_locked_axes(LockedAxes::from_bits_truncate(locks & !pin), false);
    body.user_data |= u128::from(pin) << AXIS_SHIFT;
}

/// Rapier's locks stop forces, but not a velocity that is set.
pub fn place(body: &mut RigidBody, state: &State) {
    let pin = pin_of(body);
    let locks = body.locked_axes().bits() | pin;
    body.set_position(state.pose(), false);
    body.set_linvel(unlocked(state.linear, locks), false);
    body.set_angvel(unlocked(state.angular, locks >> 3), false);
    body.wake_up(true);
    if pin != 0 {
        let coordinate = body.translation()[pin.trailing_zeros() as usize];
        body.user_data &= (1 << COORDINATE_SHIFT) - 1;
        body.user_data |= u128::from(coordinate.to_bits()) << COORDINATE_SHIFT;
    }
}

/// The position and velocity that put a body back on its plane, if it has left it.
pub fn correction(body: &RigidBody) -> Option<(Vector, Vector)> {
    let pin = pin_of(body);
    if pin == 0 || !body.is_dynamic() {
        return None;
    }
    let mut position = body.translation();
    position[pin.trailing_zeros() as usize] =
        f32::from_bits((body.user_data >> COORDINATE_SHIFT) as u32);
    let velocity = unlocked(body.linvel().to_array(), pin);
    (position != body.translation() || velocity != body.linvel()).then_some((position, velocity))
}
