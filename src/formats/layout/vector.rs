//! The language's vectors and boxes.

use glam::DVec3;
use rhai::{Dynamic, Engine};

use super::fault::{Outcome, wrong_type};
use crate::tlas::Aabb;

/// Three `f64`s, which hold any stored number exactly.
#[derive(Clone, Copy)]
pub struct Vector(pub DVec3);

#[derive(Clone, Copy)]
pub struct Bounds {
    pub aabb: Aabb,
    /// Whether a corner was no `f32`, and so moved outwards.
    pub is_rounded: bool,
}

impl Bounds {
    fn new(Vector(min): Vector, Vector(max): Vector) -> Self {
        let aabb = Aabb::rounded_outwards(min, max);
        let moved = aabb.min.as_dvec3().cmplt(min) | aabb.max.as_dvec3().cmpgt(max);
        Self { aabb, is_rounded: moved.any() }
    }
}

pub fn register(engine: &mut Engine) {
    register_operator(engine, "+", |a, b| a + b);
    register_operator(engine, "-", |a, b| a - b);
    register_operator(engine, "*", |a, b| a * b);
    register_operator(engine, "/", |a, b| a / b);
    engine
        .register_type_with_name::<Vector>("Vector")
        .register_type_with_name::<Bounds>("Bounds")
        .register_fn("vec3", |x: Dynamic, y: Dynamic, z: Dynamic| -> Outcome<_> {
            Ok(Vector(DVec3::new(number(&x)?, number(&y)?, number(&z)?)))
        })
        .register_get("x", |vector: &mut Vector| vector.0.x)
        .register_get("y", |vector: &mut Vector| vector.0.y)
        .register_get("z", |vector: &mut Vector| vector.0.z)
        .register_fn("-", |vector: Vector| Vector(-vector.0))
        .register_fn("exp2", |vector: Vector| Vector(vector.0.map(f64::exp2)))
        .register_fn("f32", |vector: Vector| Vector(vector.0.as_vec3().as_dvec3()))
        .register_fn("dequantise", |origin: &mut Vector, cells: Vector, step: Vector| {
            Vector((origin.0.as_vec3() + cells.0.as_vec3() * step.0.as_vec3()).as_dvec3())
        })
        .register_fn("aabb", Bounds::new);
}

fn number(value: &Dynamic) -> Outcome<f64> {
    let integer = |_| value.as_int().map(|integer| integer as f64);
    value.as_float().or_else(integer).or_else(|_| wrong_type("a number", value))
}

/// A number on either side stands for three of itself.
fn register_operator(engine: &mut Engine, name: &str, apply: fn(DVec3, DVec3) -> DVec3) {
    engine
        .register_fn(name, move |a: Vector, b: Vector| Vector(apply(a.0, b.0)))
        .register_fn(name, move |a: Vector, b: f64| Vector(apply(a.0, DVec3::splat(b))))
        .register_fn(name, move |a: f64, b: Vector| Vector(apply(DVec3::splat(a), b.0)))
        .register_fn(name, move |a: Vector, b: i64| Vector(apply(a.0, DVec3::splat(b as f64))))
        .register_fn(name, move |a: i64, b: Vector| Vector(apply(DVec3::splat(a as f64), b.0)));
}
