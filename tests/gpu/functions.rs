//! Tier 2: each pure WGSL function against its CPU twin.

use tlascope::gpu::{Kernel, KernelSource, Pipeline, plans};
use tlascope::oracle::lbvh;
use tlascope::scene::Generator;
use tlascope::tlas::{Aabb, NULL, SortedPosition};

use crate::support::{FULL, assert_same, overriding, random_words, salted_keys};

const PROBE: &str = "
    @group(0) @binding(0) var<storage, read> input: array<u32>;
    @group(0) @binding(1) var<storage, read_write> output: array<u32>;
    struct Params { count: u32, shift: u32 }
    var<private> params: Params;
";

/// Runs one workgroup of `code` after the kernel's files, and returns `outputs` words.
pub fn probe(kernel: Kernel, code: &str, input: &[u32], outputs: usize) -> Vec<u32> {
    let shaders = overriding("probe.wgsl", format!("{PROBE}{code}"));
    let source = KernelSource::new(&kernel.and(&["probe.wgsl"]), &shaders);
    let device = &FULL.device;
    let source = wgpu::ShaderSource::Wgsl(source.text().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let buffers = [FULL.upload("input", input), FULL.storage("output", 4 * outputs as u64)]
        .map(|buffer| buffer.expect("a buffer"));
    let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
        binding,
        resource: buffers[binding as usize].as_entire_binding(),
    });
    let layout = &pipeline.get_bind_group_layout(0);
    let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    FULL.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    });
    FULL.read(&buffers[1], outputs).expect("the output")
}

/// Evaluates `expression` for each `i` below `outputs`.
fn map(kernel: Kernel, helpers: &str, expression: &str, input: &[u32], outputs: usize) -> Vec<u32> {
    let code = format!(
        "{helpers}
        @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) first: u32) {{
            params.count = arrayLength(&input);
            for (var i = first; i < {outputs}u; i += 256u) {{ output[i] = {expression}; }}
        }}"
    );
    probe(kernel, &code, input, outputs)
}

/// The staged scatter's constants on this device, with other files.
pub fn sort_kernel(files: &[&'static str]) -> Kernel {
    let plan = plans::sort(Pipeline::Staged, 1, FULL.limits());
    let constants = plan.steps[2].kernel.constants().iter();
    constants.fold(Kernel::new(files), |kernel, (name, value)| kernel.with(name, *value))
}

#[test]
fn digit() {
    let keys = salted_keys(2000, 1);
    let actual =
        map(sort_kernel(&["digit.wgsl"]), "", "digit(input[i], i % 4u * 8u)", &keys, keys.len());
    let expected: Vec<_> =
        (0..).zip(&keys).map(|(at, key)| lbvh::digit(*key, at % 4) as u32).collect();
    assert_same(&actual, &expected, "digit");
}

#[test]
fn rank() {
    let keys = salted_keys(plans::STAGED_TILE as usize, 2);
    let code = "
        @compute @workgroup_size(WORKGROUP) fn main(invocation: Invocation) {
            enter(invocation);
            for (var item = 0u; item < ITEMS; item++) { item_keys[item] = input[item_position(item)]; }
            params.shift = 8u;
            rank_items();
            for (var item = 0u; item < ITEMS; item++) { output[item_position(item)] = item_places[item]; }
        }";
    let actual = probe(
        sort_kernel(&["subgroup.wgsl", "workgroup_sum.wgsl", "digit.wgsl", "rank.wgsl"]),
        code,
        &keys,
        keys.len(),
    );
    let order = |at: usize| (lbvh::digit(keys[at], 1), at);
    let place = |at| (0..keys.len()).filter(|other| order(*other) < order(at)).count() as u32;
    assert_same(&actual, &(0..keys.len()).map(place).collect::<Vec<_>>(), "rank");
}

#[test]
fn morton_code() {
    let mut cases: Vec<[Aabb; 2]> = Vec::new();
    for generator in Generator::ALL {
        let instances = generator.generate(200, 3);
        let scene = Aabb::around(instances.boxes());
        cases.extend(instances.boxes().iter().map(|bounds| [*bounds, scene]));
    }
    // Four floats of any magnitude, in order: scene min, box min, box max, scene max.
    for words in random_words(16_000, 3).chunks(4) {
        let shift = words[0] % 28;
        let near =
            |word: u32| f32::from_bits((words[1] ^ (word >> shift) ^ (word << 31)) & 0xFF7F_FFFF);
        let mut floats = [0, 1, 2, 3].map(|at| near(words[at]));
        floats.sort_by(f32::total_cmp);
        let [scene_min, min, max, scene_max] = floats.map(glam::Vec3::splat);
        cases.push([Aabb::new(min, max), Aabb::new(scene_min, scene_max)]);
    }
    let box_at = "fn box_at(at: u32) -> Box {
        let w = 6u * at;
        return Box(vec3(input[w], input[w + 1u], input[w + 2u]), vec3(input[w + 3u], input[w + 4u], input[w + 5u]));
    }";
    let kernel = Kernel::new(&["box.wgsl", "morton_code.wgsl"]);
    let actual = map(
        kernel,
        box_at,
        "morton_code(box_at(2u * i), box_at(2u * i + 1u))",
        bytemuck::cast_slice(&cases),
        cases.len(),
    );
    let expected: Vec<_> =
        cases.iter().map(|[bounds, scene]| lbvh::morton_code(bounds, scene)).collect();
    assert_same(&actual, &expected, "morton_code");
}

fn check_karras(expression: &str, twin: impl Fn(&[u32], SortedPosition) -> u32) {
    let mut keys = salted_keys(3000, 4);
    keys.sort_unstable();
    let kernel = Kernel::new(&["node.wgsl", "karras.wgsl"]).with("NO_NODE", NULL);
    let key_at = "fn key_at(position: u32) -> u32 { return input[position]; }";
    let actual = map(kernel, key_at, expression, &keys, keys.len() - 1);
    let expected: Vec<_> =
        (0..keys.len() as u32 - 1).map(|i| twin(&keys, SortedPosition(i))).collect();
    assert_same(&actual, &expected, expression);
}

#[test]
fn delta() {
    // Neighbours near and far, and past both ends.
    check_karras("u32(delta(i, i + 3u * (i % 9u) - 13u))", |keys, i| {
        lbvh::delta(keys, i, i64::from(i.0 + 3 * (i.0 % 9)) - 13).cast_unsigned()
    });
}

#[test]
fn range() {
    check_karras("(range(i).first << 16u) | range(i).last", |keys, i| {
        let [first, last] = lbvh::range(keys, i);
        first.0 << 16 | last.0
    });
}

#[test]
fn split() {
    check_karras("split(range(i))", |keys, i| lbvh::split(keys, lbvh::range(keys, i)).0);
}
