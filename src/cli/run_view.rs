//! A [`Report`] as the command line shows it, in text and in JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::output::{indented, inline};
use crate::case::passes::StepVerdict;
use crate::case::{Builder, Dump, Fault, GateRun, Repeats, Report, ShaderEdits, first_few};
use crate::oracle::{Finding, Kind, Pass};

/// How many findings of one kind the text shows. JSON has all that are listed.
const SHOWN_PER_KIND: usize = 3;

#[derive(Serialize)]
pub(super) struct RunView {
    source: String,
    pub ok: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_checked: Vec<String>,
    builder: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<String>,
    #[serde(skip)]
    reading: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<Fault>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shaders: Vec<String>,
    adapter: Option<String>,
    instances: u32,
    sah: Option<f64>,
    max_depth: u32,
    stack_need: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    passes: Vec<PassView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<Repeats>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<GateRun>,
    findings: Vec<Finding>,
    finding_counts: BTreeMap<Kind, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reproduce: Option<String>,
}

#[derive(Serialize)]
struct PassView {
    name: String,
    verdict: StepVerdict,
}

impl RunView {
    pub fn new(report: &Report) -> Self {
        let Report { case, metrics, findings, .. } = report;
        let steps = report.passes.iter().flat_map(|checks| &checks.steps);
        let edits = case.author().and_then(Builder::edits);
        Self {
            source: case.source.clone(),
            ok: report.passed(),
            builder: case.builder_name(),
            layout: report.dump.as_ref().map(|dump| dump.layout.to_string()),
            reading: report.dump.as_ref().and_then(Dump::reading),
            not_checked: report.not_checked(),
            fault: edits.and_then(|edits| edits.fault),
            shaders: edits.iter().flat_map(|edits| edits.files.keys()).cloned().collect(),
            adapter: report.adapter.clone(),
            instances: case.live_count(),
            sah: metrics.sah,
            max_depth: metrics.max_depth(),
            stack_need: metrics.stack_need(),
            passes: steps
                .map(|step| PassView { name: step.label.clone(), verdict: step.verdict })
                .collect(),
            repeats: report.repeats,
            gate: report.gate.clone(),
            findings: findings.listed().to_vec(),
            finding_counts: findings.counts().clone(),
            reproduce: None,
        }
    }

    /// Adds the command that shows the failure again, if there is a failure.
    pub fn reproduced_by(self, command: String) -> Self {
        Self { reproduce: (!self.ok).then_some(command), ..self }
    }

    fn write_summary(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} {}: {}",
            if self.ok { "ok  " } else { "FAIL" },
            inline(&self.source),
            self.builder
        )?;
        if let Some(reading) = &self.reading {
            write!(out, " read as {}", inline(reading))?;
        }
        if let Some(fault) = self.fault {
            write!(out, " with the fault {fault}")?;
        }
        if !self.shaders.is_empty() {
            write!(
                out,
                " with edited {}",
                inline(first_few(&self.shaders, ShaderEdits::MOST_NAMED))
            )?;
        }
        let sah = self.sah.map_or("none".into(), |sah| format!("{sah:.2}"));
        write!(out, ", N = {}, SAH {sah}, depth {}", self.instances, self.max_depth)?;
        write!(out, "{}", NotChecked(&self.not_checked))
    }

    /// Once a pass is known to be wrong, one example of each kind of damage is enough.
    fn write_findings(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let most =
            if self.finding_counts.contains_key(&Kind::PassMismatch) { 1 } else { SHOWN_PER_KIND };
        for (index, finding) in self.findings.iter().enumerate() {
            if self.findings[..index].iter().filter(|earlier| earlier.kind == finding.kind).count()
                < most
            {
                write!(out, "\n  {}", FindingLine(finding))?;
            }
        }
        let capped = self.finding_counts.iter().filter(|(_, count)| **count > most);
        let rest: Vec<_> = capped.map(|(kind, count)| format!("{} {kind}", count - most)).collect();
        if rest.is_empty() { Ok(()) } else { write!(out, "\n  not shown: {}", rest.join(", ")) }
    }
}

impl Display for RunView {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_summary(out)?;
        if let Some(repeats) =
            self.repeats.filter(|_| !self.finding_counts.contains_key(&Kind::Race))
        {
            write!(out, "\n  {repeats}")?;
        }
        self.gate.iter().try_for_each(|gate| write!(out, "\n  {gate}"))?;
        self.write_findings(out)?;
        self.reproduce.iter().try_for_each(|command| write!(out, "\n  reproduce: {command}"))
    }
}

/// The end of a verdict's first line.
pub(super) struct NotChecked<'a>(pub &'a [String]);

impl Display for NotChecked<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            Ok(())
        } else {
            write!(out, "; not checked: {}", inline(self.0.join("; ")))
        }
    }
}

/// One finding, as in `error[loose-box] from refit: node 3 is …`.
pub(super) struct FindingLine<'a>(pub &'a Finding);

impl Display for FindingLine<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Finding { severity, kind, pass, message, byte_offset, consequence, ray, .. } = self.0;
        write!(out, "{severity}[{kind}] ")?;
        // A message about one step starts with that step already.
        let names_step =
            |pass: &Pass| *kind == Kind::PassMismatch || message.starts_with(&pass.to_string());
        if let Some(pass) = pass.filter(|pass| !names_step(pass)) {
            write!(out, "from {pass}: ")?;
        }
        write!(out, "{}", indented(message))?;
        if let Some(offset) = byte_offset {
            write!(out, " (byte {offset})")?;
        }
        if *consequence {
            write!(out, " (a consequence)")?;
        }
        ray.iter().try_for_each(|ray| {
            write!(out, "\n    ray from {} along {}", ray.origin, ray.direction)
        })
    }
}
