//! Random edits, against a map that says what the tree should hold.

use std::collections::BTreeMap;

use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use tlascope::accel::{Accel, BuildMethod, EditError, TreeSource};
use tlascope::oracle::lbvh;
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, Row};

use crate::{GPU, assert_right, read_tree, submit_frame};

/// The model, and what it is compared with.
struct World {
    model: BTreeMap<Row, Aabb>,
    accel: Accel,
    random: Pcg32,
    edits: usize,
}

impl World {
    /// Whole coordinates give ties and equal codes.
    fn valid_box(&mut self) -> Aabb {
        let mut corner =
            |below| Vec3::from([(); 3].map(|()| self.random.random_range(0..below) as f32));
        let min = corner(30);
        Aabb::new(min, min + corner(3))
    }

    fn any_box(&mut self) -> Aabb {
        let bounds = self.valid_box();
        if self.random.random_ratio(1, 25) { Aabb { min: Vec3::NAN, ..bounds } } else { bounds }
    }

    fn held_row(&mut self) -> Option<Row> {
        self.model.keys().nth(self.random.random_range(0..self.model.len().max(1))).copied()
    }

    fn put(&mut self, row: Row, bounds: Aabb) {
        let instances = self.accel.instances_mut();
        let result = match self.model.insert(row, bounds) {
            Some(_) => instances.update(row, bounds),
            None => instances.add(row, bounds),
        };
        assert_eq!(result.err(), (!bounds.is_valid()).then_some(EditError::InvalidBox(row)));
        self.edits += 1;
    }

    fn edit_towards(&mut self, size: usize) {
        if self.model.len() > size
            && let Some(row) = self.held_row()
        {
            self.model.remove(&row);
            self.accel.instances_mut().remove(row).unwrap();
            self.edits += 1;
        } else {
            let (row, bounds) = (Row(self.random.random_range(0..2 * size as u32)), self.any_box());
            self.put(row, bounds);
        }
    }

    fn move_one(&mut self) {
        if let Some(row) = self.held_row().filter(|row| self.model[row].is_valid()) {
            let bounds = self.valid_box();
            self.put(row, bounds);
        }
    }

    /// Builds a frame and judges it. Returns N, and how many live rows were uploaded.
    fn check_frame(&mut self) -> (usize, usize) {
        let live = self.model.iter().filter(|(_, bounds)| bounds.is_valid());
        let (ids, boxes) = live.map(|(row, bounds)| (row.0, *bounds)).unzip();
        let expected = InstanceSet::new(boxes).with_ids(ids).unwrap();
        let plan = submit_frame(&mut self.accel);
        let tree = read_tree(&self.accel);
        if !matches!(plan.tree, TreeSource::Legacy(_) | TreeSource::Kept) {
            assert_eq!(tree.to_bytes(), lbvh::build(&expected).to_bytes(), "edit {}", self.edits);
        }
        assert_right(tree, &expected, self.edits);
        assert_eq!(self.accel.instances().live_count() as usize, expected.len());
        (expected.len(), plan.live_rows.len())
    }
}

#[test]
fn every_frame_holds_exactly_the_live_rows() {
    let accel = Accel::new(&GPU).unwrap();
    let mut world =
        World { model: BTreeMap::new(), accel, random: Pcg32::seed_from_u64(7), edits: 0 };
    let (mut counts, mut capacities, mut flips) = (Vec::new(), Vec::new(), 0);
    let mut method = BuildMethod::Gpu;
    for size in [3, 0, 1, 0, 40, 1, 300, 2, 0, 1_500, 600, 0, 5] {
        while world.model.len() != size {
            let stride = 1 + world.model.len().min(world.model.len().abs_diff(size)) / 3;
            for _ in 0..world.random.random_range(1..=stride) {
                world.edit_towards(size);
            }
            if world.random.random_ratio(1, 4) {
                method =
                    if method == BuildMethod::Gpu { BuildMethod::Legacy } else { BuildMethod::Gpu };
                world.accel.set_method(method);
                flips += 1;
            }
            counts.push(world.check_frame().0);
            capacities.push(world.accel.tree().size());

            (0..world.random.random_range(0..20)).for_each(|_| world.move_one());
            assert_eq!(world.check_frame().1, 0, "moves alone upload no row list");
        }
    }
    capacities.dedup();
    assert!(counts.contains(&0) && counts.contains(&1));
    assert!(world.edits > 5_000 && flips > 20 && capacities.len() > 5);
}
