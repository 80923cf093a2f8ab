//! The debugger: one run from source to report, with a command line and a window over it.

pub mod external;
pub mod source;
