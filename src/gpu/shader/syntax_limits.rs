//! Limits on an edited file's text, checked before it is parsed.
//!
//! naga and the drivers recurse over expressions, blocks and chains of declarations, and a stack
//! overflow cannot be caught. Within these limits, a stack of [`COMPILER_STACK_BYTES`] is enough.

/// Only the part that is used takes memory.
pub const COMPILER_STACK_BYTES: usize = 256 << 20;

const MAX_OPERATORS: usize = 1024;
const MAX_NESTING: usize = 48;
const MAX_FILE_BYTES: usize = 128 << 10;

/// Fails with the byte at which a limit is passed, and a message.
pub fn check(text: &str) -> Result<(), (usize, String)> {
    let mut operators = 0;
    // For the file and each open bracket, the length of its current chain of `else if`.
    let mut levels = vec![0];
    let mut previous = "";
    for (at, token) in tokens(text) {
        match (token, &mut levels[..]) {
            ("(" | "[" | "{", _) => levels.push(0),
            (")" | "]" | "}", [_, _, ..]) => drop(levels.pop()),
            ("if", [.., chain]) if previous == "else" => *chain += 1,
            ("if" | ";", [.., chain]) => *chain = 0,
            _ => {}
        }
        previous = token;
        operators = match token {
            ";" | "{" | "}" => 0,
            _ => operators + usize::from("+-*/%&|^<>!~.[".contains(token)),
        };
        let excess = if operators > MAX_OPERATORS {
            format!("a statement may have at most {MAX_OPERATORS} operators")
        } else if levels.len() - 1 + levels.iter().sum::<usize>() > MAX_NESTING {
            format!("brackets, blocks and `else if` may nest at most {MAX_NESTING} deep")
        } else if at >= MAX_FILE_BYTES {
            format!("a shader file may have at most {MAX_FILE_BYTES} bytes")
        } else {
            continue;
        };
        return Err((at, excess));
    }
    Ok(())
}

/// The words and single characters outside comments, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // WGSL ends a line at any of these.
    let line_ends = ['\n', '\x0B', '\x0C', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut rest, mut open_comments) = (text, 0);
    std::iter::from_fn(move || {
        loop {
            let (at, first) = (text.len() - rest.len(), rest.chars().next()?);
            let mut is_token = false;
            let length = if rest.starts_with("/*") {
                open_comments += 1;
                2
            } else if open_comments > 0 && rest.starts_with("*/") {
                open_comments -= 1;
                2
            } else if open_comments == 0 && rest.starts_with("//") {
                rest.find(line_ends).unwrap_or(rest.len())
            } else {
                is_token = open_comments == 0 && !first.is_whitespace();
                rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()).max(first.len_utf8())
            };
            let token;
            (token, rest) = rest.split_at(length);
            if is_token {
                return Some((at, token));
            }
        }
    })
}
