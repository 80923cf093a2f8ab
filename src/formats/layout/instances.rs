//! The ways in which a leaf names its instances. None is copied out until the walk has allowed its
//! length, so an absurd count costs nothing.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use rhai::{Dynamic, Engine};

use super::bytes::Bytes;
use super::fault::{Outcome, damage, whole, word};

const EXPECTED: &str = "a payload, a range, a List or an array of payloads";
const PAYLOAD: &str = "a payload";

#[derive(Clone)]
pub enum Instances {
    Consecutive { first: u32, count: u32 },
    Stored(List),
    Given(Arc<[u32]>),
}

/// Unsigned integers at even steps, all within their buffer.
#[derive(Clone)]
pub struct List {
    first: Bytes,
    count: u32,
    step: u32,
    width: usize,
    divisor: u64,
}

impl List {
    fn new(first: Bytes, count: i64, step: i64, width: usize) -> Outcome<Self> {
        let (count, step) = (word(count, "a count")?, word(step, "a step")?);
        let list = Self { first, count, step, width, divisor: 1 };
        list.span()?;
        Ok(list)
    }

    fn span(&self) -> Outcome<&[u8]> {
        let Some(steps) = self.count.checked_sub(1) else { return Ok(&[]) };
        let length = u64::from(steps) * u64::from(self.step) + self.width as u64;
        self.first.slice(0, usize::try_from(length).unwrap_or(usize::MAX))
    }

    fn divided(self, divisor: i64) -> Outcome<Self> {
        match u64::try_from(divisor) {
            Ok(by @ 1..) => Ok(Self { divisor: self.divisor.saturating_mul(by), ..self }),
            _ => damage(format!("it divides its payloads by {divisor}")),
        }
    }

    fn append_to(&self, payloads: &mut Vec<u32>) -> Outcome<()> {
        let span = self.span()?;
        for index in 0..self.count as usize {
            let mut bytes = [0; 8];
            bytes[..self.width].copy_from_slice(&span[index * self.step as usize..][..self.width]);
            payloads.push(word((u64::from_le_bytes(bytes) / self.divisor).cast_signed(), PAYLOAD)?);
        }
        Ok(())
    }
}

impl Instances {
    pub fn of(value: Dynamic) -> Outcome<Self> {
        let payload = |value: &Dynamic| word(whole(value, EXPECTED)?, PAYLOAD);
        let value = match value.try_cast_result::<List>() {
            Ok(list) => return Ok(Self::Stored(list)),
            Err(value) => value,
        };
        if let Some(range) = value.read_lock::<Range<i64>>() {
            Self::consecutive(range.start, range.end)
        } else if let Some(range) = value.read_lock::<RangeInclusive<i64>>() {
            Self::consecutive(*range.start(), range.end().saturating_add(1))
        } else if let Ok(array) = value.as_array_ref() {
            array.iter().map(payload).collect::<Outcome<_>>().map(Self::Given)
        } else {
            Ok(Self::Consecutive { first: payload(&value)?, count: 1 })
        }
    }

    fn consecutive(start: i64, end: i64) -> Outcome<Self> {
        let (first, count) = (word(start, PAYLOAD)?, word(end.saturating_sub(start), "a count")?);
        word(start.max(end - 1), PAYLOAD)?;
        Ok(Self::Consecutive { first, count })
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Consecutive { count, .. } | Self::Stored(List { count, .. }) => (*count).into(),
            Self::Given(payloads) => payloads.len() as u64,
        }
    }

    pub fn append_to(&self, payloads: &mut Vec<u32>) -> Outcome<()> {
        match self {
            Self::Consecutive { first, count } => payloads.extend((0..*count).map(|i| first + i)),
            Self::Stored(list) => list.append_to(payloads)?,
            Self::Given(given) => payloads.extend_from_slice(given),
        }
        Ok(())
    }
}

pub fn register(engine: &mut Engine) {
    engine.register_type_with_name::<List>("List").register_fn("/", List::divided);
    for (name, width) in [("u8s", 1), ("u16s", 2), ("u32s", 4), ("u64s", 8)] {
        let list = move |bytes: &mut Bytes, offset: i64, count: i64, step: i64| {
            List::new(bytes.at(offset), count, step, width)
        };
        engine.register_fn(name, list);
        engine.register_fn(name, move |bytes: &mut Bytes, offset: i64, count: i64| {
            list(bytes, offset, count, width as i64)
        });
    }
}
