//! YAML 1.2 with merge keys, as a tree that keeps each scalar's text and position.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle};

use crate::{Diagnostic, Source, Span, Tree, suggest};

const MAX_BYTES: usize = 16 << 20;
pub(crate) const MAX_DEPTH: usize = 48;
/// What anchors and aliases may add to one file, in bytes of text plus `NODE_COST` for each value.
const MAX_ALIAS_BYTES: usize = 64 << 20;
pub(crate) const NODE_COST: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Ref,
    Secret,
    File,
    Json,
    Yaml,
    Join,
    Fn,
    Path,
    Zip,
    /// Expansion replaces `!var` and `!sub`, so no later step meets them.
    Var,
    Sub,
}

pub(crate) const TAGS: [(&str, Tag); 11] = [
    ("!ref", Tag::Ref),
    ("!secret", Tag::Secret),
    ("!file", Tag::File),
    ("!json", Tag::Json),
    ("!yaml", Tag::Yaml),
    ("!join", Tag::Join),
    ("!fn", Tag::Fn),
    ("!path", Tag::Path),
    ("!zip", Tag::Zip),
    ("!var", Tag::Var),
    ("!sub", Tag::Sub),
];

impl Tag {
    /// The tag as it is written, such as `!ref`.
    pub fn name(self) -> &'static str {
        let written = TAGS.iter().find(|(_, tag)| *tag == self);
        written.map_or("", |(name, _)| name)
    }
}

#[derive(Debug, Clone)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Null,
    /// `plain` is false for quoted and block scalars, which are always text.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    /// Keys are scalars, each once. Until expansion, a key may also be a `!var` or a `!sub`.
    Map(Vec<(Node, Node)>),
    Tagged(Tag, Box<Node>),
}

impl Node {
    /// Text that is never read as a number or a boolean.
    pub fn quoted(text: impl Into<String>, span: &Span) -> Self {
        let (text, span) = (text.into(), span.clone());
        let kind = Kind::Scalar { text, plain: false };
        Self { kind, span }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// A map key's text.
    pub fn key(&self) -> &str {
        self.text().unwrap_or_default()
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    /// A map's pairs; anything else has none.
    pub fn pairs(&self) -> &[(Node, Node)] {
        match &self.kind {
            Kind::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// A list's items. Null has none, and any other value is a list of itself.
    pub fn items(&self) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            Kind::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pairs()
            .iter()
            .find(|(name, value)| name.key() == key && !value.is_null())
            .map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Kind::Map(pairs) = &mut self.kind else {
            return None;
        };
        pairs
            .iter_mut()
            .find(|(name, value)| name.key() == key && !value.is_null())
            .map(|(_, value)| value)
    }

    /// Removes a key from a map, and gives its value unless that is null.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        let Kind::Map(pairs) = &mut self.kind else {
            return None;
        };
        let at = pairs.iter().position(|(name, _)| name.key() == key)?;
        Some(pairs.remove(at).1).filter(|value| !value.is_null())
    }

    /// What kind of value this is, for messages. Never the value, which may be a secret.
    pub fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Null => "nothing",
            Kind::Scalar { .. } => "a single value",
            Kind::List(_) => "a list",
            Kind::Map(_) => "a map",
            Kind::Tagged(..) => "a tagged value",
        }
    }

    /// Calls `change` on this node, and then on each one inside it, keys included.
    pub fn visit_mut(&mut self, change: &mut dyn FnMut(&mut Node)) {
        change(self);
        match &mut self.kind {
            Kind::Null | Kind::Scalar { .. } => {}
            Kind::List(items) => items.iter_mut().for_each(|item| item.visit_mut(change)),
            Kind::Map(pairs) => pairs.iter_mut().for_each(|(key, value)| {
                key.visit_mut(change);
                value.visit_mut(change);
            }),
            Kind::Tagged(_, inner) => inner.visit_mut(change),
        }
    }

    /// The cost and the depth of a copy.
    pub(crate) fn measure(&self) -> (usize, usize) {
        let add = |(cost, depth): (usize, usize), child: &Node| {
            let (more, below) = child.measure();
            (cost + more, depth.max(below + 1))
        };
        match &self.kind {
            Kind::Null => (NODE_COST, 0),
            Kind::Scalar { text, .. } => (NODE_COST + text.len(), 0),
            Kind::List(items) => items.iter().fold((NODE_COST, 0), add),
            Kind::Map(pairs) => pairs
                .iter()
                .flat_map(|(key, value)| [key, value])
                .fold((NODE_COST, 0), add),
            Kind::Tagged(_, inner) => inner.measure(),
        }
    }
}

