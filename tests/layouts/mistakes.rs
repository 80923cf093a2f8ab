//! A wrong layout is refused with its name and line, and one that never ends is stopped.

use crate::support::{buffers, decode, preset};

fn assert_refused(text: &str, line: usize, cause: &str) {
    let message = decode(text, &buffers(&[("nodes", &[0; 4096])])).expect_err(text).to_string();
    assert!(message.starts_with(&format!("layout mine.rhai, line {line}: ")), "{text}: {message}");
    assert!(message.contains(cause), "{text}: {message}");
}

fn assert_body_refused(body: &str, cause: &str) {
    assert_refused(
        &format!("const UNIT = 1; const LIST = [];\nfn node(n) {{\n{body}\n}}"),
        3,
        cause,
    );
}

#[test]
fn a_mistake_gives_its_line() {
    for (body, cause) in [
        ("let = 3;", "variable"),
        ("leaf(n.u33(0))", "u33 (Bytes, i64)"),
        ("leaf(indices.u32(0))", "indices"),
        ("leaf(n.u32(0.5))", "u32 (Bytes, f64)"),
        ("leaf(\"a\")", "expecting a payload"),
        ("inner([n.f32x3(0)])", "Vector (expecting an address"),
        ("if n.u32(0) { leaf(0) }", "bool"),
        ("LIST.push(1); leaf(0)", "constant"),
    ] {
        assert_body_refused(body, cause);
    }
}

#[test]
fn a_wrong_declaration_or_result_gives_its_line() {
    let node = "fn node(n) { leaf(0) }";
    for (text, line, cause) in [
        ("const STRIDE = 4;".into(), 1, "needs fn node(n)"),
        ("const STRIDE = 4;\nfn node() { 0 }".into(), 2, "write fn node(n)"),
        ("const STRIDE = 4;\nfn node(n) {\nleaf(0);\n7 }".into(), 2, "leaf(...) or inner(...)"),
        (node.into(), 1, "const STRIDE"),
        (format!("{node}\nconst STRIDE = 0;"), 2, "from 1 to 4096"),
        (format!("{node} const STRIDE = 4;\nconst UNIT = 4;"), 2, "not both"),
        (format!("{node} const UNIT = 4;\nconst BUFFERS = [\"../a\"];"), 2, "a list of"),
        (format!("{node} const UNIT = 4;\nfn root() {{ true }}"), 2, "an address"),
        (format!("{node}\nfn locate(address) {{ 4 }}"), 2, "BUFFER.at(offset)"),
        (format!("{node}\nthrow \"unfinished\";"), 2, "unfinished"),
    ] {
        assert_refused(&text, line, cause);
    }
}

#[test]
fn a_missing_buffer_is_named() {
    let refusal = preset("warp").decode(&buffers(&[("nodes", &[]), ("indices", &[])]));
    assert_eq!(refusal.unwrap_err().to_string(), "layout warp needs the buffer uppers");
}

#[test]
fn a_layout_can_only_read_its_buffers() {
    for (body, cause) in [
        ("eval(\"1\")", "eval"),
        ("print(1)", "print"),
        ("debug(1)", "debug"),
        ("sleep(9)", "sleep"),
        ("import \"other\" as other;", "import"),
        ("let f = Fn(\"node\");", "Fn"),
        ("let f = node; f = f.curry(f);", "property"),
        ("let f = || 1;", "||"),
    ] {
        assert_body_refused(body, cause);
    }
}

#[test]
fn a_layout_that_never_ends_is_stopped() {
    for (body, cause) in [
        ("loop {}", "100000 operations"),
        ("loop { try { loop {} } catch {} }", "100000 operations"),
        ("node(n)", "nested calls"),
        ("let a = []; loop { a.push(1); }", "too large"),
        ("let a = [1]; loop { a = [a, a]; }", "too large"),
        ("let a = [1, 2]; loop { a[0] = a; a[1] = a; }", "too large"),
        ("let m = #{}; loop { m = #{ a: m, b: m }; }", "too large"),
        ("let s = \"a\"; loop { s += s; }", "too large"),
        // Each call is within its limit, and the whole is not.
        ("let k = 0; while k < 5000 { k += 1; } inner([n.address + 1])", "a dump of this size"),
    ] {
        assert_refused(&format!("const UNIT = 1;\nfn node(n) {{ {body} }}"), 2, cause);
    }
    assert_refused("\nlet k = 0; loop { k += 1; }", 2, "100000 operations");
}
