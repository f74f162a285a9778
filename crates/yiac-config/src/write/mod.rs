//! Writes nodes as YAML that reads back as the same nodes.

mod comments;
mod patch;
mod scalar;

pub use comments::{Comments, Origins, Remarks};
pub use patch::Slot;

use crate::{Kind, Node};

/// A list or a map stays on one line if that line is no longer than this.
const WIDTH: usize = 120;

/// The text of a document that is a map.
pub fn write_yaml(document: &Node, remarks: &mut dyn Remarks) -> String {
    let mut writer = Writer {
        text: String::new(),
        remarks,
    };
    for (key, value) in document.pairs() {
        if !writer.text.is_empty() {
            writer.text.push('\n');
        }
        writer.item(Some(key), value, 0, "");
    }
    writer.text
}

struct Writer<'a> {
    text: String,
    remarks: &'a mut dyn Remarks,
}

impl Writer<'_> {
    /// Writes a map's pair, or without `key` a list's item. `lead` replaces the end of the first line's indentation.
    fn item(&mut self, key: Option<&Node>, value: &Node, indent: usize, lead: &str) {
        let place = &key.unwrap_or(value).span;
        let margin = " ".repeat(indent - lead.len());
        for comment in self.remarks.above(place) {
            self.text += &format!("{margin}{comment}\n");
        }
        let head = key.map_or("-".to_owned(), |key| format!("{}:", one_line(key)));
        let mut line = format!("{margin}{lead}{head}");
        let is_section = indent == 0 && value.items().iter().any(|it| !it.pairs().is_empty());
        let whole = self.on_one_line(value, line.len()).filter(|_| !is_section);
        if let Some(whole) = whole {
            let comment = self.remarks.beside(place, value);
            return self.end(format!("{line} {whole}"), comment);
        }
        let inner = match &value.kind {
            Kind::Tagged(tag, inner) => {
                line = format!("{line} {}", tag.name());
                inner
            }
            _ => value,
        };
        let starts_on_dash = key.is_none() && lead.is_empty() && matches!(value.kind, Kind::Map(_));
        if let Some((header, lines)) = inner.text().and_then(scalar::block) {
            let comment = self.remarks.beside(place, value);
            self.end(format!("{line} {header}"), comment);
            for text in lines {
                self.end(format!("{}{text}", " ".repeat(indent + 2)), None);
            }
            return;
        }
        if !starts_on_dash {
            let comment = self.remarks.beside_heading(place);
            self.end(line, comment);
        }
        if let Kind::List(items) = &inner.kind {
            items
                .iter()
                .for_each(|item| self.item(None, item, indent + 2, ""));
        }
        for (at, (key, value)) in inner.pairs().iter().enumerate() {
            let lead = if starts_on_dash && at == 0 { "- " } else { "" };
            self.item(Some(key), value, indent + 2, lead);
        }
    }

    /// `None` if the value is better written over several lines.
    fn on_one_line(&self, value: &Node, taken: usize) -> Option<String> {
        let inner = match &value.kind {
            Kind::Tagged(_, inner) => inner,
            _ => value,
        };
        let is_single = match &inner.kind {
            Kind::Null => true,
            Kind::Scalar { text, .. } if scalar::block(text).is_some() => return None,
            Kind::Scalar { .. } => true,
            _ => {
                inner.items().is_empty()
                    || matches!(&inner.kind, Kind::Map(pairs) if pairs.is_empty())
            }
        };
        let text = one_line(value);
        (is_single || (taken + text.len() < WIDTH && !self.remarks.are_inside(value)))
            .then_some(text)
    }

    fn end(&mut self, line: String, comment: Option<String>) {
        self.text += line.trim_end_matches(' ');
        self.text
            .extend(comment.map(|comment| format!(" {comment}")));
        self.text.push('\n');
    }
}

/// A value in YAML's flow style.
pub fn one_line(node: &Node) -> String {
    match &node.kind {
        Kind::Null => "null".to_owned(),
        Kind::Scalar { text, plain } if scalar::needs_no_quotes(text, *plain) => text.clone(),
        Kind::Scalar { text, .. } => scalar::quoted(text),
        Kind::List(items) => format!(
            "[{}]",
            Vec::from_iter(items.iter().map(one_line)).join(", ")
        ),
        Kind::Map(pairs) => {
            let pairs = pairs
                .iter()
                .map(|(key, value)| format!("{}: {}", one_line(key), one_line(value)));
            format!("{{{}}}", Vec::from_iter(pairs).join(", "))
        }
        Kind::Tagged(tag, inner) => format!("{} {}", tag.name(), one_line(inner)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MemoryTree, NoTags, Shape, Span, conform, load_yaml};

    #[test]
    fn any_text_reads_back_as_that_text() {
        let texts = [
            "",
            " ",
            "a b",
            "null",
            "TRUE",
            "no",
            "012",
            "1.10",
            "1e3",
            "-1",
            "0x1f",
            "<<",
            "a: b",
            "a:",
            "a #b",
            "[*]",
            "${x}",
            "a,b",
            "\"it's\" \\",
            "- a",
            "!ref",
            "*a",
            "é\u{2028}\u{85}\u{7f}",
            "a\nb",
            "a\nb\n",
            "a\n\n",
            " a\nb",
            "a \nb\n",
            "a\r\nb",
            "\n",
            "#a\n#b\n",
            "a\n\nb",
            "---\na\n",
            "a\n\tb",
        ];
        let span = Span::file("");
        let node = |kind| Node {
            kind,
            span: span.clone(),
        };
        for text in texts {
            let value = Node::quoted(text, &span);
            let filler = (
                Node::quoted("filler", &span),
                Node::quoted("x".repeat(WIDTH), &span),
            );
            let long = node(Kind::Map(vec![(value.clone(), value.clone()), filler]));
            let short = node(Kind::List(vec![value.clone()]));
            let list = node(Kind::List(vec![long, short, value]));
            let document = node(Kind::Map(vec![(Node::quoted("key", &span), list)]));
            let written = write_yaml(&document, &mut Origins);
            let mut errors = Vec::new();
            let read = load_yaml(
                &MemoryTree([(String::new(), &written)].into()),
                "",
                &mut errors,
            );
            let mut data = |node| {
                conform(
                    node,
                    &Shape::Document,
                    "",
                    &mut NoTags {
                        errors: &mut errors,
                        whole: true,
                    },
                )
            };
            assert_eq!(
                data(&read.expect(&written)[0]),
                data(&document),
                "{written}"
            );
        }
    }
}
