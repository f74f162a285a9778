//! What the engine plans for a stack of any kind.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::trace::blocks_around;
use super::{Facts, Origin, Root, SecretUse};
use crate::{ExistingStack, File, StackGraph, StackSource};

/// A stack's code: a root that was rendered for it, or its own.
pub enum Code<'a> {
    Rendered(Cow<'a, Root>),
    Existing(&'a ExistingStack),
}

impl StackGraph {
    /// `None` if the stack's settings, or an upstream's, have errors.
    pub fn code(&self, at: usize, facts: Facts) -> Option<Code<'_>> {
        let stack = &self.stacks[at];
        match &stack.source {
            StackSource::Yaml => self.root(at, facts).map(Code::from),
            StackSource::RootModule(existing) | StackSource::TerragruntUnit(existing) => {
                stack.resolved.as_ref().map(|_| Code::Existing(existing))
            }
        }
    }
}

impl From<Root> for Code<'_> {
    fn from(root: Root) -> Self {
        Self::Rendered(Cow::Owned(root))
    }
}

impl<'a> From<&'a Root> for Code<'a> {
    fn from(root: &'a Root) -> Self {
        Self::Rendered(Cow::Borrowed(root))
    }
}

impl Code<'_> {
    pub fn root(&self) -> Option<&Root> {
        match self {
            Self::Rendered(root) => Some(root),
            Self::Existing(_) => None,
        }
    }

    pub fn root_mut(&mut self) -> Option<&mut Root> {
        match self {
            Self::Rendered(root) => Some(root.to_mut()),
            Self::Existing(_) => None,
        }
    }

    /// What decides its plan, beside `module_files`. Fingerprints hash this, so its shape is stored data.
    pub fn to_json(&self) -> Value {
        match self {
            Self::Rendered(root) => root.json.clone(),
            Self::Existing(existing) => {
                json!({ "stack": existing.declared, "files": existing.files })
            }
        }
    }

    /// The files that are written beside a rendered root. An existing stack's modules stay where they are.
    pub fn module_files(&self) -> impl Iterator<Item = (&String, &Arc<File>)> {
        self.root().into_iter().flat_map(Root::files)
    }

    /// The secrets that it needs, by name.
    pub fn secrets(&self) -> BTreeMap<String, SecretUse> {
        match self {
            Self::Rendered(root) => root.secrets.clone(),
            Self::Existing(existing) => {
                let under_own_name = |name: &String| {
                    let (variable, span) = (name.clone(), existing.span.clone());
                    (name.clone(), SecretUse { variable, span })
                };
                existing
                    .declared
                    .secrets
                    .iter()
                    .map(under_own_name)
                    .collect()
            }
        }
    }

    /// The entry or block behind an engine address.
    pub fn origin(&self, address: &str) -> Option<Cow<'_, Origin>> {
        match self {
            Self::Rendered(root) => root.origin(address).map(Cow::Borrowed),
            Self::Existing(existing) => {
                let (block, span) = blocks_around(address)
                    .find_map(|block| existing.blocks.get_key_value(block))?;
                Some(Cow::Owned(Origin {
                    may_read_secret: false,
                    entry: block.clone(),
                    span: span.clone(),
                    fields: Vec::new(),
                    inputs: Vec::new(),
                }))
            }
        }
    }
}
