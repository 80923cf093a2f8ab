// Adds the last build to the score.

@compute @workgroup_size(1)
fn main() {
    if score.failures == 0u {
        score.first_failure = score.builds;
    }
    score.failures += atomicExchange(&score.this_build_differs, 0u);
    score.builds++;
}
