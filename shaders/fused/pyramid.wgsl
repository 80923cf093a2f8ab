// Unions over runs of boxes. Level 0 holds the boxes, and each level above it a cell for every
// FANOUT below. The kernel supplies `cell_at`.

// The union of the boxes from `first` up to, but without, `end`.
fn union_of_run(first: u32, end: u32, boxes: u32) -> KeyBox {
    var all = EMPTY;
    var level = Level(0u, boxes);
    var low = first;
    var high = end;
    while low < high {
        // The cells at both ends that may lack a parent within the run. One taken twice, or under
        // such a parent after all, changes nothing.
        for (var inwards = 0u; inwards < FANOUT - 1u; inwards++) {
            if 2u * inwards < high - low {
                all = join(all, cell_at(level.start + low + inwards));
                all = join(all, cell_at(level.start + high - 1u - inwards));
            }
        }
        if high - low <= 2u * (FANOUT - 1u) {
            break;
        }
        level = level_above(level, FANOUT);
        low = divide_rounding_up(low, FANOUT);
        high /= FANOUT;
    }
    return all;
}
