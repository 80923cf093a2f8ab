//! The language's functions of single numbers. The operators are Rhai's own.

use rhai::{Dynamic, Engine};

use super::fault::{Outcome, damage, whole};

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("bits", bits)
        .register_fn("bit", |value: i64, index: i64| bits(value, index, 1).map(|bit| bit == 1))
        .register_fn("signed_bits", |value: i64, first: i64, count: i64| -> Outcome<i64> {
            let field = bits(value, first, count)?;
            let spare = 64 - count as u32;
            Ok(field.unbounded_shl(spare).unbounded_shr(spare))
        })
        .register_fn("popcount", |value: i64| i64::from(value.count_ones()))
        .register_fn("whole", |value: Dynamic| whole(&value, "a number"))
        .register_fn("to_float", |value: i64| value as f64)
        .register_fn("f32", |value: f64| f64::from(value as f32))
        .register_fn("exp2", f64::exp2)
        .register_fn("exp2", |power: i64| (power as f64).exp2())
        .register_fn("floor", f64::floor)
        .register_fn("ceil", f64::ceil)
        .register_fn("abs", f64::abs)
        .register_fn("abs", i64::saturating_abs)
        .register_fn("min", f64::min)
        .register_fn("min", <i64 as Ord>::min)
        .register_fn("max", f64::max)
        .register_fn("max", <i64 as Ord>::max);
}

fn bits(value: i64, first: i64, count: i64) -> Outcome<i64> {
    if first < 0 || count < 0 || first.saturating_add(count) > 64 {
        return damage(format!("it asks for {count} bits from bit {first} of 64"));
    }
    let mask = u64::MAX.unbounded_shr(64 - count as u32);
    Ok((value.cast_unsigned().unbounded_shr(first as u32) & mask).cast_signed())
}
