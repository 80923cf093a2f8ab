//! Rays against the rasteriser: both have to draw, and pick, the same solids.

use glam::{DVec2, UVec2, Vec3};
use tlascope::gpu::{Gpu, GpuOptions};
use tlascope::oracle::{Metrics, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, NodeIndex};
use tlascope::viz::{
    BoxFrame, BoxRenderer, Camera, Colour, ColourMap, DrawList, Filter, Focus, Highlight,
    Projection, Quality, RayCastTree, RenderTargets, Show, View,
};

use crate::viewport::Drawable;

const SIZE: UVec2 = UVec2::new(192, 128);
const EVERY_BOX: usize = 100_000;
/// A difference out of 255, and the share of covered pixels that may exceed it. The two sample a
/// pixel at different places, so edges differ a little: up to 12% and 0.8% on lavapipe. Rays that
/// are half a pixel off give 60% and 4%.
const TOLERANCES: [(u8, f64); 2] = [(24, 0.16), (96, 0.015)];

/// A device and its renderer.
struct Rig(Gpu, BoxRenderer);

impl Rig {
    fn open() -> Self {
        let gpu = Gpu::open(&GpuOptions::default()).unwrap();
        let renderer = BoxRenderer::new(&gpu.device, &gpu.queue);
        Self(gpu, renderer)
    }

    fn picture(&mut self, draw_list: &DrawList, view: &View) -> Vec<u8> {
        let (draw_lists, background) = (std::slice::from_ref(draw_list), Colour::hex(0));
        let frame = BoxFrame {
            view,
            draw_lists,
            ground: &[],
            paths: &[],
            background,
            line_width: 1.0,
            quality: Quality::Full,
        };
        let picture = self.1.draw(&mut RenderTargets::default(), &frame);
        let (texture, bytes) = (picture.texture(), u64::from(4 * SIZE.element_product()));
        let buffer = self.0.storage("picture", bytes).unwrap();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.x), ..Default::default() };
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        self.0.submit(|encoder| {
            encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size())
        });
        self.0.read_with(&buffer, bytes, <[u8]>::to_vec).unwrap()
    }

    #[track_caller]
    fn assert_agreement(&mut self, drawable: &Drawable, filter: &Filter, camera: Camera) {
        let (tree, view) = (drawable.tree(), View::new(camera, SIZE));
        // Only wires have alpha. The two lists keep different ghosts, and a wire on a solid's face fights
        // with it for depth, so only the few wires of the top levels are left visible.
        let opacity = if filter.show == Show::Tree { 1.0 } else { 0.0 };
        let colour =
            |node: NodeIndex| ColourMap::PLASMA.at((node.0 % 7) as f32 / 6.0).faded(opacity);
        let resident = RayCastTree::upload(&self.0.device, tree, &Metrics::of(tree.survey));
        resident.set_colours(&self.0.queue, tree, colour);
        let highlight = filter
            .focus
            .map(|focus| Highlight { focus, shade: Colour::hex(0x00ff00).faded(opacity) });
        let colour = |node| highlight.map_or(colour(node), |it| it.apply(tree, node, colour(node)));
        let cast = DrawList::ray_cast(&resident, tree, filter, highlight, &view, EVERY_BOX, colour);
        let chosen = DrawList::select(tree, filter, &view, EVERY_BOX, colour);
        assert!(cast.is_ray_cast() && !chosen.is_ray_cast());

        let [found, expected] = [&cast, &chosen].map(|draw_list| self.picture(draw_list, &view));
        let pixels = || found.as_chunks::<4>().0.iter().zip(expected.as_chunks::<4>().0);
        let covered = pixels().filter(|(_, pixel)| pixel[..3] != [0; 3]).count();
        assert!(covered > 300, "only {covered} pixels are covered: {filter:?}");
        for (levels, share) in TOLERANCES {
            let differs =
                |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|c| a[c].abs_diff(b[c]) > levels);
            let count = pixels().filter(differs).count();
            assert!(
                (count as f64) < share * covered as f64,
                "{count} of {covered} pixels differ by over {levels}: {filter:?}"
            );
        }

        // Ghosts are picked too, and the two lists keep different ones.
        for step in (1..40).filter(|_| filter.focus.is_none()) {
            let pixel = SIZE.as_dvec2() * DVec2::new(f64::from(step) / 40.0, 0.55);
            let [found, expected] =
                [&cast, &chosen].map(|draw_list| Some(draw_list.pick(tree, &view, pixel)?.point));
            assert_eq!(found, expected, "{pixel}: {filter:?}");
        }
    }
}

