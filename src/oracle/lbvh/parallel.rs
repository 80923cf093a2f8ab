//! When a pass uses more than one thread.

/// Fewer items than this take less time than waking a thread does.
pub const MIN_ITEMS_PER_THREAD: usize = 16 * 1024;
