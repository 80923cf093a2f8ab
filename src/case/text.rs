//! Long lists in short lines.

/// As in `1, 2, 3 and 7 more`.
pub fn first_few(items: &[impl ToString], most: usize) -> String {
    let shown = Vec::from_iter(items.iter().take(most).map(ToString::to_string)).join(", ");
    if items.len() > most { format!("{shown} and {} more", items.len() - most) } else { shown }
}
