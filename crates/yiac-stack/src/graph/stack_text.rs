//! A stack's entries as a person would write them out, in one file of the stack's own folder.

use yiac_config::{Kind, Node, Origins, Span, Tag, add_section, write_yaml};

use crate::Stack;

impl Stack {
    /// `documents` are the stack's, as expansion left them.
    pub fn written_out(&self, documents: Vec<Node>) -> String {
        let mut sections = Vec::new();
        for (heading, section) in documents.iter().flat_map(Node::pairs).cloned() {
            let is_empty = section.items().is_empty()
                || matches!(&section.kind, Kind::Map(all) if all.is_empty());
            if !is_empty {
                add_section(&mut sections, heading, section);
            }
        }
        let mut document = Node {
            kind: Kind::Map(sections),
            span: Span::file(""),
        };
        self.list_loops(&mut document);
        document.move_to(&format!("environments/{}", self.id));
        document.visit_mut(&mut |node| {
            if let Kind::Tagged(Tag::Ref, inner) = &mut node.kind
                && let Kind::Scalar { text, .. } = &mut inner.kind
            {
                *text = text.replace("${", "$${");
            }
        });
        write_yaml(&document, &mut Origins)
    }

    /// Puts the entries that each `LABEL[*]` stands for in its place.
    fn list_loops(&self, node: &mut Node) {
        let spread = |written: &Node| {
            let texts = self.spreads.of(written)?.iter();
            Some(Vec::from_iter(
                texts.map(|text| Node::quoted(text, &written.span)),
            ))
        };
        let listed = match &mut node.kind {
            Kind::Null => None,
            Kind::Scalar { .. } => spread(node),
            Kind::Tagged(Tag::Ref, inner) => spread(inner).map(|all| {
                let tagged = |it: Node| Node {
                    span: it.span.clone(),
                    kind: Kind::Tagged(Tag::Ref, Box::new(it)),
                };
                all.into_iter().map(tagged).collect()
            }),
            Kind::Tagged(_, inner) => return self.list_loops(inner),
            Kind::Map(pairs) => {
                return pairs
                    .iter_mut()
                    .for_each(|(_, value)| self.list_loops(value));
            }
            Kind::List(items) => {
                let each = std::mem::take(items).into_iter().flat_map(|mut item| {
                    spread(&item).unwrap_or_else(|| {
                        self.list_loops(&mut item);
                        vec![item]
                    })
                });
                Some(each.collect())
            }
        };
        if let Some(items) = listed {
            node.kind = Kind::List(items);
        }
    }
}
