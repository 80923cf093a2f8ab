//! The WGSL traversal against its twin.

use glam::Vec3;
use rand::{Rng, SeedableRng};
use tlascope::accel::legacy;
use tlascope::gpu::traversal::Tracer;
use tlascope::oracle::lbvh;
use tlascope::oracle::traversal::{STACK_SIZE, gate, trace_all};
use tlascope::tlas::{Aabb, NULL, Query, Ray, RayResult, RayStatus, Tlas};

use crate::{GPU, along_x, broken_trees, comb, deep_scene, hard_scenes};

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

/// The gate holds each of the shader's results to an exact walk.
#[test]
fn every_result_is_right_within_rounding_on_every_scene() {
    let tracer = Tracer::new(&GPU);
    for (name, instances) in [2, 17, 1_000].into_iter().flat_map(hard_scenes) {
        let trees = [&lbvh::build(&instances), &legacy::build(&instances).tlas];
        let report = gate::<()>(&instances, trees, 2_000, |rays, query| {
            Ok(trees.map(|tree| on_the_gpu(&tracer, tree, rays, query)))
        });
        let report = report.unwrap();
        assert_eq!((&report.disagreements[..], report.rays), (&[][..], 2_000), "{name}");
        assert_eq!(report.not_checked(), [""; 0], "{name}");
    }
}

#[test]
fn the_gate_sees_the_shader_overflow_and_sees_it_walk_other_bytes() {
    let (tracer, (deep, instances)) = (Tracer::new(&GPU), deep_scene());
    let shallow = lbvh::build(&instances);
    let run = |traced: [&Tlas; 2]| {
        let trace = |rays: &[Ray], query| Ok(traced.map(|it| on_the_gpu(&tracer, it, rays, query)));
        gate::<()>(&instances, [&deep, &shallow], 1_000, trace).unwrap()
    };
    let report = run([&deep, &shallow]);
    assert!(report.disagreements.is_empty() && report.unfinished[0].out_of_stack >= 250);
    assert!(run([&Tlas::default(); 2]).summary().ends_with("the traversal is wrong"));
}

/// The gate supplies the rays. A GPU may flush denormals, so there are none in the scenes.
#[test]
fn all_but_grazing_rays_take_the_twins_walk_on_every_scene() {
    let tracer = Tracer::new(&GPU);
    let flush = |x: f32| if x.abs() < 1e-25 { 0.0 } else { x };
    for (name, mut instances) in hard_scenes(1_000) {
        for bounds in instances.boxes_mut() {
            *bounds = Aabb::new(bounds.min.map(flush), bounds.max.map(flush));
        }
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
        assert!(different <= 40 && hits >= 500, "{name}: {different} differ, {hits} hit");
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
