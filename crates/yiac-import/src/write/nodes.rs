//! Turns values into YAML that reads back as the same values.

use serde_json::Value;
use yiac_config::{Kind, Node, Origins, Span, Tag, write_yaml};

use crate::values::{document, is_zero};

/// The keys that people write first, in this order, and those that they write last.
const FIRST: [&str; 7] = [
    "name",
    "Version",
    "Sid",
    "Effect",
    "Principal",
    "Action",
    "Resource",
];
const LAST: [&str; 3] = ["tags", "labels", "lifecycle"];

/// How a text that is a JSON document is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Json {
    /// As a structure under `!json`, which gives the same document with other spacing.
    Opened,
    Verbatim,
}

/// Is given each text with the keys that lead to it, and may give a tag to write in its place.
pub type Replace<'a> = &'a mut dyn FnMut(&[&str], &str) -> Option<Node>;

fn node(kind: Kind) -> Node {
    Node {
        kind,
        span: Span::file(""),
    }
}

pub fn plain(text: &str) -> Node {
    node(Kind::Scalar {
        text: text.to_owned(),
        plain: true,
    })
}

pub fn tagged(tag: Tag, inner: Node) -> Node {
    node(Kind::Tagged(tag, inner.into()))
}

pub fn list(items: impl IntoIterator<Item = Node>) -> Node {
    node(Kind::List(items.into_iter().collect()))
}

pub fn map(pairs: impl IntoIterator<Item = (String, Node)>) -> Node {
    let pairs = pairs.into_iter().map(|(key, value)| (quoted(&key), value));
    node(Kind::Map(pairs.collect()))
}

pub fn quoted(text: &str) -> Node {
    Node::quoted(text, &Span::file(""))
}

/// `validate` refuses `${TYPE.NAME.ATTRIBUTE}` in plain text as a likely mistake, and takes it from a `!sub`.
pub fn text(text: &str) -> Node {
    let mut insides = text.split("${").skip(1).filter_map(|it| it.split_once('}'));
    match insides.any(|(inside, _)| inside.contains('.')) {
        true => tagged(Tag::Sub, quoted(&text.replace("${", "$${"))),
        false => quoted(text),
    }
}

pub fn yaml(sections: impl IntoIterator<Item = (String, Node)>) -> String {
    write_yaml(&map(sections), &mut Origins)
}

/// An entry's fields, in the order in which people write them.
pub fn fields(value: &Value, json: Json, replace: Replace) -> Vec<(String, Node)> {
    Writer { json, replace }.fields(value, &[])
}

struct Writer<'a> {
    json: Json,
    replace: Replace<'a>,
}

impl Writer<'_> {
    fn fields(&mut self, value: &Value, keys: &[&str]) -> Vec<(String, Node)> {
        let mut all = Vec::from_iter(crate::values::fields(value));
        all.sort_by_cached_key(|(key, value)| {
            let among = |known: &[&str]| known.iter().position(|it| it == key);
            let is_large =
                value.is_object() || value.is_array() || crate::values::is_document(value);
            (among(&FIRST).unwrap_or(FIRST.len()), among(&LAST), is_large)
        });
        let field = |(key, value): (&String, &Value)| {
            (key.clone(), self.value(value, &[keys, &[key]].concat()))
        };
        all.into_iter().map(field).collect()
    }

    fn value(&mut self, value: &Value, keys: &[&str]) -> Node {
        match value {
            Value::Null => node(Kind::Null),
            Value::Bool(_) | Value::Number(_) => plain(&value.to_string()),
            Value::Array(items) => list(items.iter().map(|it| self.value(it, keys))),
            Value::Object(_) => map(self.fields(value, keys)),
            Value::String(written) => {
                if let Some(replaced) = (self.replace)(keys, written) {
                    return replaced;
                }
                match document(written).filter(|it| self.json == Json::Opened && may_open(it, keys))
                {
                    Some(inner) => {
                        // A document inside a document is compared as text.
                        let mut within = Writer {
                            json: Json::Verbatim,
                            replace: &mut *self.replace,
                        };
                        tagged(Tag::Json, within.value(&inner, keys))
                    }
                    None => text(written),
                }
            }
        }
    }
}

/// A tag's value is always compared as text, and `[1]` is more likely a note than a document.
pub fn may_open(document: &Value, keys: &[&str]) -> bool {
    let is_structure = (document.is_object() && !is_zero(document)) || document[0].is_object();
    is_structure && !keys.first().is_some_and(|it| LAST.contains(it))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use yiac_config::{MemoryTree, NoTags, Repo, Shape, conform};

    use super::*;

    const PIECES: [&str; 40] = [
        "a",
        "é",
        "😀",
        " ",
        "\n",
        "\r\n",
        "\t",
        "\"",
        "'",
        "\\",
        "${",
        "$${",
        "%{",
        "}",
        "${aws_vpc.main.id}",
        "007",
        "1.10",
        "1e3",
        "0x1f",
        "-",
        "- ",
        ": ",
        " #",
        "!ref ",
        "!secret",
        "&a",
        "*a",
        "<<",
        "null",
        "~",
        "True",
        "no",
        "[",
        "{",
        ",",
        "|",
        "---",
        "\u{85}",
        "\u{feff}",
        "create",
    ];

    #[test]
    fn any_value_reads_back_as_that_value() {
        let platform = yiac_config::Disk::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
            .expect("the platform");
        let mut random = fastrand::Rng::with_seed(17);
        let mut any = || {
            String::from_iter((0..random.usize(0..6)).map(|_| PIECES[random.usize(..PIECES.len())]))
        };
        let values = Vec::from_iter((0..2000).map(|at| {
            json!({ "text": any(), "list": [any(), any(), at, true], "tags": { any(): any(), any(): { any(): [any()] } } })
        }));
        let entries = (values.iter().enumerate()).map(|(at, it)| {
            (
                format!("e{at}"),
                map(fields(it, Json::Verbatim, &mut |_, _| None)),
            )
        });
        let written = yaml([("resource.terraform_data".to_owned(), map(entries))]);
        let files = [
            ("config.yaml".to_owned(), "backend: {type: local, key: lab}"),
            (
                "environments/lab/dev/app/imported.yaml".to_owned(),
                &written,
            ),
        ];
        let mut repo = Repo::load(&MemoryTree(files.into()), &platform, &|| None);
        let documents = repo.stacks[0].take_documents();
        let mut errors = std::mem::take(&mut repo.stacks[0].errors);
        let read = documents[0].pairs()[0].1.pairs();
        assert_eq!(read.len(), values.len());
        for ((_, entry), value) in read.iter().zip(&values) {
            let context = &mut NoTags {
                errors: &mut errors,
                whole: true,
            };
            assert_eq!(conform(entry, &Shape::Any, "", context).to_json(), *value);
        }
        assert!(errors.is_empty(), "{errors:?}");
    }
}
