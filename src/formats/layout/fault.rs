//! Tells damaged bytes, which are the judge's to report, from mistakes in the layout.

use rhai::{Dynamic, EvalAltResult, Position};

use super::limits::{MAX_CALL_DEPTH, MAX_OPERATIONS_PER_CALL};

/// What a function of the language returns.
pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

/// Why a call into a layout gave no result.
#[derive(Debug)]
pub enum Fault {
    /// The bytes make no sense. The text is a clause about the node.
    Damage(String),
    /// The layout is wrong. The text starts with the line.
    Mistake(String),
}

/// Makes the node unreadable, as a layout's own `throw` does.
#[cold]
pub fn damage<T>(clause: String) -> Outcome<T> {
    Err(EvalAltResult::ErrorRuntime(clause.into(), Position::NONE).into())
}

#[cold]
pub fn wrong_type<T>(expected: &str, found: &Dynamic) -> Outcome<T> {
    let found = found.type_name().rsplit("::").next().unwrap_or_default();
    Err(EvalAltResult::ErrorMismatchDataType(expected.into(), found.into(), Position::NONE).into())
}

/// An integer, or a float that holds one.
pub fn whole(value: &Dynamic, expected: &str) -> Outcome<i64> {
    match (value.as_int(), value.as_float()) {
        (Ok(integer), _) => Ok(integer),
        (_, Ok(float)) if float.fract() == 0.0 && float.abs() < 2_f64.powi(63) => Ok(float as i64),
        (_, Ok(float)) => damage(format!("it has {float:?} where a whole number belongs")),
        _ => wrong_type(expected, value),
    }
}

/// An address, a payload or a count, which `what` names.
pub fn word(value: i64, what: &str) -> Outcome<u32> {
    u32::try_from(value).or_else(|_| damage(format!("it has {value} as {what}")))
}

impl Fault {
    /// `fallback_line` serves where Rhai knows no position.
    pub fn of(error: EvalAltResult, fallback_line: usize) -> Self {
        use EvalAltResult as Error;
        let line = error.position().line().unwrap_or(fallback_line);
        let printable = |text: String| text.replace(char::is_control, " ");
        let mut error = error;
        error.clear_position();
        let mistake = match error {
            Error::ErrorInFunctionCall(_, _, inner, _) => return Self::of(*inner, line),
            Error::ErrorRuntime(clause, _) => return Self::Damage(printable(clause.to_string())),
            Error::ErrorArithmetic(..)
            | Error::ErrorArrayBounds(..)
            | Error::ErrorBitFieldBounds(..) => {
                return Self::Damage(format!("line {line} of the layout fails on it ({error})"));
            }
            Error::ErrorTooManyOperations(_) => {
                format!("stopped after {MAX_OPERATIONS_PER_CALL} operations in one call")
            }
            Error::ErrorTerminated(..) => {
                "stopped after too many operations for a dump of this size".into()
            }
            Error::ErrorStackOverflow(_) => {
                format!("stopped at more than {MAX_CALL_DEPTH} nested calls")
            }
            _ => printable(error.to_string()),
        };
        Self::Mistake(format!("line {line}: {mistake}"))
    }
}
