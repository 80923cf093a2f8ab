// In place of a scan, the digit counts form a pyramid of rows: one for each tile, one for each
// GROUP of tiles, and so on. A scatter gets its offsets from a few rows of each level, which saves
// a dispatch a round and has no workgroup wait on another. Each round has a pyramid of its own.

fn tile_rows(tiles: u32, round: u32) -> Level {
    return Level(round * (tiles + upper_entries(tiles, GROUP)), tiles);
}

fn is_top(level: Level) -> bool {
    return level.length <= GROUP;
}
