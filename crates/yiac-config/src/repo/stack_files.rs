//! The settings and YAML of one stack.

use yiac_types::{EnvironmentId, StackId};

use crate::layers::{self, Layered};
use crate::names::bad_name;
use crate::{Diagnostic, Existing, Expansion, Node, PackedNode, Resolved};

/// What one stack's files say, before its entries are checked.
pub struct StackFiles {
    /// `<cloud>/<env>/<stack>`, except for an existing stack.
    pub id: StackId,
    pub environment: EnvironmentId,
    pub existing: Option<Existing>,
    /// `None` when its settings have errors.
    pub resolved: Option<Resolved>,
    /// Its resources files, expanded.
    pub documents: Vec<PackedNode>,
    pub expansion: Expansion,
    /// False when a file did not parse or expand, so that its entries are unknown.
    pub is_complete: bool,
    pub errors: Vec<Diagnostic>,
}

impl StackFiles {
    pub fn take_documents(&mut self) -> Vec<Node> {
        let packed = std::mem::take(&mut self.documents);
        packed.iter().map(PackedNode::unpack).collect()
    }

    pub(super) fn existing(existing: Existing, merged: Option<Layered>) -> Self {
        let crate::Declared {
            id,
            path,
            environment,
            ..
        } = existing.declared.clone();
        let id = id.unwrap_or(path);
        // An `@` parts a stack's folder from its workspace.
        let mut errors: Vec<_> = (id.splitn(2, '@'))
            .chain([environment.as_str()])
            .filter_map(|name| bad_name(name, &existing.span))
            .collect();
        let resolved = merged.and_then(|mut merged| {
            super::yaml_stack::expand_for_existing(&mut merged, &environment, &mut errors);
            layers::resolve(merged, &environment, None, &mut errors)
        });
        let (id, environment) = (StackId::new(id), EnvironmentId::new(environment));
        Self {
            id,
            environment,
            existing: Some(existing),
            resolved,
            documents: Vec::new(),
            expansion: Expansion::default(),
            is_complete: true,
            errors,
        }
    }
}
