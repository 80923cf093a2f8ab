use glam::{UVec2, Vec3};
use tlascope::accel::legacy;
use tlascope::oracle::traversal::{RayCost, trace_all};
use tlascope::oracle::{Binarised, Survey, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Query, RayStatus, Tlas};
use tlascope::viz::rays::{GpuTlas, Legend, PixelValue, RayFrame, RayMode, RayRenderer, pixel_ray};
use tlascope::viz::{Camera, Colour, Projection, View};

use crate::{GPU, broken_trees, cube};

/// Its rows need no padding in a copy, and its height is no multiple of any stride.
const SIZE: UVec2 = UVec2::new(320, 203);
const BACKGROUND: Colour = Colour::hex(0x101418);

fn upload(tlas: &Tlas) -> GpuTlas {
    let tree = Survey::of(tlas.clone());
    GpuTlas::upload(&GPU, &tree, &Binarised::of(&tree, None)).unwrap()
}

fn frame(mode: RayMode, tlas: &Tlas, bounds: &Aabb) -> RayFrame {
    let view = View::new(Camera::default().framing(bounds, 1.6), SIZE);
    RayFrame {
        view,
        mode,
        tree: upload(tlas),
        subtracted: None,
        full_scale: None,
        background: BACKGROUND,
    }
}

fn pixels() -> impl Iterator<Item = UVec2> {
    (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| UVec2::new(x, y)))
}

fn draw(frame: &RayFrame) -> (RayRenderer, Vec<Colour>) {
    let mut renderer = RayRenderer::new(&GPU).unwrap();
    let picture = loop {
        let picture = renderer.draw(frame).unwrap();
        GPU.wait().unwrap();
        if renderer.is_final() {
            break picture;
        }
    };
    let texture = picture.texture();
    let texels = texture.width() * texture.height();
    let buffer = GPU.storage("picture", u64::from(4 * texels)).unwrap();
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(4 * texture.width()),
        ..Default::default()
    };
    let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    GPU.submit(|encoder| {
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size())
    });
    (renderer, GPU.read(&buffer, texels as usize).unwrap())
}

fn near(a: Colour, b: Colour) -> bool {
    a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= 3)
}

#[test]
fn each_heatmap_shows_the_value_under_the_cursor_by_its_legend() {
    let instances = Generator::City.generate(2_000, 1);
    let (a, b) = (lbvh::build(&instances), legacy::build(&instances).tlas);
    for mode in [RayMode::NodesVisited, RayMode::StackDepth, RayMode::Difference] {
        let frame =
            RayFrame { subtracted: Some(upload(&b)), ..frame(mode, &a, &instances.bounds()) };
        let (renderer, colours) = draw(&frame);
        let Legend { low, high, map } = renderer.legend().unwrap();
        let scene: Vec<_> =
            pixels().zip(colours).filter(|(_, colour)| *colour != BACKGROUND).collect();
        let wrong = scene.iter().filter(|(pixel, colour)| {
            let PixelValue::Count(value) = frame.value_at(*pixel, &a, Some(&b)) else {
                return true;
            };
            !near(*colour, map.at((value - low) as f32 / (high - low) as f32))
        });
        assert!(scene.len() > 10_000 && wrong.count() < 50, "{mode:?}");
    }
}

#[test]
fn refinement_traces_each_pixel_once() {
    let instances = Generator::Uniform.generate(5_000, 1);
    let tlas = lbvh::build(&instances);
    let frame = frame(RayMode::NodesVisited, &tlas, &instances.bounds());
    let mut expected = RayCost::default();
    let rays: Vec<_> =
        pixels().map(|pixel| pixel_ray(&frame.view, &instances.bounds(), pixel)).collect();
    expected.include(&trace_all(&tlas, &rays, Query::Nearest));

    let cost = draw(&frame).0.costs().next().unwrap();
    assert_eq!((cost.rays, cost.unfinished), (expected.rays, 0));
    assert!(cost.visited.abs_diff(expected.visited) < expected.visited / 1_000);
    assert!(cost.worst_visited.abs_diff(expected.worst_visited) <= 4);
}

#[test]
fn both_trees_give_the_same_picture() {
    let instances = Generator::Grid.generate(500, 1);
    let trees = [lbvh::build(&instances), legacy::build(&instances).tlas];
    let [a, b] = trees.map(|tlas| draw(&frame(RayMode::Picture, &tlas, &instances.bounds())).1);
    assert!(a == b && a.iter().filter(|&&colour| colour != BACKGROUND).count() > 10_000);
}

#[test]
fn a_box_casts_a_shadow_on_the_ground_and_the_ground_none_on_itself() {
    for (offset, projection) in [(0.0, Projection::Perspective), (1e5, Projection::Orthographic)] {
        let ground = Aabb::new(Vec3::new(-3.0, -0.25, -3.0), Vec3::new(4.0, 0.0, 4.0));
        let moved = [ground, cube(0.0)].map(|b| Aabb::new(b.min + offset, b.max + offset));
        let instances = InstanceSet::new(moved.to_vec());
        let mut frame = frame(RayMode::Picture, &lbvh::build(&instances), &instances.bounds());
        frame.view = View::new(Camera { projection, ..*frame.view.camera() }, SIZE);
        let (_, colours) = draw(&frame);
        let brightness = |x: f32, z: f32| {
            let pixel = frame.view.project((Vec3::new(x, 0.0, z) + offset).as_dvec3()).unwrap();
            colours[pixel.y as usize * SIZE.x as usize + pixel.x as usize].0[1]
        };
        let lit = brightness(2.0, 2.0);
        assert!((0..40).all(|step| brightness(-2.0 + step as f32 / 8.0, 3.0) == lit));
        assert!(brightness(1.3, 0.2) < lit - 30);
    }
}

#[test]
fn unfinished_rays_are_shown_as_such() {
    let [_, bad_child, ..] = broken_trees();
    for mode in [RayMode::Picture, RayMode::NodesVisited] {
        let frame = frame(mode, &bad_child, &cube(0.0));
        let (renderer, colours) = draw(&frame);
        let marked = colours.iter().filter(|&&colour| colour == Legend::UNFINISHED).count();
        assert!(marked > 1_000 && renderer.costs().next().unwrap().unfinished == marked as u64);
        let value = frame.value_at(SIZE / 2, &bad_child, None);
        assert_eq!(value, PixelValue::Unfinished(RayStatus::BadIndex));
    }
}

#[test]
fn an_empty_tree_is_all_background() {
    let (_, colours) = draw(&frame(RayMode::Difference, &Tlas::default(), &Aabb::EMPTY));
    assert_eq!(colours, vec![BACKGROUND; SIZE.element_product() as usize]);
}
