//! A file of an existing stack, parsed as far as it can be. The engine accepts HCL that our parser does not.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use hcl_edit::structure::{Block, Body};
use yiac_config::{Diagnostic, Heredocs, Source, Span, Tree, hcl_items, without_comments};

use crate::{is_word_char, json, repeated_keys};

/// How many blocks deep a fault is looked for.
const MAX_DEPTH: usize = 8;

pub struct Parsed {
    pub(crate) body: Body,
    pub(crate) source: Arc<Source>,
    /// The first place that did not parse. An attribute that did not parse has an unknown value in `body`.
    pub(crate) unparsed: Option<Span>,
    pub(crate) loss: Loss,
    /// Where the blocks lie in `body`, by the name that expressions give them.
    names: OnceLock<HashMap<String, Vec<usize>>>,
}

/// What kept a file from parsing.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
    pub at: usize,
    pub loss: Loss,
}

/// The most that is missing from a body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Loss {
    Nothing,
    Values,
    Blocks,
}

impl Parsed {
    pub(crate) fn read(tree: &dyn Tree, path: &str) -> Result<Self, Diagnostic> {
        let bytes = tree
            .read(path)
            .map_err(|error| Diagnostic::unreadable(path, &error))?;
        // The engine allows any bytes in a comment.
        let text = String::from_utf8_lossy(&bytes);
        let source = Source::new(path, text.trim_start_matches('\u{feff}').to_owned());
        let (body, fault) = match path.ends_with(".json") {
            true => json::body(&source.text),
            false => native_body(&source.text),
        };
        Ok(Self {
            body,
            unparsed: fault.map(|it| source.span(it.at..it.at)),
            loss: fault.map_or(Loss::Nothing, |it| it.loss),
            source,
            names: OnceLock::new(),
        })
    }

    /// Where a part of `body` is written. Parts of a JSON file have no place of their own.
    pub(crate) fn span(&self, part: &impl hcl_edit::Span) -> Span {
        let bytes = part.span().filter(|_| !self.source.path.ends_with(".json"));
        self.source.span(bytes.unwrap_or_default())
    }

    /// The blocks called `name`, such as `variable.a` or `data.a.b`. For `local.a`, the `locals` blocks that set it.
    pub(crate) fn blocks(&self, name: &str) -> impl Iterator<Item = &Block> + use<'_> {
        let names = self.names.get_or_init(|| {
            let mut names = HashMap::<_, Vec<_>>::new();
            let blocks = self.body.iter().enumerate();
            for (at, block) in blocks.filter_map(|(at, it)| Some((at, it.as_block()?))) {
                let labels = block.labels.iter().map(|label| label.as_str());
                let own = labels.fold(block.ident.as_str().to_owned(), |name, it| name + "." + it);
                let locals = (block.body.attributes())
                    .filter(|_| block.has_ident("locals"))
                    .map(|it| format!("local.{}", it.key.as_str()));
                for name in locals.chain([own]) {
                    names.entry(name).or_default().push(at);
                }
            }
            names
        });
        let places = names.get(name).into_iter().flatten();
        places.filter_map(|&at| self.body.get(at)?.as_block())
    }
}

fn native_body(text: &str) -> (Body, Option<Fault>) {
    let at = match repeated_keys::parse(text) {
        Ok(body) => return (body, None),
        Err(at) => at,
    };
    let code = without_comments(text, Heredocs::Text);
    let mut mended = code.clone().into_bytes();
    let loss = blank_faults(&code, 0..code.len(), MAX_DEPTH, &mut mended);
    let body = String::from_utf8_lossy(&mended).parse();
    let loss = if body.is_ok() { loss } else { Loss::Blocks };
    (body.unwrap_or_default(), Some(Fault { at, loss }))
}

/// Blanks the smallest items in `range` that do not parse, so that all else keeps its offset.
fn blank_faults(code: &str, range: Range<usize>, depth: usize, mended: &mut [u8]) -> Loss {
    let mut loss = Loss::Nothing;
    for item in hcl_items(&code[range.clone()]) {
        let (item, is_closed) = (item.bytes, item.is_closed);
        let item = range.start + item.start..range.start + item.end;
        let text = code[item.clone()].trim_end();
        if format!("{text}\n").parse::<Body>().is_ok() {
            continue;
        }
        let first_mark = text.find(['=', '{']).filter(|_| is_closed);
        match first_mark.map(|at| text.split_at(at)) {
            Some((header, rest)) if rest.starts_with('{') && rest.ends_with('}') && depth > 0 => {
                let inside = item.start + header.len() + 1..item.start + text.len() - 1;
                loss = loss.max(blank_faults(code, inside, depth - 1, mended));
            }
            Some((key, rest)) if rest.len() > 1 && key.trim().chars().all(is_word_char) => {
                loss = loss.max(Loss::Values);
                mended[item.start + key.len()..item.end].fill(b' ');
                mended[item.start + key.len()..][..2].copy_from_slice(b"=_");
            }
            _ => {
                mended[item].fill(b' ');
                loss = Loss::Blocks;
            }
        }
    }
    loss
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_attribute_that_does_not_parse_is_lost() {
        let code = "a \"é\" {\r\n  tags = merge({\r\n k = 1 # }\r\n k=2\r\n})\r\n  b {\r\n c = <<E\r\n}\r\nE\r\n }\r\n}\r\nd = 1\r\n";
        let (body, fault) = native_body(code);
        assert_eq!(fault.map(|it| it.at), code.find("k=2"));
        let block = &body.blocks().next().unwrap().body;
        assert!(block.get_attribute("tags").unwrap().value.is_variable());
        assert!(block.has_blocks("b") && body.has_attribute("d"));
    }
}