/// Reads a file's documents, less the empty ones. `None` if it does not parse.
pub fn load_yaml(tree: &dyn Tree, path: &str, errors: &mut Vec<Diagnostic>) -> Option<Vec<Node>> {
    let read = || {
        let text = tree
            .text(path)
            .map_err(|error| Diagnostic::unreadable(path, &error))?;
        if text.len() > MAX_BYTES {
            let message = format!("{path} is larger than {} MiB", MAX_BYTES >> 20);
            return Err(Diagnostic::new(
                &Span::file(path),
                message,
                "split it into several files",
            ));
        }
        Ok(Source::new(path, text))
    };
    let parsed = read().and_then(|source| {
        let events = Parser::new_from_str(&source.text);
        Reader {
            source: &source,
            events,
            anchors: HashMap::new(),
            copied: 0,
            errors,
        }
        .documents()
    });
    parsed.map_err(|error| errors.push(error)).ok()
}

/// Adds a copy of `node` to the total, and gives its depth.
fn count_copy(total: &mut usize, node: &Node, at: &Span) -> Result<usize, Diagnostic> {
    let (cost, depth) = node.measure();
    *total += cost;
    if *total > MAX_ALIAS_BYTES {
        let message = format!(
            "anchors and aliases expand to more than {} MiB",
            MAX_ALIAS_BYTES >> 20
        );
        return Err(Diagnostic::new(
            at,
            message,
            "use fewer of them inside each other",
        ));
    }
    Ok(depth)
}

struct Reader<'a, I> {
    source: &'a Arc<Source>,
    events: I,
    anchors: HashMap<usize, Node>,
    copied: usize,
    errors: &'a mut Vec<Diagnostic>,
}

type Parsed<'a> = Result<(Event<'a>, granit_parser::Span), granit_parser::ScanError>;

