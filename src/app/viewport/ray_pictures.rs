//! The viewport's traced modes: a picture with shadows, and heatmaps of what rays cost.

use std::sync::Arc;

use egui::{Rect, Response, Ui};
use egui_wgpu::RenderState;
use glam::UVec2;

use super::screen::ScreenView;
use super::texture::EguiTexture;
use super::{captions, legend, marks};
use crate::app::format;
use crate::app::model::{Inspected, repainter};
use crate::app::side::Side;
use crate::app::state::State;
use crate::app::theme::{Palette, to_egui, to_viz};
use crate::gpu::{Gpu, GpuError};
use crate::oracle::Binarised;
use crate::run::{Same, Task, WorkerThread};
use crate::viz::rays::{GpuTlas, Legend, PixelValue, RayFrame, RayMode, RayRenderer};

/// Testing up to this many instances in turn costs about as much as a subtree over them.
const LARGE_LEAF: u32 = 8;

/// A side's tree as the device that draws has it.
#[derive(Clone)]
struct Upload {
    tree: Arc<Inspected>,
    /// The nodes that are traced, on the host.
    binary: Arc<Binarised>,
    on_device: GpuTlas,
}

type Uploads = [Option<Upload>; 2];

/// One traced picture.
struct RayPicture {
    renderer: RayRenderer,
    texture: EguiTexture,
    frame: RayFrame,
    /// The number of the animation frame that it shows, if that runs ahead of validation.
    unjudged: Option<u32>,
}

pub struct RayPictures {
    render_state: RenderState,
    gpu: Gpu,
    uploader: WorkerThread<()>,
    uploads: Task<[Option<Same<Inspected>>; 2], Uploads>,
    pictures: [Option<RayPicture>; 2],
    /// The sides whose pictures are on show.
    shown: Vec<Side>,
    /// The top of the colour scale that they share, as the last frame left it.
    full_scale: Option<u32>,
}

impl RayPictures {
    pub fn new(context: &egui::Context, render_state: &RenderState) -> Self {
        Self {
            render_state: render_state.clone(),
            gpu: Gpu::new(&render_state.device, &render_state.queue),
            uploader: WorkerThread::spawn(&repainter(context), || ()),
            uploads: Task::default(),
            pictures: [None, None],
            shown: Vec::new(),
            full_scale: None,
        }
    }

    pub fn is_at_rest(&self) -> bool {
        !self.uploads.is_busy() && !self.is_refining()
    }

    /// Whether another frame of the window would improve a picture.
    pub fn is_refining(&self) -> bool {
        let is_final = |picture: &RayPicture| {
            picture.renderer.is_final() && picture.frame.full_scale == self.shared_scale()
        };
        !self.shown_pictures().all(is_final)
    }

    /// Begins a frame of the window, and keeps the device's trees in step with the model's.
    /// Drawing boxes frees them.
    pub fn advance(&mut self, state: &State) -> Result<(), String> {
        let is_tracing = state.preferences.look.mode.ray_mode().is_some();
        let trees = Side::BOTH.map(|side| state.tree(side).filter(|_| is_tracing).cloned());
        self.full_scale = self.shared_scale();
        self.shown.clear();
        self.uploads.poll();
        if let Some(error) = self.uploads.error().map(String::from) {
            self.uploads = Task::default();
            return Err(error);
        }
        if trees.iter().all(Option::is_none) {
            self.uploads = Task::default();
        } else if !self.uploads.is_busy() {
            let (gpu, last) = (self.gpu.clone(), self.uploads.value().cloned().unwrap_or_default());
            let key = trees.map(|tree| tree.map(Same));
            self.uploads
                .ask(&self.uploader, key, move |(), trees, _| Ok(upload(&gpu, trees, last)?));
        }
        for unused in self.pictures.iter_mut().filter_map(|slot| slot.take_if(|_| !is_tracing)) {
            unused.texture.free(&self.render_state);
        }
        Ok(())
    }

    /// Two heatmaps side by side take the larger of their scales.
    fn shared_scale(&self) -> Option<u32> {
        let scales = self.shown_pictures().map(|it| it.renderer.fitting_scale(&it.frame));
        scales.max().flatten().filter(|_| self.shown.len() > 1)
    }

