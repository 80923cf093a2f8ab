//! What a layout says about one node: `leaf`, `inner` and `child`.

use rhai::{Array, Dynamic, Engine};

use super::fault::{Outcome, damage, whole, word, wrong_type};
use super::instances::Instances;
use super::limits::MAX_CHILDREN;
use super::vector::Bounds;

#[derive(Clone)]
pub struct Leaf {
    pub bounds: Option<Bounds>,
    pub instances: Instances,
}

#[derive(Clone)]
pub struct Inner {
    pub bounds: Option<Bounds>,
    pub slots: Vec<Slot>,
}

/// A link, with the box that the parent holds for its target.
#[derive(Clone, Copy)]
pub struct Child {
    pub address: u32,
    pub bounds: Option<Bounds>,
}

/// One of a node's places for a child, or the place of the root.
#[derive(Clone)]
pub enum Slot {
    Empty,
    Link(Child),
    Leaf(Leaf),
}

pub enum Record {
    Leaf(Leaf),
    Inner(Inner),
}

impl Child {
    fn new(bounds: Option<Bounds>, address: &Dynamic, expected: &str) -> Outcome<Self> {
        Ok(Self { address: word(whole(address, expected)?, "a link")?, bounds })
    }
}

impl Slot {
    pub fn of(value: Dynamic) -> Outcome<Self> {
        if value.is_unit() {
            return Ok(Self::Empty);
        }
        let value = value.try_cast_result().map(Self::Link);
        value.or_else(|value| value.try_cast_result().map(Self::Leaf)).or_else(|value| {
            Child::new(None, &value, "an address, child(...), leaf(...) or ()").map(Self::Link)
        })
    }
}

impl Record {
    pub fn of(value: Dynamic) -> Outcome<Self> {
        let value = value.try_cast_result().map(Self::Leaf);
        let value = value.or_else(|value| value.try_cast_result().map(Self::Inner));
        value.or_else(|value| wrong_type("leaf(...) or inner(...) as the result", &value))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let (Self::Leaf(Leaf { bounds, .. }) | Self::Inner(Inner { bounds, .. })) = self;
        *bounds
    }
}

fn leaf(bounds: Option<Bounds>, instances: Dynamic) -> Outcome<Leaf> {
    Ok(Leaf { bounds, instances: Instances::of(instances)? })
}

fn inner(bounds: Option<Bounds>, children: Array) -> Outcome<Inner> {
    if children.len() > MAX_CHILDREN {
        let count = children.len();
        return damage(format!("its {count} children are past the limit of {MAX_CHILDREN}"));
    }
    let mut slots = Vec::with_capacity(children.len());
    for child in children {
        slots.push(Slot::of(child)?);
    }
    Ok(Inner { bounds, slots })
}

pub fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Leaf>("Leaf")
        .register_type_with_name::<Inner>("Inner")
        .register_type_with_name::<Child>("Child")
        .register_fn("leaf", |instances: Dynamic| leaf(None, instances))
        .register_fn("leaf", |bounds: &mut Bounds, items: Dynamic| leaf(Some(*bounds), items))
        .register_fn("inner", |children: Array| inner(None, children))
        .register_fn("inner", |bounds: &mut Bounds, items: Array| inner(Some(*bounds), items))
        .register_fn("child", |bounds: &mut Bounds, address: Dynamic| {
            Child::new(Some(*bounds), &address, "an address")
        });
}
