//! An edit past a limit is a compile error at its line, and one within the limits compiles.

use tlascope::gpu::{GpuError, LbvhBuilder, Pipeline, ShaderError, Shaders};
use tlascope::scene::Generator;

use crate::support::{SMALLEST, edit};

/// Compiles Morton's kernel with declarations on line 1 and statements on [`IN_MAIN`], from a thread
/// with the default stack.
fn compile(declarations: &str, statements: &str) -> Result<(), ShaderError> {
    let (file, text) = edit("morton.wgsl", "values[i] = i;", statements);
    let shaders = Shaders::edited([(file, format!("{declarations} {text}"))].into());
    let compile = move || {
        let mut builder = LbvhBuilder::with_shaders(&SMALLEST, Pipeline::Staged, shaders)?;
        let instances = Generator::Uniform.generate(2, 1);
        let job = builder.prepare_from_host(&instances.table(), &instances.live_rows())?;
        job.submit();
        job.wait()
    };
    std::thread::spawn(compile).join().expect("no panic").map_err(|error| match error {
        GpuError::Shader(error) => error,
        other => panic!("{other}"),
    })
}

const IN_MAIN: u32 = 17;

#[track_caller]
fn assert_refused(outcome: Result<(), ShaderError>, line: u32, reason: &str) {
    let error = outcome.expect_err("a refusal");
    assert_eq!((error.file.as_str(), error.line), ("morton.wgsl", line), "{error}");
    assert!(error.message.contains(reason), "{error}");
}

#[test]
fn a_statement_may_have_1024_operators() {
    // The index is one of them.
    let sum = |operators: usize| format!("values[i] = i{};", " + i".repeat(operators - 1));
    assert_eq!(compile("", &sum(1024)), Ok(()));
    for operators in [1025, 20_000] {
        assert_refused(compile("", &sum(operators)), IN_MAIN, "at most 1024 operators");
    }
    assert_eq!(compile(&format!("/* /* */ {} */", "+(".repeat(2000)), ""), Ok(()));
}

#[test]
fn brackets_blocks_and_else_if_may_nest_48_deep() {
    let shapes: [fn(usize) -> String; 4] = [
        |depth| format!("values[i] = {}i{};", "(".repeat(depth), ")".repeat(depth)),
        |depth| format!("values[i] = {}i{};", "min(i, ".repeat(depth), ")".repeat(depth)),
        |depth| format!("{}{}", "if i < 9u { ".repeat(depth), "}".repeat(depth)),
        |depth| format!("if i == 9u {{ }}{}", " else if i == 8u { }".repeat(depth - 1)),
    ];
    for shape in shapes {
        // The body of `main` is one level.
        assert_eq!(compile("", &shape(47)), Ok(()));
        for depth in [48, 5000] {
            assert_refused(compile("", &shape(depth)), IN_MAIN, "at most 48 deep");
        }
    }
}

#[test]
fn the_longest_chain_of_declarations_that_fits_a_file_compiles() {
    let chain = |length: u32| {
        let links = (0..length).map(|link| format!("const c{link}=c{};", link + 1));
        format!("{}const c{length}=0u;", String::from_iter(links))
    };
    assert_eq!(compile(&chain(7000), "values[i] = c0;"), Ok(()));
    assert_refused(compile(&chain(20_000), "values[i] = c0;"), 1, "at most 131072 bytes");
}

#[test]
fn calls_that_multiply_are_refused() {
    let levels = (0..40).map(|level| format!("fn f{level}() {{ f{0}(); f{0}(); }}", level + 1));
    let functions = String::from_iter(levels) + "fn f40() { }";
    assert_refused(compile(&functions, "f0();"), 1, "with its calls inlined");
}

#[test]
fn workgroup_memory_must_fit_the_device_beside_the_loop_budget() {
    let with = |words: &str| {
        let array = format!("override n = 9; var<workgroup> big: array<u32, {words}>;");
        compile(&array, "big[i] = i;")
    };
    assert_eq!(with("4092"), Ok(()));
    assert_refused(with("4093"), 1, "take 16384 bytes, and the limit is 16368");
    assert_refused(with("10000000"), 1, "workgroup variables take 40000000 bytes");
    assert_refused(with("n"), 1, "not an `override`");
}

#[test]
fn huge_arrays_of_one_thread_are_refused() {
    let array = "array<u32, 10000000>";
    let private = compile(&format!("var<private> big: {array};"), "big[i] = i;");
    assert_refused(private, 1, "private variables take 40000000 bytes");
    let local = compile("", &format!("var big: {array}; big[i] = i;"));
    assert_refused(local, IN_MAIN, "function's variables take 40000000 bytes");
    let value = compile("", &format!("let big = {array}(); values[i] = big[i];"));
    assert_refused(value, IN_MAIN, "value takes 40000000 bytes");
    assert_eq!(
        compile("", "var fits: array<u32, 8192>; fits[1] = i; values[i] = fits[1];"),
        Ok(())
    );
}
