//! What a layout states without seeing any data: its constants, and which functions it has.

use anyhow::{Context, Result, anyhow, bail, ensure};
use rhai::{Dynamic, Scope};

use super::bytes::NODES;
use super::fault::Fault;
use super::limits::{MAX_BUFFERS, MAX_STRIDE, MAX_TEXT_BYTES};
use super::sandbox;

/// A function that the decoder calls.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: &'static str,
    pub line: usize,
}

#[derive(Debug)]
pub struct Declarations {
    pub header: u32,
    pub stride: Option<u32>,
    /// The bytes from one address to the next.
    pub unit: u32,
    pub is_conservative: bool,
    pub buffers: Vec<String>,
    pub optional_buffers: Vec<String>,
    pub node: Entry,
    pub root: Option<Entry>,
    pub locate: Option<Entry>,
    /// Everything that the top level defines.
    pub constants: Scope<'static>,
}

impl Declarations {
    /// Runs the top level of a layout. Errors start with their line.
    pub fn of(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= MAX_TEXT_BYTES,
            "line 1: {} bytes are past a layout's limit of {MAX_TEXT_BYTES}",
            text.len()
        );
        let (engine, ast) = sandbox::compile(text)?;
        let mut constants = Scope::new();
        engine.run_ast_with_scope(&mut constants, &ast).map_err(|error| {
            let line = error.position().line().unwrap_or(1);
            match Fault::of(*error, line) {
                Fault::Mistake(message) => anyhow!(message),
                Fault::Damage(clause) => anyhow!("line {line}: {clause}"),
            }
        })?;

        let entry = |name: &'static str, parameters: &[&str]| {
            let line = line_of(text, name);
            let mut named = ast.iter_functions().filter(|it| it.name == name).peekable();
            let exists = named.peek().is_some();
            ensure!(
                !exists || named.any(|function| function.params.len() == parameters.len()),
                "line {line}: write fn {name}({})",
                parameters.join(", ")
            );
            Ok(exists.then_some(Entry { name, line }))
        };
        let node = entry("node", &["n"])?.context("line 1: a layout needs fn node(n)")?;
        let (root, locate) = (entry("root", &[])?, entry("locate", &["address"])?);

        let top = TopLevel { text, constants: &constants };
        let (stride, unit) =
            (top.bytes("STRIDE", 1, MAX_STRIDE)?, top.bytes("UNIT", 1, MAX_STRIDE)?);
        match (stride, unit, locate) {
            (None, None, None) => bail!(
                "line 1: say where a node is, by const STRIDE, const UNIT or fn locate(address)"
            ),
            (Some(_), Some(_), _) => bail!(
                "line {}: links are indices, with STRIDE, or offsets, with UNIT, but not both",
                line_of(text, "UNIT")
            ),
            _ => {}
        }
        Ok(Self {
            header: top.bytes("HEADER", 0, u32::MAX)?.unwrap_or(0),
            stride,
            unit: stride.or(unit).unwrap_or(1),
            is_conservative: top
                .get("CONSERVATIVE", "true or false", |value| value.as_bool().ok())?
                .unwrap_or(false),
            buffers: top.names("BUFFERS")?,
            optional_buffers: top.names("OPTIONAL_BUFFERS")?,
            node,
            root,
            locate,
            constants,
        })
    }
}

struct TopLevel<'a> {
    text: &'a str,
    constants: &'a Scope<'static>,
}

impl TopLevel<'_> {
    fn get<T>(
        &self,
        name: &str,
        expected: &str,
        convert: impl Fn(&Dynamic) -> Option<T>,
    ) -> Result<Option<T>> {
        let refusal = || format!("line {}: {name} must be {expected}", line_of(self.text, name));
        self.constants.get(name).map(|value| convert(value).with_context(refusal)).transpose()
    }

    fn bytes(&self, name: &str, least: u32, most: u32) -> Result<Option<u32>> {
        self.get(name, &format!("a number of bytes from {least} to {most}"), |value| {
            u32::try_from(value.as_int().ok()?).ok().filter(|bytes| (least..=most).contains(bytes))
        })
    }

    /// A name becomes a variable and a file's name, so it can hold no path.
    fn names(&self, name: &str) -> Result<Vec<String>> {
        let is_plain = |name: &String| {
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
                && name != NODES
        };
        let expected = format!(
            "a list of up to {MAX_BUFFERS} names such as [\"indices\"], of letters, digits and _, \
             and without \"{NODES}\""
        );
        let names = self.get(name, &expected, |value| {
            let array = value.as_array_ref().ok().filter(|array| array.len() <= MAX_BUFFERS)?;
            array.iter().map(|item| item.clone().into_string().ok().filter(is_plain)).collect()
        })?;
        Ok(names.unwrap_or_default())
    }
}

/// The line that defines a name, which Rhai's public syntax tree does not tell.
fn line_of(text: &str, name: &str) -> usize {
    let defines = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        let words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let keywords: &[_] =
            if name.starts_with(char::is_uppercase) { &["const", "let"] } else { &["fn"] };
        words.windows(2).any(|pair| keywords.contains(&pair[0]) && pair[1] == name)
    };
    1 + text.lines().position(defines).unwrap_or(0)
}
