//! What the model is doing, and why a result is missing, in words.

use super::Model;
use super::event::CANCELLED;
use crate::app::side::Side;
use crate::run::{Adapter, Status};

impl Model {
    /// The most basic piece of work in hand.
    pub fn status(&self) -> Option<Status> {
        let [a, b] = &self.sides;
        let basic = [
            (self.scene.status(), "Loading"),
            (self.import_preview.status(), "Decoding"),
            (self.adapter.status(), "Opening the adapter"),
            (a.tree.status(), "A:"),
            (b.tree.status(), "B:"),
            (self.player.status(), "Playing"),
            (self.comparison.status(), "Comparing"),
            (a.timing.status(), "Timing A"),
            (b.timing.status(), "Timing B"),
            (self.scaling.status(), "Scaling:"),
        ];
        let (status, what) = basic
            .into_iter()
            .chain(self.ray_checks.status())
            .chain(self.debug.status())
            .find_map(|(status, what)| Some((status?, what)))?;
        // Shrinking names itself, since the command line shows its label alone.
        let label = format!("{what} {}", status.label.trim_start_matches("shrinking: "));
        Some(Status { label: label.trim().to_owned() + "…", ..status })
    }

    pub fn is_busy(&self) -> bool {
        self.status().is_some()
    }

    pub fn side_name(&self, side: Side) -> String {
        self.player.tree(side).map_or(self.request.side(side), |tree| &tree.request).name()
    }

    /// The same, with the layout that read its tree.
    pub fn side_title(&self, side: Side) -> String {
        let reading = self.judged(side).and_then(|tree| tree.dump.as_ref()?.reading());
        self.side_name(side) + reading.map(|it| format!(", as {it}")).unwrap_or_default().as_str()
    }

    /// The adapter that builds, once it is open.
    pub fn adapter(&self) -> Option<String> {
        let adapter @ Adapter { name, is_software, .. } = self.adapter.value()?;
        let [narrowest, widest] = adapter.subgroup_widths();
        let widths = if narrowest == widest {
            widest.to_string()
        } else {
            format!("{narrowest} to {widest}")
        };
        let caveat =
            if *is_software { "  ·  software, so its times say nothing about a GPU" } else { "" };
        Some(format!("{name}  ·  subgroup width {widths}{caveat}"))
    }

    pub fn why_no_gpu(&self) -> Option<&str> {
        self.adapter.error()
    }

    /// Why the side's last build gave no report.
    pub fn problem(&self, side: Side) -> Option<&str> {
        self.sides[side].tree.error()
    }

    /// Why a side has no tree.
    pub fn absence(&self, side: Side) -> &'static str {
        match self.scene() {
            _ if self.scene.is_busy() => "Loading…",
            None => "No scene is open. Choose one in the toolbar, or drop a file here.",
            Some(_) if self.sides[side].tree.is_busy() => "Building…",
            Some(_) if self.problem(side).is_some() => {
                "There is no tree. The line under the toolbar says why."
            }
            Some(_) => CANCELLED,
        }
    }

    pub fn why_untimed(&self, side: Side) -> String {
        match (self.tree(side), self.sides[side].timing.error()) {
            (Some(tree), _) if tree.built_here().is_none() => {
                "No build ran here to be timed.".into()
            }
            _ if self.player.is_playing() => "Pause to time the passes.".into(),
            (_, Some(error)) => format!("Not timed: {error}."),
            _ if self.is_busy() => "Measuring…".into(),
            (None, _) => "There is no tree.".into(),
            (Some(_), _) => CANCELLED.into(),
        }
    }

    pub fn why_no_scaling(&self) -> String {
        match self.scaling.error() {
            Some(error) => format!("Not timed: {error}."),
            None if self.is_busy() => "Timing both builders from 3 instances up…".into(),
            None if self.scaling().is_some() || self.scene().is_none() => {
                "There is no build to time.".into()
            }
            None => CANCELLED.into(),
        }
    }
}
