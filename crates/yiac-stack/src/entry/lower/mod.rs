//! Lowering checks a YAML value, and turns its tags and names into the engine's expressions.

mod copies;
mod functions;
mod loops;
mod names;
mod references;
mod scope;
mod shipped;
mod texts;
mod variables;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub use loops::{Loops, Spreads};
pub use scope::{Scope, environment};
pub use shipped::Shipped;
pub use variables::{local_name, output_variable, secret_variable};
use yiac_config::{Conform, Data, Diagnostic, Link, Node, Shape, Span, Tag, conform};
use yiac_hcl::File;

use crate::address::Key;

/// Each suggestion searches every entry, so only a stack's first errors get one.
const MAX_SUGGESTIONS: usize = 50;

/// What a value depends on.
#[derive(Default)]
pub struct Uses {
    pub secrets: BTreeMap<String, Span>,
    pub edges: Vec<Edge>,
    /// The outputs of stacks that have their own code.
    pub outputs: Vec<(usize, String, Span)>,
    /// The files that it brings along, by path in the work folder.
    pub files: BTreeMap<String, Arc<File>>,
    /// Whether it calls the function `sensitive`.
    pub marks_sensitive: bool,
}

impl Uses {
    /// For keeping. Many entries and providers use nothing, and they all share one value.
    pub fn shared(mut self) -> Arc<Self> {
        static NOTHING: LazyLock<Arc<Uses>> = LazyLock::new(Arc::default);
        if self.is_empty() {
            return NOTHING.clone();
        }
        // Shrinking in place would keep an allocation of the old size.
        self.edges = self.edges.drain(..).collect();
        Arc::new(self)
    }

    fn is_empty(&self) -> bool {
        let Self {
            secrets,
            edges,
            outputs,
            files,
            marks_sensitive,
        } = self;
        secrets.is_empty()
            && edges.is_empty()
            && outputs.is_empty()
            && files.is_empty()
            && !marks_sensitive
    }

    /// Whether the value has a secret of its own, whatever it reads.
    pub fn holds_secret(&self) -> bool {
        self.marks_sensitive || !self.secrets.is_empty()
    }
}

/// One entry's use of another.
pub struct Edge {
    pub stack: usize,
    pub key: Key,
    /// The output or attribute that is read; `None` for `depends_on`.
    pub attribute: Option<String>,
    /// Whether a name field made the edge, and not `!ref` or `depends_on`.
    pub by_name: bool,
    pub span: Span,
}

/// Lowers one stack's values, and gathers their errors and what they use.
pub struct Lower<'a> {
    pub scope: &'a Scope<'a>,
    pub stack: usize,
    pub errors: Vec<Diagnostic>,
    /// The errors that only today's commit must be free of.
    pub misleading: Vec<Diagnostic>,
    pub uses: Uses,
    pub spreads: Spreads,
    /// How much `!file` has added so far.
    file_bytes: usize,
    /// Whether the value at hand is an argument of a `!fn`.
    in_function: bool,
    /// Off inside the test for a secret's copy, which would otherwise hold the tests of every entry before it.
    marks_copies: bool,
}

impl<'a> Lower<'a> {
    pub fn new(scope: &'a Scope<'a>, stack: usize) -> Self {
        Self {
            scope,
            stack,
            errors: Vec::new(),
            misleading: Vec::new(),
            uses: Uses::default(),
            spreads: Spreads::default(),
            file_bytes: 0,
            in_function: false,
            marks_copies: true,
        }
    }

    pub fn fail<T>(
        &mut self,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.errors.push(Diagnostic::new(span, message, help));
        None
    }
}

impl Conform for Lower<'_> {
    fn error(&mut self, error: Diagnostic) {
        self.errors.push(error);
    }

    fn takes_tags(&self) -> bool {
        true
    }

    fn tagged(&mut self, tag: Tag, at: &Span, inner: &Node, shape: &Shape) -> Data {
        let is_structure = matches!(
            shape,
            Shape::List(_) | Shape::Tuple(_) | Shape::Map(_) | Shape::Object(_)
        );
        let lowered = match (tag, shape) {
            (_, Shape::Name(link)) => self.fail(
                at,
                "a name is plain text",
                format!("to use a tag, give `{}` instead", link.input),
            ),
            (Tag::Ref, _) if loops::split(inner).is_some() => self.loop_reference(inner, shape),
            (Tag::Ref, _) => self.reference(inner),
            (Tag::Fn, _) => self.function(inner),
            _ if is_structure => {
                let (wanted, example) = shape.describe();
                self.fail(
                    at,
                    format!("this tag gives text, but the field is {wanted}"),
                    format!("write {example}"),
                )
            }
            (Tag::Secret, _) => self.secret(inner),
            (Tag::File, _) => self.file(inner),
            (Tag::Join, _) => self.join(inner),
            (Tag::Var | Tag::Sub, _) => self.fail(
                at,
                "a variable cannot be used here",
                "write the value itself",
            ),
            (Tag::Path, _) => self.path(inner),
            (Tag::Zip, _) => self.zip(inner),
            (Tag::Json | Tag::Yaml, _) => {
                let function = if tag == Tag::Json {
                    "jsonencode"
                } else {
                    "yamlencode"
                };
                Some(Data::Code(format!(
                    "{function}({})",
                    conform(inner, &Shape::Document, function, self).to_hcl()
                )))
            }
        };
        lowered.unwrap_or(Data::Null)
    }

    fn named(&mut self, link: &Link, name: &Node) -> Data {
        self.name(link, name).unwrap_or(Data::Null)
    }

    fn all_named(&mut self, link: &Link, name: &Node) -> Vec<Data> {
        self.names(link, name).unwrap_or_default()
    }
}
