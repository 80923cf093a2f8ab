//! The window with no display, set up by options and saved as a picture.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::ValueEnum;
use egui::Pos2;

use super::command::{Action, Command};
use super::offscreen::Offscreen;
use super::preferences::{ColourBy, Tab, ViewportMode};
use super::side::{Side, SideNode};
use super::{Launch, Window, files, panes};
use crate::case::check_output;
use crate::hunt::playback::Judging;
use crate::viz::Show;

/// A picture's side is at most this many pixels, which every device can hold.
const LARGEST_SIDE: u32 = 8192;

/// The options of `tlascope shot`.
#[derive(Debug, clap::Args)]
pub struct Shot {
    /// The PNG file to write.
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The window's size in points.
    #[arg(long, value_name = "WxH", default_value = "1600x960", value_parser = size)]
    size: [u32; 2],
    /// Pixels to a point.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=4))]
    scale: u32,
    /// Use the light theme.
    #[arg(long)]
    light: bool,
    /// Which trees the viewport shows.
    #[arg(long, value_enum, default_value_t = ShownSides::Split)]
    view: ShownSides,
    /// What the viewport draws.
    #[arg(long, value_enum)]
    mode: Option<ViewportMode>,
    /// What a box's colour says.
    #[arg(long, value_enum, value_name = "WHAT", visible_alias = "color")]
    colour: Option<ColourBy>,
    /// Which nodes are drawn.
    #[arg(long, value_enum, value_name = "WHAT")]
    show: Option<Show>,
    /// The depth range, as 2..5 or 3.
    #[arg(long, value_name = "RANGE", value_parser = depths)]
    depth: Option<[u32; 2]>,
    /// The tab at the bottom [default: topology, or findings if there is an error].
    #[arg(long, value_enum)]
    pane: Option<Tab>,
    /// Select a node, as 12 or 12.3, or the leaf of a row, as row7; on B with --view b.
    #[arg(long, value_name = "NODE")]
    select: Option<String>,
    /// Play the moving scene up to this frame first, or to the first bad one.
    #[arg(long, value_name = "K")]
    frame: Option<u32>,
    /// Show this row of the findings, counted from 1, with its ray if it has one.
    #[arg(long, value_name = "K")]
    finding: Option<NonZeroUsize>,
    /// Click this point of the window. On a traced picture, that inspects the pixel's ray.
    #[arg(long, value_name = "X,Y", value_parser = point)]
    click: Option<Pos2>,
    /// Take the inspected ray's walk to this step, counted from 1.
    #[arg(long, value_name = "K")]
    step: Option<NonZeroUsize>,
    /// Then run a menu command by name, such as "frame the selection". Repeat it for more.
    #[arg(long = "do", value_name = "COMMAND", value_parser = Command::named)]
    commands: Vec<Command>,
    #[command(flatten)]
    launch: Launch,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ShownSides {
    A,
    B,
    Split,
    Overlay,
}

impl Shot {
    /// Waits for all builds and timings, and writes the picture.
    pub fn take(&self) -> anyhow::Result<()> {
        if !self.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
            bail!("{}: the picture's name must end in .png", self.output.display());
        }
        if self.size.iter().any(|side| side * self.scale > LARGEST_SIDE) {
            bail!("a picture has at most {LARGEST_SIDE} pixels on a side");
        }
        let source = self.launch.source.clone().unwrap_or_default();
        check_output(&self.output, &source, &self.launch.options.reading)?;
        let (mut screen, mut window) = Offscreen::open(&self.launch, self.size, self.scale)?;
        screen.context.set_theme(egui::Theme::from_dark_mode(!self.light));
        screen.work_until(&mut window, Vec::new(), |_| false)?;
        if let Some(frame) = self.frame {
            if let Some(why) = window.state.model.why_no_playback() {
                bail!("--frame: {why}");
            }
            window.state.model.player.judging = Judging::EveryFrame;
            screen.work_until(&mut window, vec![Action::PlayTo(frame)], |_| false)?;
        }
        for action in self.actions(&window)? {
            screen.work_until(&mut window, vec![action], |_| false)?;
        }
        if let Some(point) = self.click {
            screen.click(&mut window, point)?;
        }
        let step = self.step.map(|step| Action::GoToStep(step.get() - 1));
        if step.is_some() && window.state.probe.is_none() {
            bail!(
                "--step: no ray is inspected; --click a traced picture, or give a --finding that has one"
            );
        }
        let commands = self.commands.iter().copied().map(Action::Run);
        for action in step.into_iter().chain(commands).chain(self.pane.map(Action::OpenTab)) {
            screen.work_until(&mut window, vec![action], |_| false)?;
        }
        screen.settle(&mut window)?;
        let picture = screen.draw(&mut window)?;
        files::save_png(&screen.read(&picture)?, &self.output)
    }

    fn actions(&self, window: &Window) -> anyhow::Result<Vec<Action>> {
        let (view, side) = match self.view {
            ShownSides::A => (Command::ShowA, Side::A),
            ShownSides::B => (Command::ShowB, Side::B),
            ShownSides::Split => (Command::Split, Side::A),
            ShownSides::Overlay => (Command::Overlay, Side::A),
        };
        let mut actions = vec![view.into()];
        actions.extend(self.mode.map(Action::Mode));
        actions.extend(self.colour.map(Action::ColourBy));
        actions.extend(self.show.map(Action::Show));
        actions.extend(self.depth.map(Action::Depths));
        if let Some(text) = &self.select {
            let tree = window.state.tree(side).context("there is no tree to select in")?;
            actions.push(Action::Select(SideNode {
                side,
                node: tree.find(text).context("--select")?,
            }));
        }
        if let Some(number) = self.finding {
            let rows = panes::finding_rows(&window.state);
            let absent = || format!("--finding {number}: {} are listed", rows.len());
            let &(side, finding) = rows.get(number.get() - 1).with_context(absent)?;
            actions.push(Action::ShowFinding(side, Box::new(finding.clone())));
        }
        actions.extend(self.pane.map(Action::OpenTab));
        Ok(actions)
    }
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (320..=LARGEST_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("expected a size such as 1280x720, with sides from 320 to {LARGEST_SIDE}"))
}

fn point(text: &str) -> Result<Pos2, &'static str> {
    let coordinate = |text: &str| text.trim().parse::<u16>().ok().map(f32::from);
    let point =
        text.split_once(',').and_then(|(x, y)| Some(Pos2::new(coordinate(x)?, coordinate(y)?)));
    point.ok_or("expected a point such as 640,300, from the window's top left corner")
}

fn depths(text: &str) -> Result<[u32; 2], &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let range = least.parse().ok().zip(most.parse().ok()).filter(|(least, most)| least <= most);
    range.map(Into::into).ok_or("expected a depth such as 3, or a range such as 2..5")
}
