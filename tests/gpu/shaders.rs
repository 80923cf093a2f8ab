//! Tier 1: every composed kernel, with no device.

use std::collections::{BTreeSet, HashSet};

use naga::back::{hlsl, msl, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use tlascope::gpu::{
    Access, DeviceLimits, Pipeline, ShaderFile, Shaders, SourceKind, Step, Translation, plans,
    traversal,
};

use crate::plans::{LARGE, every_plan, tiers_of_limits};
use crate::support::{edited, harmlessly_edited, line_of};

fn every_step(limits: &DeviceLimits) -> Vec<Step> {
    let mut seen = HashSet::new();
    every_plan(limits)
        .into_iter()
        .flat_map(|plan| plan.steps)
        .filter(|step| seen.insert(step.kernel.clone()))
        .collect()
}

fn translated(step: &Step, shaders: &Shaders, limits: &DeviceLimits) -> Translation {
    Translation::new(&step.kernel, shaders, limits.workgroup_bytes)
        .unwrap_or_else(|error| panic!("{}: {error}", step.label()))
}

/// The kernel as wgpu is given it.
fn shipped(translation: Translation) -> (naga::Module, naga::valid::ModuleInfo) {
    let module = match translation.code {
        wgpu::ShaderSource::Wgsl(text) => naga::front::wgsl::parse_str(&text).expect("it parses"),
        wgpu::ShaderSource::Naga(module) => module.into_owned(),
        other => panic!("{other:?}"),
    };
    let capabilities = Capabilities::default() | Capabilities::SUBGROUP;
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module);
    (module, info.expect("it validates"))
}

/// As an engine includes it, and with no capability.
fn validated_traversal() -> (naga::Module, naga::valid::ModuleInfo) {
    let kernel = "@group(0) @binding(0) var<storage, read> tlas: array<u32>;
        @compute @workgroup_size(1) fn main() { _ = tlas_trace(TlasRay(), TLAS_ANY); }";
    let module =
        naga::front::wgsl::parse_str(&[traversal::WGSL, kernel].concat()).expect("it parses");
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    let info = validator.validate(&module).expect("it validates");
    (module, info)
}

#[test]
fn every_kernel_validates_binds_what_its_step_says_and_fits_the_limits() {
    for limits in tiers_of_limits() {
        for step in every_step(&limits) {
            let Translation { module, info, .. } = translated(&step, &Shaders::default(), &limits);
            let label = format!("{} on {limits:?}", step.label());
            let used = module
                .global_variables
                .iter()
                .filter(|(handle, _)| !info.get_entry_point(0)[*handle].is_empty());
            let (mut bound, mut workgroup_bytes) = (BTreeSet::new(), 0);
            for (_, global) in used {
                match global.space {
                    naga::AddressSpace::Storage { access } => {
                        bound.insert((
                            global.name.as_deref().unwrap(),
                            access.contains(naga::StorageAccess::STORE),
                        ));
                    }
                    // WebGPU counts each variable in units of 16 bytes.
                    naga::AddressSpace::WorkGroup => {
                        workgroup_bytes += module.types[global.ty]
                            .inner
                            .size(module.to_ctx())
                            .next_multiple_of(16);
                    }
                    _ => {}
                }
            }
            let planned = step
                .bindings
                .iter()
                .map(|binding| (binding.variable, binding.access == Access::Write));
            let planned = planned.filter(|(variable, _)| *variable != "spare");
            assert_eq!(bound, planned.collect(), "{label}");
            assert!(bound.len() <= 8, "{label}");
            assert!(workgroup_bytes <= limits.workgroup_bytes, "{label}: {workgroup_bytes} bytes");
            assert!(module.entry_points[0].workgroup_size[0] <= limits.invocations, "{label}");
        }
    }
}

#[test]
fn every_kernel_translates_to_spirv_msl_and_hlsl() {
    let mut kernels = vec![("traversal".to_owned(), validated_traversal())];
    for limits in [DeviceLimits::webgpu_default(), LARGE] {
        for shaders in [Shaders::default(), harmlessly_edited()] {
            for step in every_step(&limits) {
                let (module, info) = shipped(translated(&step, &shaders, &limits));
                let has_budget = module
                    .global_variables
                    .iter()
                    .any(|(_, global)| global.binding.is_some_and(|binding| binding.group > 1));
                assert_eq!(has_budget, shaders.has_loop_budget(), "{}", step.label());
                kernels.push((format!("{}, budget: {has_budget}", step.label()), (module, info)));
            }
        }
    }
    for (label, (module, info)) in kernels {
        let options = spv::Options { lang_version: (1, 3), ..Default::default() };
        spv::write_vec(&module, &info, &options, None)
            .unwrap_or_else(|error| panic!("{label}: {error}"));

        let options = msl::Options { lang_version: (2, 3), ..Default::default() };
        let (_, translated) =
            msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(
            translated.entry_point_names[0].is_ok(),
            "{label}: {:?}",
            translated.entry_point_names
        );

        let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() };
        let translated = hlsl::Writer::new(&mut String::new(), &options, &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(
            translated.entry_point_names[0].is_ok(),
            "{label}: {:?}",
            translated.entry_point_names
        );
    }
}

#[test]
fn every_file_is_used_and_only_one_calls_subgroup_built_ins() {
    let used: BTreeSet<_> =
        every_plan(&LARGE).iter().flat_map(|plan| plan.shader_files()).collect();
    assert_eq!(used, ShaderFile::BUILT_IN.iter().map(|file| file.name).collect());

    let calls_one = |text: &str| {
        text.split("subgroup").skip(1).any(|rest| rest.starts_with(char::is_uppercase))
    };
    let callers: Vec<_> = ShaderFile::BUILT_IN
        .iter()
        .filter(|file| calls_one(file.text))
        .map(|file| file.name)
        .collect();
    assert_eq!(callers, ["subgroup.wgsl"]);
}

#[test]
fn a_compile_error_names_the_file_and_line_that_the_user_sees() {
    let plan = plans::build(Pipeline::Staged, SourceKind::Table, 9, &LARGE);
    let emit = plan.steps.iter().find(|step| step.pass == "emit").unwrap();
    // One that the parser finds, and one that only the validator does.
    for mistake in ["return unknown_name;", "return i32(i) + j;"] {
        let shaders = edited("karras.wgsl", "return Range(min(i, j), max(i, j));", mistake);
        let line = line_of(&shaders, "karras.wgsl", mistake);
        let error = Translation::new(&emit.kernel, &shaders, LARGE.workgroup_bytes).unwrap_err();
        assert_eq!((error.file.as_str(), error.line), ("karras.wgsl", line), "{error}");
    }
}
