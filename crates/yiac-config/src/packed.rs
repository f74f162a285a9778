//! Values packed as bytes. A repository may hold half a million entries, and as trees they take five times the memory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::yaml::TAGS;
use crate::{Data, Kind, Node, Span};

/// Room for a usual entry, so that packing one allocates once.
const USUAL_BYTES: usize = 256;

fn put(bytes: &mut Vec<u8>, item: &impl Serialize) {
    *bytes = postcard::to_extend(item, std::mem::take(bytes)).expect("a vector has room");
}

fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> T {
    let (item, rest) = postcard::take_from_bytes(bytes).expect("this module wrote the bytes");
    *bytes = rest;
    item
}

/// A YAML value with its positions.
#[derive(Debug)]
pub struct PackedNode {
    /// Each node's `NodeHead`, place in `sources` and bytes in its file, followed by its children.
    bytes: Box<[u8]>,
    /// A span for each run of nodes that came from one file in one way.
    sources: Box<[Span]>,
}

#[derive(Serialize, Deserialize)]
enum NodeHead<'a> {
    Null,
    Scalar { text: &'a str, plain: bool },
    List { len: usize },
    Map { len: usize },
    Tagged { place_in_tags: usize },
}

impl PackedNode {
    pub fn new(node: &Node) -> Self {
        let (mut bytes, mut sources) = (Vec::with_capacity(USUAL_BYTES), Vec::new());
        put_node(node, &mut bytes, &mut sources);
        Self {
            bytes: bytes.as_slice().into(),
            sources: sources.into_iter().cloned().collect(),
        }
    }

    pub fn unpack(&self) -> Node {
        self.take_node(&mut &*self.bytes)
    }

    /// Equal for two nodes only if their values are.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn take_node(&self, bytes: &mut &[u8]) -> Node {
        let (head, source, range): (NodeHead, usize, _) = take(bytes);
        let mut child = || self.take_node(bytes);
        let kind = match head {
            NodeHead::Null => Kind::Null,
            NodeHead::Scalar { text, plain } => Kind::Scalar {
                text: text.to_owned(),
                plain,
            },
            NodeHead::List { len } => Kind::List((0..len).map(|_| child()).collect()),
            NodeHead::Map { len } => Kind::Map((0..len).map(|_| (child(), child())).collect()),
            NodeHead::Tagged { place_in_tags } => {
                Kind::Tagged(TAGS[place_in_tags].1, Box::new(child()))
            }
        };
        let span = self.sources[source].moved_to(range);
        Node { kind, span }
    }
}

fn put_node<'a>(node: &'a Node, bytes: &mut Vec<u8>, sources: &mut Vec<&'a Span>) {
    if !sources.last().is_some_and(|it| it.came_with(&node.span)) {
        sources.push(&node.span);
    }
    let head = match &node.kind {
        Kind::Null => NodeHead::Null,
        Kind::Scalar { text, plain } => NodeHead::Scalar {
            text,
            plain: *plain,
        },
        Kind::List(items) => NodeHead::List { len: items.len() },
        Kind::Map(pairs) => NodeHead::Map { len: pairs.len() },
        Kind::Tagged(tag, _) => NodeHead::Tagged {
            place_in_tags: TAGS.iter().take_while(|(_, it)| it != tag).count(),
        },
    };
    put(bytes, &(head, sources.len() - 1, node.span.bytes()));
    let mut child = |node| put_node(node, bytes, sources);
    match &node.kind {
        Kind::Null | Kind::Scalar { .. } => {}
        Kind::List(items) => items.iter().for_each(child),
        Kind::Map(pairs) => pairs.iter().flat_map(|(a, b)| [a, b]).for_each(child),
        Kind::Tagged(_, inner) => child(inner),
    }
}

/// Checked values, by name.
pub struct PackedMap(Box<[u8]>);

#[derive(Serialize, Deserialize)]
enum DataHead<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    Text(&'a str),
    List { len: usize },
    Map,
    Code(&'a str),
}

impl PackedMap {
    pub fn new(map: &BTreeMap<String, Data>) -> Self {
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        put_map(map, &mut bytes);
        Self(bytes.as_slice().into())
    }

    pub fn unpack(&self) -> BTreeMap<String, Data> {
        take_map(&mut &*self.0)
    }
}

fn put_map(map: &BTreeMap<String, Data>, bytes: &mut Vec<u8>) {
    put(bytes, &map.len());
    for (name, value) in map {
        put(bytes, name);
        put_data(value, bytes);
    }
}

fn take_map(bytes: &mut &[u8]) -> BTreeMap<String, Data> {
    let mut map = BTreeMap::new();
    for _ in 0..take::<usize>(bytes) {
        map.insert(take(bytes), take_data(bytes));
    }
    map
}

fn put_data(data: &Data, bytes: &mut Vec<u8>) {
    match data {
        Data::Null => put(bytes, &DataHead::Null),
        Data::Bool(value) => put(bytes, &DataHead::Bool(*value)),
        Data::Number(number) => put(bytes, &DataHead::Number(number.as_str())),
        Data::Text(text) => put(bytes, &DataHead::Text(text)),
        Data::Code(code) => put(bytes, &DataHead::Code(code)),
        Data::List(items) => {
            put(bytes, &DataHead::List { len: items.len() });
            items.iter().for_each(|item| put_data(item, bytes));
        }
        Data::Map(map) => {
            put(bytes, &DataHead::Map);
            put_map(map, bytes);
        }
    }
}

fn take_data(bytes: &mut &[u8]) -> Data {
    match take(bytes) {
        DataHead::Null => Data::Null,
        DataHead::Bool(value) => Data::Bool(value),
        DataHead::Number(digits) => Data::Number(digits.parse().expect("it was a number")),
        DataHead::Text(text) => Data::Text(text.to_owned()),
        DataHead::Code(code) => Data::Code(code.to_owned()),
        DataHead::List { len } => Data::List((0..len).map(|_| take_data(bytes)).collect()),
        DataHead::Map => Data::Map(take_map(bytes)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{MemoryTree, load_yaml};

    #[test]
    fn a_node_keeps_its_values_and_each_of_their_places() {
        let files = [
            ("a.yaml", "é: [1, '1', ~, {}]\nb:\n  c: !join [!secret X]\n"),
            ("b.yaml", "\n\nfrom: elsewhere\n"),
        ];
        let tree = MemoryTree(files.map(|(path, text)| (path.to_owned(), text)).into());
        let [a, b] = files.map(|(path, _)| load_yaml(&tree, path, &mut Vec::new()).unwrap());
        let node = Node {
            span: a[0].span.clone(),
            kind: Kind::List([&a[..], &b, &a].concat()),
        };
        let unpacked = PackedNode::new(&node).unpack();
        assert_eq!(format!("{unpacked:?}"), format!("{node:?}"));
        let bytes = |node: &Node| node.items()[1].get("from").unwrap().span.bytes();
        assert_eq!(bytes(&unpacked), 8..17);
    }

    #[test]
    fn a_map_keeps_every_digit_and_tells_text_from_code() {
        let json = r#"{"n": [1.50, -0, 1e400, 123456789012345678901234567890], "": [null, true]}"#;
        let map = BTreeMap::from([
            (
                "data".to_owned(),
                Data::from(&serde_json::from_str(json).unwrap()),
            ),
            ("text".to_owned(), Data::Text("var.x".into())),
            ("code".to_owned(), Data::Code("var.x".into())),
        ]);
        assert_eq!(PackedMap::new(&map).unpack(), map);
    }
}
