//! Numbers and names as the window writes them.

use std::path::Path;

use crate::oracle::Relation;

/// Stands where there is no value.
pub const NONE: &str = "–";

/// In the toolbar, longer names of scenes and sides are cut short.
pub const LONGEST_NAME: usize = 20;

/// A whole number in groups of three digits.
pub fn count(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// "1 leaf" or "2 leaves".
pub fn counted(number: usize, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

/// About four significant digits, for a quantity that is read and not compared bit by bit.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e3..1e9 => count(value.round()),
        size @ 1e-3..1e3 => format!("{value:.*}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    }
}

/// The shortest decimal that reads back as the same bits.
pub fn exact(value: f32) -> String {
    format!("{value:?}")
}

/// A fraction as a percentage that is never rounded to nothing.
pub fn percent(fraction: f64) -> String {
    match fraction * 100.0 {
        0.0 => "0%".into(),
        small @ ..0.00001 => format!("{small:.1e}%"),
        small @ ..0.001 => format!("{small:.5}%"),
        small @ 0.1..1.0 => format!("{small:.2}%"),
        small @ ..0.1 => format!("{small:.3}%"),
        large => format!("{large:.1}%"),
    }
}

/// A time, in the unit that suits it.
pub fn micros(micros: f64) -> String {
    let (value, unit) = match micros {
        ..999.5 => (micros, "µs"),
        ..999_500.0 => (micros / 1e3, "ms"),
        _ => (micros / 1e6, "s"),
    };
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

/// A size in memory, in the unit that suits it.
pub fn bytes(bytes: f64) -> String {
    match bytes {
        ..1e3 => format!("{bytes:.0} B"),
        ..999_500.0 => format!("{:.*} kB", usize::from(bytes < 1e4), bytes / 1e3),
        _ => format!("{:.1} MB", bytes / 1e6),
    }
}

/// How `value` differs from `base`: a percentage, or a factor where that reads better.
pub fn change(value: f64, base: f64) -> String {
    let factor = |factor: f64| match factor {
        ..10.0 => format!("{factor:.1}"),
        ..1e3 => format!("{factor:.0}"),
        ..1e4 => format!("{:.1}k", factor / 1e3),
        _ => format!("{:.0}k", factor / 1e3),
    };
    match value / base {
        _ if value == base => "same".into(),
        ratio if !ratio.is_normal() => NONE.into(),
        ratio @ 3.0.. => format!("{}× more", factor(ratio)),
        ratio @ ..0.334 => format!("{}× less", factor(ratio.recip())),
        ratio => format!("{:+.1}%", (ratio - 1.0) * 100.0).replace('-', "−"),
    }
}

pub fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Same => "same",
        Relation::Resized => "resized",
        Relation::Reshaped => "reshaped",
        Relation::Unmatched => "unmatched",
        Relation::Spare => "spare",
    }
}

/// A choice's name for a menu, made from its name on the command line, and its help.
pub fn described(choice: &impl clap::ValueEnum) -> (String, String) {
    let value = choice.to_possible_value().unwrap_or_default();
    (title(value.get_name()), value.get_help().map(ToString::to_string).unwrap_or_default())
}

/// `gpu-staged` as "GPU staged".
pub fn title(name: &str) -> String {
    let mut words = name.replace('-', " ").replace("gpu", "GPU").replace("sah", "SAH");
    words = words.replace("minus b", "minus B");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

/// At most `most` characters, the last of them an ellipsis if any were dropped.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.into();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_one_bit_apart_read_differently() {
        assert_eq!([exact(1e5), exact(1e5_f32.next_up())], ["100000.0", "100000.01"]);
        assert_eq!([exact(-0.0), exact(3e38)], ["-0.0", "3e38"]);
    }

    #[test]
    fn quantities_keep_their_leading_digits() {
        assert_eq!([count(999), count(1_048_577)], ["999", "1,048,577"]);
        assert_eq!([micros(6.4), micros(999.7), micros(2.5e7)], ["6.40 µs", "1.00 ms", "25.0 s"]);
        assert_eq!([change(9.0, 10.0), change(1.0, 250.0)], ["−10.0%", "250× less"]);
        assert_eq!(change(12_920.0, 1.0), "13k× more");
        assert_eq!([rounded(41.537), rounded(1e-7)], ["41.54", "1.00e-7"]);
    }
}