    /// Traces some more of a side's picture, and paints it as far as it has come.
    pub fn draw(
        &mut self,
        ui: &Ui,
        state: &State,
        screen: &ScreenView,
        side: Side,
    ) -> Result<(), GpuError> {
        let Some((frame, unjudged)) = self.frame(ui, state, screen, side) else { return Ok(()) };
        let picture = match &mut self.pictures[side] {
            Some(picture) => picture,
            slot => {
                let (renderer, texture) = (RayRenderer::new(&self.gpu)?, EguiTexture::default());
                slot.insert(RayPicture { renderer, texture, frame: frame.clone(), unjudged })
            }
        };
        if picture.unjudged != unjudged {
            picture.renderer.restart();
        }
        picture.texture.set(&self.render_state, &picture.renderer.draw(&frame)?);
        picture.texture.paint(ui, screen.rect);
        (picture.frame, picture.unjudged) = (frame, unjudged);
        self.shown.push(side);
        Ok(())
    }

    /// What a side's picture is to show, once its trees are on the device.
    fn frame(
        &self,
        ui: &Ui,
        state: &State,
        screen: &ScreenView,
        side: Side,
    ) -> Option<(RayFrame, Option<u32>)> {
        let mode = state.preferences.look.mode.ray_mode()?;
        let uploaded = |side| state.tree(side).and(self.uploaded(side)).map(|it| &it.on_device);
        let is_difference = mode == RayMode::Difference;
        let unjudged = state.model.player.unjudged().filter(|_| side == Side::A && !is_difference);
        let frame = RayFrame {
            view: screen.view,
            mode,
            tree: unjudged.as_ref().map(|(_, tree)| tree).or_else(|| uploaded(side))?.clone(),
            subtracted: if is_difference { Some(uploaded(side.other())?.clone()) } else { None },
            full_scale: self.full_scale,
            background: to_viz(Palette::of(ui).canvas),
        };
        Some((frame, unjudged.map(|(number, _)| number)))
    }

    /// Notes for a picture's caption: its frame, and what its rays cost.
    pub fn describe(&self, ui: &mut Ui, state: &State, side: Side) {
        let Some(picture) = self.picture(side) else { return };
        captions::frame(ui, picture.unjudged.or(state.model.player.judged_frame()));
        let other = picture.frame.subtracted.as_ref().map(|_| side.other());
        for side in std::iter::once(side).chain(other) {
            if let Some(upload) = self.uploaded(side).filter(|upload| upload.binary.is_copy()) {
                let is_whole = upload.tree.survey.broken_links().is_empty();
                let lacks = if is_whole { "" } else { ", without its broken links" };
                let help = "The GPU reads only binary trees with one instance a leaf, so these \
                    costs are the copy's. Mean ray and the ray inspector walk the tree itself.";
                captions::note(ui, format!("traced in a binarised copy of {side}{lacks}"), help);
                let largest = upload.tree.metrics.leaf_sizes.keys().last();
                if let Some(size) = largest.filter(|&&size| size > LARGE_LEAF) {
                    let size = format::count(size);
                    let text = format!("looks too cheap: leaves of up to {size} became subtrees");
                    captions::note(ui, text, help);
                }
            }
        }
        for (cost, side) in picture.renderer.costs().zip([side, side.other()]) {
            let whose = picture.frame.subtracted.as_ref().map(|_| format!("{side}: "));
            let figures = match (picture.frame.mode, cost.mean_visited()) {
                (RayMode::StackDepth, _) => format!("deepest stack {}", cost.worst_stack),
                (_, Some(mean)) => {
                    format!("{mean:.1} nodes a pixel, worst {}", format::count(cost.worst_visited))
                }
                (_, None) => continue,
            };
            let help = "Over the rays from the eye through every pixel, the background's too.";
            captions::note(ui, whose.unwrap_or_default() + figures.as_str(), help);
            if cost.unfinished > 0 {
                let rays = format::counted(cost.unfinished as usize, "ray", "rays");
                let help =
                    "They ran out of stack or steps, or met a bad index. They are no misses.";
                captions::note(ui, format!("{rays} did not finish"), help);
            }
        }
    }