fn first_view(drawable: &Drawable, projection: Projection) -> Camera {
    Camera { projection, ..Camera::default() }.framing(&drawable.tree().extent(), 1.5)
}

#[test]
fn rays_show_what_the_rasteriser_shows_under_every_filter() {
    let mut rig = Rig::open();
    let drawable = Drawable::of(lbvh::build(&Generator::Uniform.generate(3_000, 1)));
    let (leaves, inner) = (drawable.leaves(), drawable.0.ancestors(drawable.0.leaves()[0]).nth(5));
    let half = drawable.0.children(NodeIndex(0)).next();
    for projection in [Projection::Perspective, Projection::Orthographic] {
        for filter in [
            leaves,
            Filter { show: Show::Tree, ..leaves },
            Filter { show: Show::Range, depths: [11, 12], ..leaves },
            Filter { isolated: half, ..leaves },
            Filter { focus: inner.map(Focus::Subtree), ..leaves },
            Filter { focus: half.map(|it| Focus::Region(*drawable.tree().bounds(it))), ..leaves },
        ] {
            rig.assert_agreement(&drawable, &filter, first_view(&drawable, projection));
        }
    }
}

#[test]
fn rays_thicken_boxes_that_have_no_width() {
    let cubes = Generator::Uniform.generate(1_000, 1);
    let rod = |cube: &Aabb| Aabb::new(cube.min, cube.min.with_y(cube.max.y));
    let drawable =
        Drawable::of(lbvh::build(&InstanceSet::new(cubes.boxes().iter().map(rod).collect())));
    let mut camera = first_view(&drawable, Projection::Perspective);
    camera.distance *= 0.5;
    Rig::open().assert_agreement(&drawable, &drawable.leaves(), camera);
}

#[test]
fn rays_show_a_scene_as_large_as_f32() {
    let drawable = Drawable::of(lbvh::build(&Generator::Extreme.generate(4_000, 1)));
    let camera = first_view(&drawable, Projection::Perspective);
    Rig::open().assert_agreement(&drawable, &drawable.leaves(), camera);
}

#[test]
fn rays_that_stop_early_leave_no_holes_and_find_the_selection() {
    let mut rig = Rig::open();
    for generator in [Generator::Identical, Generator::Duplicates] {
        let drawable = Drawable::of(lbvh::build(&generator.generate(400_000, 1)));
        let (tree, white) = (drawable.tree(), |_| Colour::hex(0xffffff));
        let view = View::new(first_view(&drawable, Projection::Perspective), SIZE);
        let resident = RayCastTree::upload(&rig.0.device, tree, &Metrics::of(tree.survey));
        resident.set_colours(&rig.0.queue, tree, white);
        let selected = tree.survey.ancestors(tree.survey.leaves()[200_000]).nth(3);
        let all = drawable.leaves();
        // What a few leaves cover alone, they or others cover in the crowd.
        let alone =
            DrawList::select(tree, &Filter { isolated: selected, ..all }, &view, EVERY_BOX, white);
        let alone = rig.picture(&alone, &view);
        for filter in [all, Filter { focus: selected.map(Focus::Subtree), ..all }] {
            let cast = DrawList::ray_cast(&resident, tree, &filter, None, &view, 0, white);
            assert!(cast.rays_stop_early(), "{generator:?}");
            let found = rig.picture(&cast, &view);
            let reds = found.iter().zip(&alone).step_by(4);
            let covered: Vec<_> = reds.filter(|(_, alone)| **alone > 100).collect();
            assert!(!covered.is_empty() && covered.iter().all(|(found, _)| **found > 0));
        }
    }
}

#[test]
fn rays_find_the_leaves_of_a_damaged_tree_far_from_the_origin() {
    let mut tlas = lbvh::build(&Generator::Uniform.generate(600, 1));
    for node in &mut tlas.nodes {
        node.bounds = Aabb::new(node.bounds.min + 1e7, node.bounds.max + 1e7);
    }
    tlas.nodes[0].bounds.max = Vec3::NAN;
    tlas.nodes[7].child_1 = 0;
    tlas.nodes[300].child_2 = 5_000;
    tlas.nodes[900].bounds = Aabb::EMPTY;
    let drawable = Drawable::of(tlas);
    let mut camera = first_view(&drawable, Projection::Perspective);
    camera.distance *= 0.2;
    Rig::open().assert_agreement(&drawable, &drawable.leaves(), camera);
}
