//! Walks over naga's IR.

use naga::{Block, Function, Module, Statement};

/// Calls `visit` on every statement of a block, at any depth.
pub fn for_each_statement(block: &Block, visit: &mut impl FnMut(&Statement)) {
    for statement in block {
        visit(statement);
        let inner = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|block| for_each_statement(block, visit));
    }
}

/// The blocks directly within a statement.
pub fn inner_blocks(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        _ => Vec::new(),
    }
}

/// How many statements of `main` would match if every call were replaced by its function's body.
pub fn count_inlined(module: &Module, main: &Function, matches: fn(&Statement) -> bool) -> u32 {
    let count = |function: &Function, callees: &[u32]| {
        let mut sum = 0_u32;
        for_each_statement(&function.body, &mut |statement| {
            sum = sum.saturating_add(matches(statement).into());
            if let Statement::Call { function, .. } = statement {
                sum = sum.saturating_add(callees[function.index()]);
            }
        });
        sum
    };
    // In a valid module a function comes after those that it calls.
    let mut counts = Vec::new();
    for (_, function) in module.functions.iter() {
        counts.push(count(function, &counts));
    }
    count(main, &counts)
}
