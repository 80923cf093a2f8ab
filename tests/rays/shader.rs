//! The WGSL traversal against its twin.

use glam::Vec3;
use rand::{Rng, SeedableRng};
use tlascope::gpu::traversal::Tracer;
use tlascope::oracle::lbvh;
use tlascope::oracle::traversal::{STACK_SIZE, gate, trace_all};
use tlascope::tlas::{NULL, Query, Ray, RayResult, RayStatus, Tlas};

use crate::{GPU, along_x, broken_trees, comb, hard_scenes};

fn on_the_gpu(tracer: &Tracer, tlas: &Tlas, rays: &[Ray], query: Query) -> Vec<RayResult> {
    tracer.trace(&tracer.upload(tlas).unwrap(), rays, query).unwrap()
}

#[test]
fn limits_and_statuses_are_the_twins() {
    let tracer = Tracer::new(&GPU);
    let combs = [0, 3, STACK_SIZE as u32, STACK_SIZE as u32 + 1].map(comb);
    let beside = Ray::new(Vec3::new(-1.0, 1_f32.next_up(), 0.0), Vec3::X);
    let on_the_edge = Ray::new(Vec3::new(200.0, 1.0, 0.0), Vec3::NEG_X);
    let rays = [along_x(), along_x().until(1.0), beside, on_the_edge];
    for tree in combs.into_iter().chain(broken_trees()).chain([Tlas::default()]) {
        for query in [Query::Nearest, Query::Any] {
            assert_eq!(on_the_gpu(&tracer, &tree, &rays, query), trace_all(&tree, &rays, query));
        }
    }
}

/// The gate supplies the rays, with the shader as side A and the twin as side B of one tree.
#[test]
fn all_but_grazing_rays_take_the_twins_walk_on_every_scene() {
    let tracer = Tracer::new(&GPU);
    for (name, instances) in hard_scenes(1_000) {
        let (tree, mut different, mut hits) = (lbvh::build(&instances), 0, 0);
        let outcome = |result: &RayResult| (result.status, result.payload, result.visited);
        let report = gate::<()>(&instances, [&tree, &tree], 2_000, |rays, query| {
            let [gpu, twin] =
                [on_the_gpu(&tracer, &tree, rays, query), trace_all(&tree, rays, query)];
            different += gpu.iter().zip(&twin).filter(|(a, b)| outcome(a) != outcome(b)).count();
            hits += gpu.iter().filter(|result| result.status == RayStatus::Hit).count();
            Ok([gpu, twin])
        });
        assert_eq!(report.unwrap().disagreements, [], "{name}");
        // A GPU may flush the denormal boxes of `extreme` to zero.
        let allowed = if name == "extreme" { 1_000 } else { 40 };
        assert!(different <= allowed && hits >= 500, "{name}: {different} differ, {hits} hit");
    }
}

#[test]
fn any_bytes_end_with_a_status() {
    let tracer = Tracer::new(&GPU);
    let mut random = rand_pcg::Pcg32::seed_from_u64(3);
    let mut statuses = Vec::new();
    for _ in 0..200 {
        let mut tree = comb(6);
        for _ in 0..4 {
            let words: &mut [u32] = bytemuck::cast_slice_mut(&mut tree.nodes);
            let values = [random.next_u32(), random.next_u32() % 13, random.next_u32() % 13, NULL];
            words[random.next_u32() as usize % words.len()] =
                values[random.next_u32() as usize % 4];
        }
        statuses.push(on_the_gpu(&tracer, &tree, &[along_x()], Query::Nearest)[0].status);
    }
    for expected in [RayStatus::Hit, RayStatus::OutOfStack, RayStatus::BadIndex] {
        assert!(statuses.contains(&expected), "{expected}");
    }
}
