//! How a GPU builder's shaders differ from the built-in ones.

use std::collections::BTreeMap;

use super::{Fault, RunError, first_few, refuse, shader_folder};
use crate::gpu::Plan;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShaderEdits {
    /// The user's files that differ from the built-in ones, by name.
    pub files: BTreeMap<String, String>,
    /// The specimen that is planted in them.
    pub fault: Option<Fault>,
    /// Whether the user has lifted the loop budget. Only [`Settings`](super::Settings) set this,
    /// never a file.
    pub unbounded_loops: bool,
    /// Whether they come from a fixture whose run had no loop budget. It is only a record.
    pub was_saved_unbounded: bool,
}

impl ShaderEdits {
    /// A whole folder of files would drown a verdict's line.
    pub const MOST_NAMED: usize = 6;

    pub const NONE: Self = Self {
        files: BTreeMap::new(),
        fault: None,
        unbounded_loops: false,
        was_saved_unbounded: false,
    };

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.fault.is_none()
    }

    /// Whether loops get a budget, which slows a build and can hide a race. A specimen's all end.
    pub fn has_loop_budget(&self) -> bool {
        !self.files.is_empty() && !self.unbounded_loops
    }

    /// The texts that replace built-in files: the user's, and the specimen's.
    pub fn overrides(&self) -> Result<BTreeMap<String, String>, RunError> {
        let mut overrides = self.files.clone();
        if let Some(fault) = self.fault {
            let file = fault.file();
            let original =
                overrides.get(file).map(String::as_str).or(shader_folder::built_in(file));
            let Some(planted) = original.and_then(|original| fault.plant(original)) else {
                refuse!("the fault {fault} replaces code that the edited {file} no longer has");
            };
            overrides.insert(file.to_owned(), planted);
        }
        Ok(overrides)
    }

    /// Whether a file is edited or holds the specimen.
    pub fn changes(&self, file: &str) -> bool {
        self.files.contains_key(file) || self.fault.is_some_and(|fault| fault.file() == file)
    }

    /// False if the user has edited files and none of the plans has one.
    pub fn are_used_by(&self, plans: &[Plan]) -> bool {
        self.files.is_empty() || self.unused_files(plans).len() < self.files.len()
    }

    /// What runs of these plans leave unchecked about the edits.
    pub fn not_checked(&self, plans: &[Plan], on_software: bool) -> Vec<String> {
        let unused = self.unused_files(plans);
        let absent = self.fault.filter(|fault| !has_file(plans, fault.file()));
        // lavapipe ends any loop after 65,535 rounds, and says nothing.
        let may_be_cut_short = on_software && self.unbounded_loops && !self.files.is_empty();
        let gaps = [
            (!unused.is_empty()).then(|| format!("the edited {}, not used here", first_few(&unused, Self::MOST_NAMED))),
            absent.map(|fault| format!("the fault {fault}, whose shader is not used here")),
            may_be_cut_short
                .then(|| "whether the loops end, as a software adapter may cut them short".into()),
            (self.was_saved_unbounded && self.has_loop_budget()).then(|| {
                "the shaders without a loop budget, as they were saved; only --unbounded-loops lifts it".into()
            }),
        ];
        gaps.into_iter().flatten().collect()
    }

    fn unused_files(&self, plans: &[Plan]) -> Vec<&str> {
        self.files.keys().map(String::as_str).filter(|file| !has_file(plans, file)).collect()
    }
}

fn has_file(plans: &[Plan], file: &str) -> bool {
    plans.iter().flat_map(|plan| &plan.steps).any(|step| step.kernel.files().contains(&file))
}
