//! Keeping a spreadsheet from taking a name for a formula.

/// A spreadsheet takes a cell that starts with one of these for a formula, unless an apostrophe
/// comes first. The apostrophe is among them so that a name's own apostrophe is kept.
const FORMULA_STARTS: [char; 5] = ['=', '+', '-', '@', '\''];

/// What to write before a name: an apostrophe or nothing.
pub fn escape_for(name: &str) -> &'static str {
    if name.starts_with(FORMULA_STARTS) { "'" } else { "" }
}

/// A name without the apostrophe that was written before it.
pub fn unescaped(name: &str) -> &str {
    name.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(name)
}
