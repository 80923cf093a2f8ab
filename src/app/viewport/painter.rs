//! The renderer, and the trees that it keeps on the device.

use std::sync::Arc;

use egui_wgpu::RenderState;

use super::colouring::Colouring;
use crate::app::side::Side;
use crate::app::state::State;
use crate::viz::{Cut, DeviceTree, Filter, Lens, Renderer, Show, Spotlight};

/// What a picture shows of one side.
#[derive(PartialEq)]
pub struct Layer {
    pub filter: Filter,
    pub colouring: Colouring,
    pub spotlight: Option<Spotlight>,
}

/// All pictures share one, so that a flip between A and B uploads nothing.
pub struct Painter {
    pub gpu: RenderState,
    pub renderer: Renderer,
    resident: [Option<(Colouring, DeviceTree)>; 2],
}

impl Painter {
    pub fn new(gpu: &RenderState) -> Self {
        let renderer = Renderer::new(&gpu.device, &gpu.queue);
        Self { gpu: gpu.clone(), renderer, resident: Default::default() }
    }

    /// Frees the copies of trees that have been replaced. It comes first in each frame.
    pub fn follow(&mut self, state: &State) {
        for side in Side::BOTH {
            let current = state.tree(side).map(Arc::as_ptr);
            self.resident[side].take_if(|(painted, _)| current != Some(painted.tree()));
        }
    }

    pub fn cut(&mut self, layer: &Layer, lens: &Lens, budget: usize) -> Cut {
        let Layer { filter, colouring, spotlight } = layer;
        let tree = colouring.tree().drawable();
        let colour = |node| {
            let colour = colouring.of(node);
            spotlight.map_or(colour, |spotlight| spotlight.on(tree, node, colour))
        };
        match (filter.show != Show::Wires).then(|| self.on_device(colouring)).flatten() {
            Some(resident) => {
                Cut::ray_cast(resident, tree, filter, *spotlight, lens, budget, colour)
            }
            None => Cut::select(tree, filter, lens, budget, colour),
        }
    }

    /// The tree, uploaded and painted, if it is one to cast rays through.
    fn on_device(&mut self, colouring: &Colouring) -> Option<&DeviceTree> {
        let RenderState { device, queue, .. } = &self.gpu;
        let (inspected, slot) = (colouring.tree(), &mut self.resident[colouring.side]);
        let tree = inspected.drawable();
        if slot.as_ref().is_none_or(|(painted, _)| painted != colouring) {
            let resident = match slot.take() {
                Some((_, resident)) => resident,
                None if DeviceTree::suits(device, tree, &inspected.metrics) => {
                    DeviceTree::upload(device, tree, &inspected.metrics)
                }
                None => return None,
            };
            resident.paint(queue, tree, |node| colouring.of(node));
            *slot = Some((colouring.clone(), resident));
        }
        slot.as_ref().map(|(_, resident)| resident)
    }
}
