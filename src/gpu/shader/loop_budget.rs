//! Makes every loop of an edited kernel end, by inserting calls to `loop_budget.wgsl` into its IR.
//!
//! Each loop has a counter of its own for each chain of calls that leads to it, as if all calls
//! were inlined. The counter adds up over the loop's runs, so nested loops take the sum of their
//! budgets and not the product.
//!
//! One counter for a whole invocation would be simpler, but rounds in a divergent loop would then
//! stop some threads of a later uniform loop early, and leave the others at a barrier. Here a loop
//! is stopped by its own rounds alone, so uniform control flow stays uniform.

use naga::{
    Arena, BinaryOperator, Block, Expression, Function, FunctionArgument, Handle, Literal, Module,
    Scalar, Span, Statement, Type, TypeInner,
};

use super::ir::{count_inlined, inner_blocks};

/// The bind group of the budget's resources.
pub const GROUP: u32 = 2;
/// What `loop_budget.wgsl` takes of a device's workgroup memory, which is counted in such units.
pub const WORKGROUP_BYTES: u32 = 16;

const NOWHERE: Span = Span::UNDEFINED;

/// The WGSL that must come first in a module for [`instrument`], given the kernel without it.
pub fn prelude(module: &Module, main: usize) -> String {
    let is_loop = |statement: &Statement| matches!(statement, Statement::Loop { .. });
    let counters = count_inlined(module, &module.entry_points[main].function, is_loop).max(1);
    let text = include_str!("../../../shaders/tools/loop_budget.wgsl");
    format!("const TLASCOPE_GROUP = {GROUP}u;\nconst TLASCOPE_COUNTERS = {counters}u;\n{text}")
}

/// Budgets the loops of the entry point `main`, and drops the others. Returns the span of each
/// loop, by the index that an overrun reports.
pub fn instrument(module: &mut Module, main: usize) -> Vec<Span> {
    let [begin, enter_loop, next_round, end] =
        ["begin", "enter_loop", "next_round", "end"].map(|name| {
            let name = Some(format!("tlascope_{name}"));
            module.functions.fetch_if(|function| function.name == name).expect("the prelude has it")
        });
    let mut entry = module.entry_points.swap_remove(main);
    let mut old_main = std::mem::take(&mut entry.function);
    let arguments = old_main.arguments.clone();
    old_main.name = Some("tlascope_main".into());
    old_main.arguments.iter_mut().for_each(|argument| argument.binding = None);
    let old_main = module.functions.append(old_main, NOWHERE);

    let word = Type { name: None, inner: TypeInner::Scalar(Scalar::U32) };
    let word = module.types.insert(word, NOWHERE);
    let (mut loops, mut counters) = (Vec::new(), Vec::new());
    for (handle, function) in module.functions.iter_mut() {
        if [begin, enter_loop, next_round, end].contains(&handle) {
            counters.push(0);
            continue;
        }
        let first_counter = Expression::FunctionArgument(function.arguments.len() as u32);
        function.arguments.push(FunctionArgument { name: None, ty: word, binding: None });
        let mut rewriter = Rewriter {
            first_counter: function.expressions.append(first_counter, NOWHERE),
            expressions: &mut function.expressions,
            counters: 0,
            callee_counters: &counters,
            loops: &mut loops,
            enter_loop,
            next_round,
        };
        rewriter.rewrite(&mut function.body);
        counters.push(rewriter.counters);
    }

    entry.function = new_main(&entry.name, arguments, [begin, old_main, end]);
    module.entry_points = vec![entry];
    loops
}

/// `if begin() { old_main(arguments, 0); end(); }`
fn new_main(
    name: &str,
    arguments: Vec<FunctionArgument>,
    [begin, old_main, end]: [Handle<Function>; 3],
) -> Function {
    let mut main = Function { name: Some(name.into()), arguments, ..Function::default() };
    let passed = (0..main.arguments.len() as u32).map(Expression::FunctionArgument);
    let passed = passed.chain([literal(0)]).map(|value| main.expressions.append(value, NOWHERE));
    let accept = Block::from_vec(vec![call(old_main, passed.collect()), call(end, Vec::new())]);
    main.body = branch_on(begin, Vec::new(), &mut main.expressions, [accept, Block::new()]);
    main
}

/// Rewrites one function.
struct Rewriter<'a> {
    expressions: &'a mut Arena<Expression>,
    /// The function's new last argument: where its counters start.
    first_counter: Handle<Expression>,
    /// How many its loops and calls have taken so far.
    counters: u32,
    /// How many each earlier function takes.
    callee_counters: &'a [u32],
    loops: &'a mut Vec<Span>,
    enter_loop: Handle<Function>,
    next_round: Handle<Function>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, block: &mut Block) {
        for (mut statement, span) in std::mem::take(block).span_into_iter() {
            inner_blocks(&mut statement).into_iter().for_each(|inner| self.rewrite(inner));
            match &mut statement {
                Statement::Call { function, arguments, .. } => {
                    let counters = self.callee_counters[function.index()];
                    arguments.push(self.take_counters(counters, block));
                }
                Statement::Loop { body, .. } => {
                    let counter = self.take_counters(1, block);
                    block.push(call(self.enter_loop, vec![counter]), span);
                    let index = self.expressions.append(literal(self.loops.len() as u32), span);
                    self.loops.push(span);
                    let arms = [Block::new(), Block::from_vec(vec![Statement::Break])];
                    let check =
                        branch_on(self.next_round, vec![counter, index], self.expressions, arms);
                    body.splice(0..0, check);
                }
                _ => {}
            }
            block.push(statement, span);
        }
    }

    /// Sets `count` counters aside, and computes the index of the first at the end of the block.
    fn take_counters(&mut self, count: u32, block: &mut Block) -> Handle<Expression> {
        let right = self.expressions.append(literal(self.counters), NOWHERE);
        self.counters = self.counters.saturating_add(count);
        let sum = Expression::Binary { op: BinaryOperator::Add, left: self.first_counter, right };
        let sum = self.expressions.append(sum, NOWHERE);
        block.push(Statement::Emit(self.expressions.range_from(sum.index())), NOWHERE);
        sum
    }
}

/// `if function(arguments) { accept } else { reject }`
fn branch_on(
    function: Handle<Function>,
    arguments: Vec<Handle<Expression>>,
    expressions: &mut Arena<Expression>,
    [accept, reject]: [Block; 2],
) -> Block {
    let condition = expressions.append(Expression::CallResult(function), NOWHERE);
    Block::from_vec(vec![
        Statement::Call { function, arguments, result: Some(condition) },
        Statement::If { condition, accept, reject },
    ])
}

fn call(function: Handle<Function>, arguments: Vec<Handle<Expression>>) -> Statement {
    Statement::Call { function, arguments, result: None }
}

fn literal(value: u32) -> Expression {
    Expression::Literal(Literal::U32(value))
}
