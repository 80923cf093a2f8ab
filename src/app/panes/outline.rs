//! The tree as an indented list. It opens along the path to the selection.

use std::collections::HashSet;
use std::sync::{Arc, Weak};

use egui::{Id, TextEdit, Ui};

use crate::app::command::Action;
use crate::app::model::Inspected;
use crate::app::pane::Pane;
use crate::app::side::SideNode;
use crate::app::theme::Palette;
use crate::app::widgets::{self, TableCell, TableColumn, TableView};
use crate::tlas::NodeIndex;

pub const GO_TO_FIELD: &str = "Go to node or row";

/// In a damaged tree that is deeper, the list starts this far above the selection.
const MOST_ANCESTORS: usize = 256;
/// A level of more nodes than this starts closed.
const WIDEST_OPEN_LEVEL: usize = 8;
/// What a row needs beside its indent.
const TEXT_WIDTH: f32 = 190.0;

/// Which nodes of which tree are open.
#[derive(Clone, Default)]
struct Folds {
    tree: Weak<Inspected>,
    selected: Option<NodeIndex>,
    top: Option<NodeIndex>,
    open: HashSet<NodeIndex>,
}

impl Folds {
    fn follow(&mut self, tree: &Arc<Inspected>, selected: Option<NodeIndex>) {
        let survey = &tree.survey;
        if !Weak::ptr_eq(&self.tree, &Arc::downgrade(tree)) {
            let shallow = std::iter::successors(Some(Vec::from_iter(survey.root())), |level| {
                Some(level.iter().flat_map(|&node| survey.children(node)).collect())
            });
            let open = shallow
                .take(4)
                .take_while(|level| level.len() <= WIDEST_OPEN_LEVEL)
                .flatten()
                .collect();
            *self = Self { tree: Arc::downgrade(tree), selected: None, top: survey.root(), open };
        }
        if let Some(node) = selected.filter(|_| selected != self.selected) {
            let path: Vec<NodeIndex> = survey.ancestors(node).take(MOST_ANCESTORS).collect();
            self.top = path.last().copied().or(selected);
            self.open.extend(path);
        }
        self.selected = selected;
    }

    /// Each listed node, with its depth below the first.
    fn rows(&self, tree: &Inspected) -> Vec<(NodeIndex, usize)> {
        let (mut rows, mut stack) = (Vec::new(), Vec::from_iter(self.top.map(|top| (top, 0))));
        while let Some((node, depth)) = stack.pop() {
            rows.push((node, depth));
            if self.open.contains(&node) {
                stack.extend(tree.survey.children(node).rev().map(|child| (child, depth + 1)));
            }
        }
        rows
    }
}

pub fn show(ui: &mut Ui, pane: &mut Pane<'_>) {
    let (palette, side) = (Palette::of(ui), pane.state.focus);
    let help = "The arrow keys go to the parent, the first child and the siblings.";
    widgets::heading(ui, &format!("Tree {side}"), help, |ui| go_to(ui, pane));
    let Some(tree) = pane.state.tree(side).filter(|tree| tree.survey.root().is_some()) else {
        return widgets::hint(ui, "There are no nodes to list.");
    };

    let id = ui.make_persistent_id(("folds", side));
    let mut folds: Folds = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    folds.follow(tree, pane.state.selected_on(side));
    let rows = folds.rows(tree);
    let deepest = rows.iter().map(|&(_, depth)| depth).fold(1, usize::max);
    let step = ((ui.available_width() - TEXT_WIDTH) / deepest as f32).clamp(0.0, 12.0);

    let table = TableView {
        id: "outline",
        columns: &[TableColumn::rest("")],
        rows: rows.len(),
        selected: rows.iter().position(|&(node, _)| Some(node) == folds.selected),
    };
    let active = table.show(ui, |row| {
        let (node, depth) = rows[row];
        let fold = (!tree.survey.is_leaf(node)).then(|| folds.open.contains(&node));
        let colour = if tree.is_flagged(node) { palette.error } else { palette.text };
        [TableCell::new(tree.survey.name(node))
            .coloured(colour)
            .then(tree.contents(node))
            .in_outline(depth as f32 * step, fold)]
    });
    if let Some((row, response)) = active {
        let (node, depth) = rows[row];
        let arrow_end = response.rect.left() + depth as f32 * step + TableCell::FOLD_WIDTH + 4.0;
        let on_arrow = response.interact_pointer_pos().is_some_and(|pointer| pointer.x < arrow_end);
        if !on_arrow || tree.survey.is_leaf(node) {
            pane.select_on_click(&response, side, node);
        } else if response.clicked() && !folds.open.remove(&node) {
            folds.open.insert(node);
        }
    }
    ui.data_mut(|data| data.insert_temp(id, folds));
}

fn go_to(ui: &mut Ui, pane: &mut Pane<'_>) {
    let id = Id::unique(GO_TO_FIELD);
    let mut text: String = ui.data(|data| data.get_temp(id.with("text"))).unwrap_or_default();
    let field = TextEdit::singleline(&mut text).id(id).hint_text("Go to 12 or row 7");
    let response = ui.add(field.desired_width(130.0)).accessible_name(GO_TO_FIELD);
    if widgets::is_entered(&response) {
        let side = pane.state.focus;
        pane.act(match pane.state.tree(side).map(|tree| tree.find(&std::mem::take(&mut text))) {
            Some(Ok(node)) => Action::Reveal(SideNode { side, node }),
            Some(Err(error)) => Action::Fail(error.to_string()),
            None => Action::Fail(format!("{side} has no tree")),
        });
    }
    ui.data_mut(|data| data.insert_temp(id.with("text"), text));
}
