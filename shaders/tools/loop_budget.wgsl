// The run-time half of the loop budget. src/gpu/shader/loop_budget.rs inserts the calls, and
// src/gpu/loop_monitor.rs binds the resources. These names share a scope with the user's.

struct TlascopeLimits {
    budget: u32,
    step: u32,
    // A small number that the driver's compiler cannot know.
    probe_rounds: u32,
}

struct TlascopeLoop {
    // Since the loop was last entered.
    rounds: u32,
    // Of all its runs in this invocation, without the first round of each.
    spent: u32,
}

// Texel 0 is the step that overran, and texel 1 + b a suspect loop whose score has b as its top
// bit. Both count from 1. It is a texture because a kernel may bind all eight storage buffers.
@group(TLASCOPE_GROUP) @binding(0) var tlascope_report: texture_storage_2d<r32uint, read_write>;
@group(TLASCOPE_GROUP) @binding(1) var<uniform> tlascope_limits: TlascopeLimits;

var<workgroup> tlascope_is_cancelled: atomic<u32>;
var<private> tlascope_loops: array<TlascopeLoop, TLASCOPE_COUNTERS>;
var<private> tlascope_overran: bool;
var<private> tlascope_suspect: u32;
var<private> tlascope_score: u32;

// Whether to run at all. After an overrun no more workgroups start, or a large N would spend the
// budget a million times. The threads vote, since only some may see the report yet.
fn tlascope_begin() -> bool {
    if textureLoad(tlascope_report, vec2(0u)).x != 0u {
        atomicStore(&tlascope_is_cancelled, 1u);
    }
    workgroupBarrier();
    return atomicLoad(&tlascope_is_cancelled) == 0u;
}

fn tlascope_enter_loop(counter: u32) {
    tlascope_loops[counter].rounds = 0u;
}

// Whether the loop may start another round.
//
// A short loop within an endless one runs out of budget first, so the suspect is the loop with the
// longest single run. The first to spend most of the budget in one run stays the suspect, since
// stopping it can make later loops endless.
fn tlascope_next_round(counter: u32, loop_index: u32) -> bool {
    let rounds = tlascope_loops[counter].rounds;
    let spent = tlascope_loops[counter].spent + u32(rounds > 0u);
    tlascope_loops[counter] = TlascopeLoop(rounds + 1u, spent);
    let must_stop = rounds > 0u && spent > tlascope_limits.budget;
    let is_certain = must_stop && rounds > tlascope_limits.budget / 2u;
    let score = select(rounds + 1u, 0xFFFFFFFFu, is_certain);
    tlascope_suspect = select(tlascope_suspect, loop_index + 1u, score > tlascope_score);
    tlascope_score = max(tlascope_score, score);
    tlascope_overran |= must_stop;
    return !must_stop;
}

fn tlascope_end() {
    // lavapipe gives all loops of a subgroup 65,535 rounds between them, and then silently ends
    // every loop after one round. That can happen within the budget, and shows in this loop.
    var probed = 0u;
    while probed < tlascope_limits.probe_rounds {
        probed++;
    }
    if tlascope_score > 0u && (tlascope_overran || probed != tlascope_limits.probe_rounds) {
        let rank = 1u + firstLeadingBit(tlascope_score);
        textureStore(tlascope_report, vec2(rank, 0u), vec4(tlascope_suspect));
        textureStore(tlascope_report, vec2(0u), vec4(tlascope_limits.step + 1u));
    }
}
