//! What in a scene makes a valid LBVH a poor one: equal codes, and outliers that cause them.

use glam::DVec3;
use rayon::prelude::*;

use super::{Finding, Kind, lbvh};
use crate::scene::InstanceSet;
use crate::tlas::{Aabb, Row};

/// An instance this many times further out than the bulk costs the rest four bits on each axis.
const OUTLIER_FACTOR: f64 = 16.0;

/// The median centre is taken from at most this many instances.
const MEDIAN_SAMPLES: usize = 1024;

/// The notes on a scene's outliers and equal Morton codes.
pub fn notes(instances: &InstanceSet) -> impl Iterator<Item = Finding> + use<> {
    let (outlier, codes) = rayon::join(|| Outlier::of(instances), || CodeStats::of(instances));
    outlier.map(Outlier::note).into_iter().chain(codes.map(CodeStats::note))
}

/// How many instances the Morton grid cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeStats {
    /// The number of valid instances.
    pub instances: usize,
    /// How many of them share their code with another.
    pub sharing: usize,
    /// The largest number of instances with one code.
    pub longest_run: usize,
    /// The first row with that code.
    pub row: Row,
}

impl CodeStats {
    /// `None` where all codes differ.
    pub fn of(instances: &InstanceSet) -> Option<Self> {
        let scene = instances.bounds();
        let code = |bounds: &Aabb| lbvh::morton_code(bounds, &scene);
        let mut codes: Vec<u32> = instances
            .boxes()
            .par_iter()
            .with_min_len(4096)
            .filter(|b| b.is_valid())
            .map(code)
            .collect();
        codes.par_sort_unstable();

        let runs = || codes.chunk_by(u32::eq).filter(|run| run.len() > 1);
        let longest = runs().max_by_key(|run| run.len())?;
        Some(Self {
            instances: codes.len(),
            sharing: runs().map(<[u32]>::len).sum(),
            longest_run: longest.len(),
            row: valid(instances).find(|(_, bounds)| code(bounds) == longest[0])?.0,
        })
    }

    fn note(self) -> Finding {
        let Self { instances, sharing, longest_run, row } = self;
        let percent = 100.0 * sharing as f64 / instances as f64;
        let message = format!(
            "{sharing} of {instances} instances ({percent:.2}%) share their Morton code with \
             another; the longest run has {longest_run}, from row {row}"
        );
        Finding::new(Kind::EqualCodes, message).at_row(row)
    }
}

/// The instance that stretches the scene furthest beyond the bulk, which is the nearest 99%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlier {
    /// The instance's row.
    pub row: Row,
    /// How far it reaches from the median centre, along an axis.
    pub reach: f64,
    /// How far the bulk reaches from the median centre.
    pub bulk_reach: f64,
    /// How many instances are outliers, with this one.
    pub count: usize,
}

impl Outlier {
    /// `None` where no instance lies far out.
    pub fn of(instances: &InstanceSet) -> Option<Self> {
        let middle = median_centre(instances)?;
        let reach = |bounds: &Aabb| {
            (middle - bounds.min.as_dvec3()).max(bounds.max.as_dvec3() - middle).max_element()
        };
        let mut reaches: Vec<f64> = valid(instances).map(|(_, bounds)| reach(bounds)).collect();
        // Of two instances, neither is the bulk.
        let last_of_bulk = (reaches.len() - reaches.len().div_ceil(100))
            .checked_sub(1)
            .filter(|&last| last > 0)?;
        let (_, &mut bulk_reach, rest) =
            reaches.select_nth_unstable_by(last_of_bulk, f64::total_cmp);

        let outlying = || rest.iter().copied().filter(|&reach| reach > OUTLIER_FACTOR * bulk_reach);
        let furthest = outlying().reduce(f64::max)?;
        let (row, _) = valid(instances).find(|(_, bounds)| reach(bounds) == furthest)?;
        Some(Self { row, reach: furthest, bulk_reach, count: outlying().count() })
    }

    fn note(self) -> Finding {
        let Self { row, reach, bulk_reach, count } = self;
        let (reach, bulk_reach) = (reach as f32, bulk_reach as f32);
        let which = if count > 1 {
            format!("the furthest of {count} outliers")
        } else {
            "an outlier".into()
        };
        let message = format!(
            "row {row} is {which}: it reaches {reach:?} from the middle and the bulk only \
             {bulk_reach:?}, which leaves the bulk few Morton cells"
        );
        Finding::new(Kind::Outlier, message).at_row(row)
    }
}

fn valid(instances: &InstanceSet) -> impl Iterator<Item = (Row, &Aabb)> {
    (0..).map(Row).zip(instances.boxes()).filter(|(_, bounds)| bounds.is_valid())
}

fn median_centre(instances: &InstanceSet) -> Option<DVec3> {
    let stride = instances.boxes().len() / MEDIAN_SAMPLES + 1;
    let centres: Vec<DVec3> = valid(instances).step_by(stride).map(|(_, b)| b.centre()).collect();
    let median = |axis: usize| {
        let mut values: Vec<f64> = centres.iter().map(|centre| centre[axis]).collect();
        *values.select_nth_unstable_by(centres.len() / 2, f64::total_cmp).1
    };
    (!centres.is_empty()).then(|| DVec3::from_array(std::array::from_fn(median)))
}
