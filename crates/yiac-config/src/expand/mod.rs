//! Expansion replaces `!var`, `!sub`, `for_each` and `if`, and leaves the YAML that a person could have written out.
//!
//! It works on parsed nodes, and never parses or expands a value that it has put in place. So a value is only ever data.
//! Each step gives `None` once it has reported an error, and what depends on that step then fails without another.

mod builtins;
mod entries;
mod fill;
mod lookup;
mod placeholders;
mod typing;
mod vars;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use builtins::Builtins;
pub use builtins::builtin_values;
pub use entries::Loop;
pub(crate) use lookup::retrace;
pub use placeholders::mentions;
pub(crate) use vars::{Vars, check_variable_name, find_cycle};

use crate::blueprint::Used;
use crate::trail::Trail;
use crate::{Diagnostic, Node, Span};

/// What variables and loops may add to one stack, counted as for a file's aliases.
const MAX_ADDED_BYTES: usize = 64 << 20;
/// How many variables a value may pass through.
const MAX_CHAIN: usize = 32;

/// The settings in which `!var` and `!sub` work. The others decide where a stack applies and how it is judged, and
/// must read the same for every stack.
pub(crate) const SETTINGS_WITH_VARIABLES: [&str; 4] =
    ["after", "common_tags", "providers", "runner"];

/// What expansion learnt about one stack.
#[derive(Debug, Default)]
pub struct Expansion {
    pub usage: Option<Usage>,
    pub loops: Vec<Loop>,
    pub(crate) read_variables: Vec<String>,
    pub(crate) defaulted_inputs: Vec<String>,
}

/// The blueprint that a stack comes from.
#[derive(Debug)]
pub struct Usage {
    pub blueprint: String,
    /// The stack's name under `use`.
    pub used_at: Span,
    /// The final value of each input.
    pub inputs: BTreeMap<String, Node>,
}

/// The values of names that were looked up, each with where it is given. `None` stands for one that has an error.
type Known = BTreeMap<String, Option<Arc<(Span, Node)>>>;

/// Expands one stack.
pub(crate) struct Expander<'a> {
    /// `None` when the stack's settings have errors, so that its variables are unknown.
    vars: Option<&'a Vars>,
    builtins: Builtins<'a>,
    used: Option<&'a Used<'a>>,
    variables: Known,
    inputs: Known,
    defaulted_inputs: Vec<String>,
    loops: Vec<Loop>,
    loop_keys: usize,
    added_bytes: usize,
    /// How many variables are being worked out, one inside the other.
    chain: usize,
    /// How deep in their values, all together, those variables are read.
    nesting: usize,
    errors: &'a mut Vec<Diagnostic>,
}

/// Where a value stands, which decides the names that it can read.
#[derive(Clone, Default)]
struct Site<'a> {
    /// Whether this is an entry, which reads the stack's inputs even if it is written outside the blueprint.
    is_entry: bool,
    /// `each.key` and `each.value`.
    each: Option<(&'a Node, &'a Node)>,
    trail: Option<Arc<Trail>>,
}

impl<'a> Expander<'a> {
    pub fn new(
        vars: Option<&'a Vars>,
        builtins: Builtins<'a>,
        used: Option<&'a Used<'a>>,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let mut expander = Self {
            vars,
            builtins,
            used,
            variables: Known::new(),
            inputs: Known::new(),
            loops: Vec::new(),
            loop_keys: 0,
            added_bytes: 0,
            chain: 0,
            nesting: 0,
            defaulted_inputs: Vec::new(),
            errors,
        };
        for name in used.iter().flat_map(|it| it.blueprint.inputs.keys()) {
            expander.input(name);
        }
        expander
    }

    /// Expands the value of a setting. `None` if it has errors.
    pub fn setting(&mut self, mut value: Node) -> Option<Node> {
        self.fill(&mut value, &Site::default(), 1).map(|()| value)
    }

    pub fn finish(self) -> Expansion {
        let values = |known: Known| {
            let value = |(name, it): (_, Option<_>)| {
                Some((name, Arc::<(Span, Node)>::unwrap_or_clone(it?).1))
            };
            known.into_iter().filter_map(value).collect()
        };
        Expansion {
            usage: self.used.map(|it| Usage {
                blueprint: it.instance.blueprint.clone(),
                used_at: it.instance.used_at.clone(),
                inputs: values(self.inputs),
            }),
            loops: self.loops,
            read_variables: self.variables.into_keys().collect(),
            defaulted_inputs: self.defaulted_inputs,
        }
    }

    fn fail<T>(
        &mut self,
        span: &Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.errors.push(Diagnostic::new(span, message, help));
        None
    }

    /// Counts what is about to be copied against the stack's limit.
    fn add(&mut self, bytes: usize, at: &Span) -> Option<()> {
        if self.added_bytes > MAX_ADDED_BYTES {
            return None;
        }
        self.added_bytes += bytes;
        if self.added_bytes > MAX_ADDED_BYTES {
            let message = format!(
                "variables and loops add more than {} MiB to this stack",
                MAX_ADDED_BYTES >> 20
            );
            let help = "use fewer of them inside each other, or split the stack";
            return self.fail(at, message, help);
        }
        Some(())
    }

    /// The trail of what this stack's blueprint says.
    fn blueprint_trail(&self) -> Option<Arc<Trail>> {
        self.used.map(|it| it.trail.clone())
    }
}
