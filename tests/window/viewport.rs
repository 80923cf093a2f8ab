//! Level of detail and picking, on trees that are large, far off or damaged.

use glam::{UVec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tlascope::oracle::{Metrics, Survey, lbvh};
use tlascope::scene::{Generator, InstanceSet};
use tlascope::tlas::{Aabb, Bvh, Node, NodeIndex, Tlas};
use tlascope::viz::{
    Camera, Colour, ConservativeBounds, DrawList, DrawableTree, Filter, Focus, LeafShapes,
    Projection, Show, View,
};

pub struct Drawable(pub Survey, ConservativeBounds, LeafShapes);

impl Drawable {
    pub fn of(tlas: Tlas) -> Self {
        Self::over(tlas.into(), None)
    }

    pub fn over(tree: Bvh, instances: Option<&InstanceSet>) -> Self {
        let survey = Survey::of(tree);
        let leaf_shapes = LeafShapes::of(&survey, instances);
        let conservative_bounds = ConservativeBounds::of(&survey, &leaf_shapes);
        Self(survey, conservative_bounds, leaf_shapes)
    }

    pub fn tree(&self) -> DrawableTree<'_> {
        DrawableTree { survey: &self.0, conservative_bounds: &self.1, leaf_shapes: &self.2 }
    }

    pub fn leaves(&self) -> Filter {
        Filter { show: Show::Leaves, ..Filter::readable(&Metrics::of(&self.0)) }
    }

    pub fn draw_list(&self, filter: &Filter, view: &View, budget: usize) -> DrawList {
        DrawList::select(self.tree(), filter, view, budget, |_| Colour::hex(0))
    }

    /// What is drawn where a node's centre is.
    fn picked_at(&self, node: NodeIndex, filter: &Filter, view: &View) -> Option<NodeIndex> {
        self.picked_in(self.0.bounds(node), filter, view)
    }

    /// What is drawn where a box's centre is.
    pub fn picked_in(&self, bounds: &Aabb, filter: &Filter, view: &View) -> Option<NodeIndex> {
        let pixel = view.project(bounds.centre())?;
        Some(self.draw_list(filter, view, 10_000).pick(self.tree(), view, pixel)?.node)
    }
}

pub fn framing(bounds: &Aabb, camera: Camera) -> View {
    View::new(camera.framing(bounds, 1.5), UVec2::new(1200, 800))
}

/// Cubes along x, one side apart.
fn row_of_cubes(start: f32, side: f32) -> Tlas {
    let corner = |place: u8| Vec3::splat(start) + Vec3::X * side * 2.0 * f32::from(place);
    lbvh::build(&InstanceSet::new(
        (0..4).map(|place| Aabb::new(corner(place), corner(place) + side)).collect(),
    ))
}

#[test]
fn a_draw_list_keeps_to_its_budget_and_says_what_it_merged() {
    for generator in [Generator::Uniform, Generator::City] {
        let drawable = Drawable::of(lbvh::build(&generator.generate(50_000, 1)));
        let view = framing(&drawable.tree().extent(), Camera::default());
        let draw_list = drawable.draw_list(&drawable.leaves(), &view, 2_000);
        assert!(
            (1_900..=2_001).contains(&(draw_list.boxes() + draw_list.culled)),
            "{}",
            draw_list.boxes()
        );
        assert!(draw_list.merged > 0 && draw_list.merged_pixels > 2.0);
    }
    let drawable = Drawable::of(lbvh::build(&Generator::Uniform.generate(5_000, 1)));
    let draw_list = drawable.draw_list(
        &drawable.leaves(),
        &framing(&drawable.tree().extent(), Camera::default()),
        6_000,
    );
    assert_eq!((draw_list.boxes(), draw_list.merged), (5_000, 0));
}

#[test]
fn of_boxes_on_top_of_each_other_only_a_few_are_drawn() {
    let drawable = Drawable::of(lbvh::build(&Generator::Identical.generate(5_000, 1)));
    let draw_list = drawable.draw_list(
        &drawable.leaves(),
        &framing(&drawable.tree().extent(), Camera::default()),
        6_000,
    );
    assert!((1..100).contains(&draw_list.boxes()), "{}", draw_list.boxes());
    assert_eq!(draw_list.boxes() + draw_list.culled, 5_000);
}

#[test]
fn every_leaf_is_picked_at_any_scale_and_offset() {
    for (start, side) in [(0.0, 1e-3), (1e7, 2.0), (-3e38, 4e37), (0.0, 1e-40)] {
        for projection in [Projection::Perspective, Projection::Orthographic] {
            let drawable = Drawable::of(row_of_cubes(start, side));
            let view =
                framing(&drawable.tree().extent(), Camera { projection, ..Camera::default() });
            for &leaf in drawable.0.leaves() {
                assert_eq!(
                    drawable.picked_at(leaf, &drawable.leaves(), &view),
                    Some(leaf),
                    "{start} {side}"
                );
            }
        }
    }
}

#[test]
fn a_leaf_outside_its_ancestors_is_still_drawn() {
    let mut tlas = row_of_cubes(0.0, 1.0);
    let stray = Aabb::new(Vec3::splat(500.0), Vec3::splat(501.0));
    tlas.nodes[4].bounds = stray;
    tlas.nodes[0].bounds.max.y = f32::NAN;
    let (drawable, view) = (
        Drawable::of(tlas),
        framing(&stray, Camera { pitch: -0.5, yaw: 4.0, ..Camera::default() }),
    );
    assert_eq!(drawable.picked_at(NodeIndex(4), &drawable.leaves(), &view), Some(NodeIndex(4)));
}

#[test]
fn what_hides_the_focus_becomes_wire() {
    let drawable = Drawable::of(row_of_cubes(0.0, 1.0));
    let along_the_row =
        Camera { yaw: std::f64::consts::FRAC_PI_2, pitch: 0.0, ..Camera::default() };
    let view = framing(&drawable.tree().extent(), along_the_row);
    let (farthest, nearest) = (drawable.0.leaves()[0], drawable.0.leaves()[3]);
    assert_eq!(drawable.picked_at(farthest, &drawable.leaves(), &view), Some(nearest));
    let region = *drawable.0.bounds(farthest);
    for focus in [Focus::Subtree(farthest), Focus::Region(region)] {
        let filter = Filter { focus: Some(focus), ..drawable.leaves() };
        assert_eq!(drawable.picked_at(farthest, &filter, &view), Some(farthest));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_at_most_one_box_for_each_reached_node(
        nodes in prop::collection::vec((any::<[u32; 3]>(), -2..24_i32, 0..24_u32), 0..20),
    ) {
        let nodes = nodes.into_iter().map(|(corner, child_1, child_2)| {
            let min = Vec3::from(corner.map(f32::from_bits));
            Node { bounds: Aabb::new(min, min + min.abs()), child_1: child_1.max(-1) as u32, child_2 }
        });
        let drawable = Drawable::of(Tlas { root: Some(NodeIndex(0)), nodes: nodes.collect() });
        let view = framing(&drawable.tree().extent(), Camera::default());
        let draw_list = drawable.draw_list(&Filter { show: Show::Tree, ..drawable.leaves() }, &view, 1_000);
        prop_assert!(draw_list.boxes() <= drawable.0.order().len() + draw_list.merged);
        let pick = draw_list.pick(drawable.tree(), &view, glam::DVec2::new(600.0, 400.0));
        prop_assert!(pick.is_none_or(|pick| drawable.0.is_reached(pick.node)));
    }
}
