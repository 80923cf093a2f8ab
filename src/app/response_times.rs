//! Times the whole window with no display.

use std::time::{Duration, Instant};

use clap::ValueEnum;

use super::command::{Action, Command};
use super::offscreen::Offscreen;
use super::preferences::Tab;
use super::side::Side;
use super::{Launch, Window};

/// How quickly a 1080p window answers. Each time ends when the device has drawn the frame.
#[derive(Clone, Debug, Default)]
pub struct ResponseTimes {
    /// From nothing, devices and pipelines included, to a frame with A's judged tree.
    pub first_picture: Duration,
    /// From a step of N to a frame with A's new judged tree.
    pub steps: Vec<Duration>,
    /// For each tab at the bottom, frames of the whole window in which nothing changes.
    pub still_frames: Vec<(String, Vec<Duration>)>,
    /// From a step of the selection to a frame that shows it.
    pub selections: Vec<Duration>,
}

impl ResponseTimes {
    /// Opens the window as `launch` says, takes N down by one this many times, and then the
    /// selection down the tree as often, and draws each tab as often.
    pub fn measure(launch: &Launch, samples: usize) -> anyhow::Result<Self> {
        let start = Instant::now();
        let (mut screen, mut window) = Offscreen::open(launch, [1920, 1080], 1)?;
        until_a_is_drawn(&mut screen, &mut window, Vec::new())?;
        let mut times = Self { first_picture: start.elapsed(), ..Self::default() };
        for _ in 0..samples {
            screen.settle(&mut window)?;
            let start = Instant::now();
            until_a_is_drawn(&mut screen, &mut window, vec![Command::PreviousCount.into()])?;
            times.steps.push(start.elapsed());
        }
        for _ in 0..samples {
            screen.settle(&mut window)?;
            let start = Instant::now();
            window.step(|tree, node| tree.children(node).next());
            screen.draw(&mut window)?;
            times.selections.push(start.elapsed());
        }
        for &tab in Tab::value_variants() {
            screen.work_until(&mut window, vec![Action::OpenTab(tab)], |_| true)?;
            screen.settle(&mut window)?;
            let frame = |_| {
                let start = Instant::now();
                screen.draw(&mut window).map(|_| start.elapsed())
            };
            let frames = (0..samples).map(frame).collect::<anyhow::Result<_>>()?;
            times.still_frames.push((format!("{tab:?}"), frames));
        }
        Ok(times)
    }
}

fn until_a_is_drawn(
    screen: &mut Offscreen,
    window: &mut Window,
    actions: Vec<Action>,
) -> anyhow::Result<()> {
    let old = window.state.tree(Side::A).cloned();
    screen.work_until(window, actions, |window| {
        window.state.tree(Side::A).map(std::sync::Arc::as_ptr)
            != old.as_ref().map(std::sync::Arc::as_ptr)
    })?;
    screen.draw(window).map(drop)
}
