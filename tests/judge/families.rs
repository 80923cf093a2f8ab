//! Small right trees of each family, as nodes that a test can damage.

use glam::Vec3;
use tlascope::oracle::{Finding, Findings, Kind, Severity, Strictness, Survey, explain, judge};
use tlascope::scene::InstanceSet;
use tlascope::tlas::{Aabb, BvhDraft, BytePlace, NodeContents, NodeName};

pub const FOREIGN: Strictness = Strictness::Foreign { tolerance: 0.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Binary, with one instance a leaf.
    Single,
    /// Binary, with three instances a leaf.
    Multi,
    /// Up to five children, among them an empty leaf.
    Wide,
    /// Leaves are slots of their parents, and the root has no box.
    Slots,
    /// Leaves are padded more than their parents, and so leave them.
    Conservative,
    /// Each instance is cut in two along z.
    Splits,
}

impl Family {
    pub const ALL: [Self; 6] =
        [Self::Single, Self::Multi, Self::Wide, Self::Slots, Self::Conservative, Self::Splits];

    pub fn strictness(self) -> Strictness {
        if self == Self::Splits { Strictness::Splits } else { FOREIGN }
    }
}

#[derive(Clone, Debug)]
pub struct TestNode {
    pub name: NodeName,
    pub bounds: Option<Aabb>,
    pub payloads: Vec<u32>,
    /// Places in [`TestTree::nodes`].
    pub children: Vec<usize>,
    pub problem: Option<&'static str>,
}

/// The leaves come first, then each level above them.
#[derive(Clone, Debug)]
pub struct TestTree {
    pub family: Family,
    pub nodes: Vec<TestNode>,
    pub root: usize,
    pub instances: InstanceSet,
}

pub fn grown(bounds: Aabb, by: f32) -> Aabb {
    Aabb::new(bounds.min - by, bounds.max + by)
}

impl TestTree {
    /// Over unit cubes along a line.
    pub fn of(family: Family, count: u32) -> Self {
        Self::over(family, crate::cubes((0..count).map(|i| 2.0 * i as f32)))
    }

    pub fn over(family: Family, instances: InstanceSet) -> Self {
        let (size, arity) = match family {
            Family::Single => (1, 2),
            Family::Multi | Family::Splits => (3, 2),
            Family::Wide | Family::Slots | Family::Conservative => (2, 4),
        };
        let mut tree = Self { family, nodes: Vec::new(), root: 0, instances };
        let rows = Vec::from_iter(0..tree.instances.len() as u32);
        for rows in rows.chunks(size) {
            let all = Aabb::around(rows.iter().map(|&row| &tree.instances.boxes()[row as usize]));
            let mut low = all;
            if family == Family::Splits {
                let own = rows.iter().map(|&row| tree.instances.boxes()[row as usize]);
                let top = own.clone().map(|it| it.max.z).fold(f32::MAX, f32::min);
                low.max.z = top.midpoint(own.map(|it| it.min.z).fold(f32::MIN, f32::max));
            }
            tree.add(low, rows, &[]);
            if family == Family::Splits {
                tree.add(Aabb::new(all.min.with_z(low.max.z), all.max), rows, &[]);
            }
        }
        let mut level = Vec::from_iter(0..tree.nodes.len());
        while level.len() > 1 {
            level = level.chunks(arity).map(|children| tree.add_parent(children)).collect();
        }
        tree.root = level[0];
        if family == Family::Slots && !tree.nodes[tree.root].children.is_empty() {
            tree.nodes[tree.root].bounds = None;
        }
        if family == Family::Conservative {
            for node in &mut tree.nodes {
                let padding = if node.children.is_empty() { 0.25 } else { 0.125 };
                node.bounds = node.bounds.map(|bounds| grown(bounds, padding));
            }
        }
        tree
    }

    /// Names are not indices, so that a finding which confuses them shows.
    pub fn add(&mut self, bounds: Aabb, payloads: &[u32], children: &[usize]) -> usize {
        self.nodes.push(TestNode {
            name: (100 + 3 * self.nodes.len() as u32).into(),
            bounds: Some(bounds),
            payloads: payloads.to_vec(),
            children: children.to_vec(),
            problem: None,
        });
        self.nodes.len() - 1
    }

    fn add_parent(&mut self, children: &[usize]) -> usize {
        let union = Aabb::around(children.iter().flat_map(|&child| &self.nodes[child].bounds));
        let parent = self.add(union, &[], children);
        if self.family == Family::Wide {
            let unused = self.add(Aabb::new(Vec3::NAN, Vec3::ZERO), &[], &[]);
            self.nodes[parent].children.push(unused);
        }
        let address = self.nodes[parent].name.address;
        for (slot, &child) in (0..).zip(children) {
            if self.family == Family::Slots && self.nodes[child].children.is_empty() {
                self.nodes[child].name = NodeName { address, slot: Some(slot) };
            }
        }
        parent
    }

    pub fn parent(&self, node: usize) -> usize {
        self.nodes.iter().position(|it| it.children.contains(&node)).expect("a parent")
    }

    pub fn bounds(&mut self, node: usize) -> &mut Aabb {
        self.nodes[node].bounds.as_mut().expect("a stored box")
    }

    pub fn survey(&self) -> Survey {
        let mut draft = BvhDraft::default();
        for node in &self.nodes {
            let children = Vec::from_iter(node.children.iter().map(|&it| self.nodes[it].name));
            let contents = match node.problem {
                Some(why) => NodeContents::Unreadable(why),
                None if children.is_empty() => NodeContents::Instances(&node.payloads),
                None => NodeContents::Children(&children),
            };
            let place = BytePlace { buffer: None, offset: 16 * node.name.address };
            draft.add(node.name, place, node.bounds, contents);
        }
        let root = Some(self.nodes[self.root].name);
        Survey::of(draft.finish(root, self.family == Family::Conservative))
    }

    pub fn judged(&self) -> Findings {
        self.judged_as(self.family.strictness())
    }

    pub fn judged_as(&self, strictness: Strictness) -> Findings {
        explained(&self.survey(), &self.instances, strictness, false)
    }

    /// As without `--against`.
    pub fn judged_alone(&self, strictness: Strictness) -> Findings {
        let tree = self.survey();
        explained(&tree, &tlascope::oracle::claimed_instances(&tree), strictness, true)
    }
}

pub fn explained(
    tree: &Survey,
    set: &InstanceSet,
    strictness: Strictness,
    alone: bool,
) -> Findings {
    let mut findings = judge(tree, set, strictness);
    explain(tree, set, strictness, alone, &mut findings);
    findings
}

/// The errors that do not follow from others.
pub fn causes(findings: &Findings) -> Vec<&Finding> {
    let errors = findings.listed().iter().filter(|it| it.severity == Severity::Error);
    errors.filter(|it| !it.consequence).collect()
}

pub fn kinds(findings: &Findings) -> Vec<Kind> {
    causes(findings).iter().map(|finding| finding.kind).collect()
}