    /// Draws the legend in the bottom right corner of `area`.
    pub fn legend(&self, ui: &mut Ui, area: Rect) {
        let Some(RayPicture { renderer, frame, .. }) = self.shown_pictures().next() else { return };
        let mut costs = self.shown_pictures().flat_map(|picture| picture.renderer.costs());
        let any_unfinished = costs.any(|cost| cost.unfinished > 0);
        if renderer.legend().is_none() && !any_unfinished {
            return;
        }
        legend::corner(ui, area, |ui| {
            if let Some(Legend { low, high, map }) = renderer.legend() {
                let (low, high) = match frame.mode {
                    RayMode::Difference => {
                        (format!("A visits {} fewer", -low), format!("{high} more"))
                    }
                    RayMode::StackDepth => (format!("stack depth {low}"), high.to_string()),
                    _ => (format!("nodes visited {low}"), format!("{high}+")),
                };
                legend::ramp(ui, map, &low, &high);
            }
            if any_unfinished {
                legend::keys(ui, [(to_egui(Legend::UNFINISHED), "unfinished".into())]);
            }
        });
    }

    /// Writes the value of the pixel under the pointer beside it.
    pub fn hover(
        &self,
        ui: &Ui,
        state: &State,
        screen: &ScreenView,
        side: Side,
        response: &Response,
    ) {
        if let Some(pointer) = response.hover_pos().filter(|_| !response.dragged())
            && let Some(value) = self.value_at(state, side, screen.pixel(pointer).as_uvec2())
        {
            marks::beside_pointer(ui, screen, pointer, &value);
        }
    }

    fn value_at(&self, state: &State, side: Side, pixel: UVec2) -> Option<String> {
        let (RayPicture { frame, unjudged, .. }, Upload { tree, binary, .. }) =
            (self.picture(side)?, self.uploaded(side)?);
        // The host has no copy of a frame until it is judged.
        if unjudged.is_some_and(|number| Some(number) != state.model.player.judged_frame()) {
            return None;
        }
        let other = self.uploaded(side.other()).map(|other| &*other.binary.tlas);
        let value = frame.value_at(pixel, &binary.tlas, other);
        let is_of_copy = binary.is_copy() && matches!(value, PixelValue::Count(_));
        let text = match (value, frame.mode) {
            (PixelValue::Unfinished(status), _) => format!("The ray {status}"),
            (PixelValue::Instance(payload), _) => tree.instance_name(payload?),
            (PixelValue::Count(depth), RayMode::StackDepth) => format!("Stack depth {depth}"),
            (PixelValue::Count(0), RayMode::Difference) => "As many nodes in A as in B".into(),
            (PixelValue::Count(more), RayMode::Difference) => {
                format!("{} {} nodes in A", more.abs(), if more > 0 { "more" } else { "fewer" })
            }
            (PixelValue::Count(nodes), _) => {
                format::counted(nodes as usize, "node visited", "nodes visited")
            }
        };
        Some(if is_of_copy { text + " in the binarised copy" } else { text })
    }

    fn uploaded(&self, side: Side) -> Option<&Upload> {
        self.uploads.value()?[side].as_ref()
    }

    fn picture(&self, side: Side) -> Option<&RayPicture> {
        self.pictures[side].as_ref().filter(|_| self.shown.contains(&side))
    }

    fn shown_pictures(&self) -> impl Iterator<Item = &RayPicture> {
        Side::BOTH.into_iter().filter_map(|side| self.picture(side))
    }
}

/// Copies only the trees that `last` does not hold.
fn upload(
    gpu: &Gpu,
    trees: [Option<Same<Inspected>>; 2],
    mut last: Uploads,
) -> Result<Uploads, GpuError> {
    for (slot, tree) in last.iter_mut().zip(trees) {
        if slot.as_ref().map(|held| Same(held.tree.clone())) != tree {
            let copy = |Same(tree): Same<Inspected>| {
                let binary = Arc::new(Binarised::of(&tree.survey, tree.case.true_instances()));
                GpuTlas::upload(gpu, &tree.survey, &binary).map(|on_device| Upload {
                    tree,
                    binary,
                    on_device,
                })
            };
            *slot = tree.map(copy).transpose()?;
        }
    }
    Ok(last)
}
