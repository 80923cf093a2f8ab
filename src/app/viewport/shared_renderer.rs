//! The renderer, and the trees that it keeps on the device.

use std::sync::Arc;

use egui_wgpu::RenderState;

use super::colouring::Colouring;
use crate::app::side::Side;
use crate::app::state::State;
use crate::viz::{BoxRenderer, DrawList, Filter, Highlight, RayCastTree, Show, View};

/// What a picture shows of one side.
#[derive(PartialEq)]
pub struct Layer {
    pub filter: Filter,
    pub colouring: Colouring,
    pub highlight: Option<Highlight>,
}

/// All pictures share one, so that a flip between A and B uploads nothing.
pub struct SharedRenderer {
    pub gpu: RenderState,
    pub boxes: BoxRenderer,
    resident: [Option<(Colouring, RayCastTree)>; 2],
}

impl SharedRenderer {
    pub fn new(gpu: &RenderState) -> Self {
        let boxes = BoxRenderer::new(&gpu.device, &gpu.queue);
        Self { gpu: gpu.clone(), boxes, resident: Default::default() }
    }

    /// Frees the copies of trees that have been replaced. Call it at the start of each frame.
    pub fn free_stale_trees(&mut self, state: &State) {
        for side in Side::BOTH {
            let current = state.tree(side).map(Arc::as_ptr);
            self.resident[side].take_if(|(painted, _)| current != Some(painted.tree()));
        }
    }

    pub fn draw_list(&mut self, layer: &Layer, view: &View, budget: usize) -> DrawList {
        let Layer { filter, colouring, highlight } = layer;
        let tree = colouring.tree().drawable();
        let colour = |node| {
            let colour = colouring.of(node);
            highlight.map_or(colour, |highlight| highlight.apply(tree, node, colour))
        };
        match (filter.show != Show::Wires).then(|| self.on_device(colouring)).flatten() {
            Some(resident) => {
                DrawList::ray_cast(resident, tree, filter, *highlight, view, budget, colour)
            }
            None => DrawList::select(tree, filter, view, budget, colour),
        }
    }

    /// The tree on the device with its current colours, if ray casting is worthwhile for it.
    fn on_device(&mut self, colouring: &Colouring) -> Option<&RayCastTree> {
        let RenderState { device, queue, .. } = &self.gpu;
        let (inspected, slot) = (colouring.tree(), &mut self.resident[colouring.side]);
        let tree = inspected.drawable();
        if slot.as_ref().is_none_or(|(painted, _)| painted != colouring) {
            let resident = match slot.take() {
                Some((_, resident)) => resident,
                None if RayCastTree::is_worthwhile(device, tree, &inspected.metrics) => {
                    RayCastTree::upload(device, tree, &inspected.metrics)
                }
                None => return None,
            };
            resident.set_colours(queue, tree, |node| colouring.of(node));
            *slot = Some((colouring.clone(), resident));
        }
        slot.as_ref().map(|(_, resident)| resident)
    }
}