impl<'a, I: Iterator<Item = Parsed<'a>>> Reader<'a, I> {
    fn documents(mut self) -> Result<Vec<Node>, Diagnostic> {
        let mut documents = self.children(0)?;
        documents.retain(|document| !document.is_null());
        Ok(documents)
    }

    /// Nodes up to the end of the collection or the stream.
    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Diagnostic> {
        let mut nodes = Vec::new();
        while let Some(next) = self.events.next() {
            let (event, at) = next.map_err(|error| self.syntax(&error))?;
            match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ if event.is_node() => nodes.push(self.node(&event, &at, depth)?),
                _ => {}
            }
        }
        Ok(nodes)
    }

    fn syntax(&self, error: &granit_parser::ScanError) -> Diagnostic {
        let at = error.marker().byte_offset().unwrap_or_default();
        let message = error.info();
        let help = match message.contains("tab") {
            true => "indent with spaces, not tabs",
            false => {
                "check the indentation, quotes and brackets here and just above; quote text that holds `: ` or ` #`"
            }
        };
        Diagnostic::new(
            &self.source.span(at..at),
            format!("invalid YAML: {message}"),
            help,
        )
    }

    fn node(
        &mut self,
        event: &Event<'a>,
        at: &granit_parser::Span,
        depth: usize,
    ) -> Result<Node, Diagnostic> {
        let span = self.source.span(at.byte_range().unwrap_or_default());
        let too_deep = || {
            Diagnostic::new(
                &span,
                format!("nested more than {MAX_DEPTH} levels deep"),
                "flatten it",
            )
        };
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let is_text = event
            .tag()
            .is_some_and(|tag| tag.core_suffix() == Some("str"));
        let kind = match event {
            Event::Alias { anchor_id, .. } => {
                let Some(target) = self.anchors.get(anchor_id) else {
                    return Err(Diagnostic::new(
                        &span,
                        "this alias is inside its own anchor",
                        "move it outside",
                    ));
                };
                let below = count_copy(&mut self.copied, target, &span)?;
                return if depth + below > MAX_DEPTH {
                    Err(too_deep())
                } else {
                    Ok(target.clone())
                };
            }
            Event::Scalar { value, style, .. } => {
                let plain = matches!(style, ScalarStyle::Plain { .. }) && !is_text;
                match value.as_ref() {
                    "" | "~" | "null" | "Null" | "NULL" if plain => Kind::Null,
                    text => Kind::Scalar {
                        text: text.to_owned(),
                        plain,
                    },
                }
            }
            Event::SequenceStart { .. } => Kind::List(self.children(depth + 1)?),
            _ => {
                let children = self.children(depth + 1)?;
                Kind::Map(self.pairs(children))
            }
        };
        let mut node = Node { kind, span };
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let written = tag.original();
            let span = at
                .tag_span()
                .and_then(|tag| tag.byte_range())
                .map(|bytes| self.source.span(bytes));
            let span = span.unwrap_or_else(|| node.span.clone());
            match TAGS.iter().find(|(name, _)| *name == written) {
                Some((_, tag)) => {
                    node = Node {
                        kind: Kind::Tagged(*tag, Box::new(node)),
                        span,
                    }
                }
                None => {
                    let help = suggest(&written, TAGS.map(|(name, _)| name));
                    self.errors.push(Diagnostic::new(
                        &span,
                        format!("unknown tag `{written}`"),
                        help,
                    ));
                }
            }
        }
        if let Some(anchor) = event.anchor_id() {
            count_copy(&mut self.copied, &node, &node.span)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn pairs(&mut self, children: Vec<Node>) -> Vec<(Node, Node)> {
        let mut pairs = Vec::with_capacity(children.len() / 2);
        let mut merged = Vec::new();
        let mut children = children.into_iter();
        while let (Some(mut key), Some(value)) = (children.next(), children.next()) {
            // Keys are always text, and `null` is the name of a provider.
            let written = self.source.text.get(key.span.bytes()).unwrap_or_default();
            if key.is_null() && written.eq_ignore_ascii_case("null") {
                key.kind = Kind::Scalar {
                    text: written.to_owned(),
                    plain: false,
                };
            }
            match &key.kind {
                Kind::Scalar { text, plain: true } if text == "<<" => {
                    for base in value.items() {
                        match &base.kind {
                            Kind::Map(more) => merged.extend(more.iter().cloned()),
                            _ => self.errors.push(Diagnostic::new(
                                &key.span,
                                "`<<` merges maps",
                                "write `<<: *anchor`",
                            )),
                        }
                    }
                }
                Kind::Scalar { .. } | Kind::Tagged(Tag::Var | Tag::Sub, _) => {
                    pairs.push((key, value))
                }
                _ => {
                    let message = format!("a key must be text, but this is {}", key.describe());
                    self.errors
                        .push(Diagnostic::new(&key.span, message, "put the key in quotes"));
                }
            }
        }
        let own = pairs.len();
        pairs.append(&mut merged);
        let mut first: HashMap<&str, &Span> = HashMap::with_capacity(pairs.len());
        let mut repeats = HashSet::new();
        for (at, (key, _)) in pairs.iter().enumerate() {
            let Some(earlier) = key.text().and_then(|text| first.insert(text, &key.span)) else {
                continue;
            };
            repeats.insert(at);
            if at < own {
                let help = format!(
                    "it is also on line {}; merge the two, or remove one",
                    earlier.line()
                );
                self.errors.push(Diagnostic::new(
                    &key.span,
                    format!("duplicate key `{}`", key.key()),
                    help,
                ));
            }
        }
        pairs
            .into_iter()
            .enumerate()
            .filter(|(at, _)| !repeats.contains(at))
            .map(|(_, pair)| pair)
            .collect()
    }
}

/// The name of a YAML file, less its ending.
pub fn yaml_stem(name: &str) -> Option<&str> {
    let (stem, ending) = name.rsplit_once('.')?;
    ["yaml", "yml"]
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
        .then_some(stem)
}
