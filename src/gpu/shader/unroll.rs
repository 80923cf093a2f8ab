//! Loop unrolling on the text of a kernel.
//!
//! WGSL has no way to ask for it, and drivers leave long loops rolled. A thread's arrays then live
//! in memory rather than registers, and each round waits for its own loads. The files stay plain
//! WGSL, and mean the same without this.

const MARK: &str = "// unrolled";
/// A loop stays rolled if writing it out would make the text longer than this.
const MAX_BYTES: usize = 1 << 20;

/// A kernel's text with its marked loops written out.
#[derive(Debug, Default)]
pub struct Unrolled {
    pub text: String,
    /// Where each piece starts, here and in the original text.
    pieces: Vec<(usize, usize)>,
}

/// Writes out each loop that opens with `for (var i = 0u; i < COUNT; i++) { // unrolled`, where
/// `COUNT` is one of the constants, unless its body jumps out or steps the counter.
pub fn unroll(text: &str, constants: &[(&str, u32)]) -> Unrolled {
    let mut unrolled = Unrolled::default();
    let mut rest = text;
    while let Some((line, after)) = rest.split_once('\n') {
        let (line_start, body_start) = (text.len() - rest.len(), text.len() - after.len());
        let found = marked_loop(line, constants)
            .and_then(|header| Some((header, split_block(after)?)))
            .filter(|((counter, _), (body, _))| runs_every_round(body, counter))
            .map(|(header, (body, after_loop))| (header, unroll(body, constants), after_loop))
            .filter(|((_, count), body, _)| {
                let round = line.len() + body.text.len();
                round.saturating_mul(*count as usize)
                    <= MAX_BYTES.saturating_sub(unrolled.text.len())
            });
        let Some(((counter, count), body, after_loop)) = found else {
            unrolled.push(&text[line_start..body_start], line_start);
            rest = after;
            continue;
        };
        for round in 0..count {
            unrolled.push(&format!("{{ let {counter} = {round}u; {{\n"), line_start);
            let start = unrolled.text.len();
            let moved = body.pieces.iter().map(|(at, origin)| (start + at, body_start + origin));
            unrolled.pieces.extend(moved);
            unrolled.text.extend([&body.text, "} }\n"]);
        }
        rest = after_loop;
    }
    unrolled.push(rest, text.len() - rest.len());
    unrolled
}

impl Unrolled {
    /// The byte of the original text that a byte of this one came from.
    pub fn origin(&self, at: usize) -> usize {
        let piece = self.pieces.iter().rfind(|(start, _)| *start <= at);
        piece.map_or(at, |(start, origin)| origin + at - start)
    }

    fn push(&mut self, piece: &str, origin: usize) {
        self.pieces.push((self.text.len(), origin));
        self.text += piece;
    }
}

fn marked_loop<'a>(line: &'a str, constants: &[(&str, u32)]) -> Option<(&'a str, u32)> {
    let header = line.trim().strip_suffix(MARK)?;
    let (counter, _) = header.strip_prefix("for (var ")?.split_once(' ')?;
    let spelled = |name| format!("for (var {counter} = 0u; {counter} < {name}; {counter}++) {{ ");
    constants.iter().find(|(name, _)| header == spelled(*name)).map(|(_, count)| (counter, *count))
}

/// The text up to the brace that closes an open block, and the text after that brace.
fn split_block(text: &str) -> Option<(&str, &str)> {
    let (mut depth, mut in_comment) = (1, false);
    let (end, _) = text.char_indices().find(|&(at, character)| {
        in_comment = (in_comment || text[at..].starts_with("//")) && character != '\n';
        depth +=
            i32::from(!in_comment) * (i32::from(character == '{') - i32::from(character == '}'));
        depth == 0
    })?;
    Some((&text[..end], &text[end + 1..]))
}

/// A body that might jump out or step the counter gets `false`, which only costs speed.
fn runs_every_round(body: &str, counter: &str) -> bool {
    let code: String = body.split_whitespace().collect();
    let is_stepped_at = |(at, _)| {
        if body[..at].ends_with(|before: char| before.is_alphanumeric() || before == '_') {
            return false;
        }
        let rest = body[at + counter.len()..]
            .trim_start_matches(|next: char| next.is_whitespace() || next == ')');
        let after_operator = rest.trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^']);
        ["++", "--", "<<=", ">>="].iter().any(|step| rest.starts_with(step))
            || (after_operator.starts_with('=') && !after_operator.starts_with("=="))
    };
    let doubts = ["break", "continue", "/*", &format!("&{counter}")];
    !doubts.iter().any(|doubt| code.contains(doubt))
        && !body.match_indices(counter).any(is_stepped_at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::shader::ShaderFile;

    fn squeezed(text: &str) -> String {
        unroll(text, &[("N", 2)]).text.split_whitespace().collect()
    }

    #[test]
    fn marked_loops_are_written_out_and_may_nest() {
        let text = "for (var i = 0u; i < N; i++) { // unrolled
            for (var j = 0u; j < N; j++) { // unrolled
                if i == j { f(); }
        } } after();";
        let inner = "{letj=0u;{ifi==j{f();}}}{letj=1u;{ifi==j{f();}}}";
        assert_eq!(
            squeezed(text),
            format!("{{leti=0u;{{{inner}}}}}{{leti=1u;{{{inner}}}}}after();")
        );
    }

    #[test]
    fn every_marked_loop_of_the_built_in_files_is_written_out() {
        let mut marked = 0;
        for file in ShaderFile::BUILT_IN {
            let headers = file.text.lines().filter(|line| line.contains(MARK));
            let counts = headers.map(|line| (line.split(['<', ';']).nth(2).unwrap().trim(), 2));
            let constants = Vec::from_iter(counts);
            marked += constants.len();
            assert!(!unroll(file.text, &constants).text.contains(MARK), "{}", file.name);
        }
        assert_eq!(marked, 16);
    }

    #[test]
    fn a_loop_of_very_many_rounds_stays_as_it_is() {
        let text = "for (var i = 0u; i < N; i++) { // unrolled\n}\n";
        assert_eq!(unroll(text, &[("N", u32::MAX)]).text, text);
    }

    #[test]
    fn a_loop_that_an_edit_made_irregular_stays_as_it_is() {
        for body in [
            "break; }",
            "if a { continue; } }",
            "i += 1u; }",
            "i++; }",
            "(i) = 2u; }",
            "f(&i); }",
            "// }",
        ] {
            let text = format!("for (var i = 0u; i < N; i++) {{ // unrolled\n{body}\n");
            assert_eq!(unroll(&text, &[("N", 2)]).text, text);
        }
        let text = "for (var i = 1u; i < N; i++) { // unrolled\n}\n";
        assert_eq!(unroll(text, &[("N", 2)]).text, text);
    }
}
