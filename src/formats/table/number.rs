//! Numbers as text, in both directions without losing a bit.

use std::fmt;
use std::str::FromStr;

/// The nearest `f32`, rounded once.
pub fn parse_f32(text: &str) -> Option<f32> {
    parse(text)
}

pub fn parse_f64(text: &str) -> Option<f64> {
    parse(text)
}

/// A `u32` in hex or decimal. Spreadsheets write 12 as 12.0.
pub fn parse_id(text: &str) -> Option<u32> {
    if let Some(hex) = text.strip_prefix("0x") {
        return u32::from_str_radix(hex, 16).ok();
    }
    text.parse().ok().or_else(|| {
        let value = parse_f64(text)?;
        (f64::from(value as u32) == value).then_some(value as u32)
    })
}

/// Whether the text is a number in any of the forms that a cell may take.
pub fn is_number(text: &str) -> bool {
    parse_f32(text.trim().trim_matches('"')).is_some()
}

#[inline]
fn parse<F: FromStr + From<f32>>(text: &str) -> Option<F> {
    text.parse().ok().or_else(|| parse_unusual(text))
}

/// Decimal commas, typographic minus signs, the `f` of a C literal, and what C libraries and .NET
/// print for NaN and infinity.
fn parse_unusual<F: FromStr + From<f32>>(text: &str) -> Option<F> {
    let text = text.replace(',', ".").replace('\u{2212}', "-");
    if let Ok(value) = text.parse().or_else(|_| text.strip_suffix('f').unwrap_or("").parse()) {
        return Some(value);
    }
    let (sign, magnitude) = text.strip_prefix('-').map_or((0, &*text), |rest| (1 << 31, rest));
    let bits = match magnitude.trim_end_matches('0') {
        "1.#INF" | "∞" => f32::INFINITY.to_bits(),
        "1.#IND" | "1.#QNAN" | "1.#SNAN" | "nan(ind)" | "nan(snan)" => QUIET_NAN,
        _ => {
            let hex = magnitude.strip_prefix("nan(0x")?.strip_suffix(')')?;
            let mantissa = u32::from_str_radix(hex, 16).ok();
            f32::INFINITY.to_bits() | mantissa.filter(|bits| (1..=MANTISSA).contains(bits))?
        }
    };
    Some(f32::from_bits(sign | bits).into())
}

const QUIET_NAN: u32 = 0x7FC0_0000;
const MANTISSA: u32 = 0x007F_FFFF;

/// Shows the shortest text that reads back to the same bits. An unusual NaN shows its mantissa.
pub struct ExactFloat(pub f32);

impl fmt::Display for ExactFloat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_nan() {
            return formatter.write_str(ryu::Buffer::new().format(self.0));
        }
        let sign = if self.0.is_sign_negative() { "-" } else { "" };
        match self.0.abs().to_bits() {
            QUIET_NAN => write!(formatter, "{sign}nan"),
            bits => write!(formatter, "{sign}nan({:#x})", bits & MANTISSA),
        }
    }
}
