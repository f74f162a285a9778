//! The checks that only today's commit must pass. An earlier one is loaded to compare with it, or to destroy a stack
//! that was deleted, and a mistake there must not stand in the way of its own repair.

mod deprecated;
mod moves;
mod retyped;
mod transfers;
mod unique_names;
mod versions;

use std::collections::BTreeMap;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use yiac_config::{Diagnostic, Shape, Tree, load_yaml, typed};

use crate::StackGraph;

pub use transfers::BY_FORGET_AND_IMPORT;

const TYPES_FILE: &str = "config/types.yaml";

/// What the platform knows of resource types, and their schemas do not say.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Types {
    unique_names: BTreeMap<String, unique_names::UniqueName>,
    conversions: moves::Conversions,
}

impl Types {
    /// A platform's checkout may be from before the file existed.
    fn load(platform: &dyn Tree, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        platform.read(TYPES_FILE).ok()?;
        let document = load_yaml(platform, TYPES_FILE, errors)?.pop()?;
        typed(&document, &Shape::of::<Self>(), errors)
    }
}

impl StackGraph {
    /// Adds to each stack's errors.
    pub fn check_present(&mut self, platform: &dyn Tree) {
        self.is_present = true;
        self.errors.extend(self.breaches_without_stacks());
        let types = Types::load(platform, &mut self.errors).unwrap_or_default();
        for (at, error) in unique_names::check(self, &types.unique_names) {
            self.stacks[at].errors.push(error);
        }
        for (at, error) in transfers::check(self) {
            self.stacks[at].errors.push(error);
        }
        self.stacks.par_iter_mut().for_each(|stack| {
            let found = [
                moves::check(stack, &self.catalog, &types.conversions),
                versions::check(stack, &self.catalog),
            ];
            stack.errors.extend(found.concat());
            let breaches = stack.resolved.iter().flat_map(|it| &it.breaches);
            stack.errors.extend(breaches.cloned());
            stack.errors.append(&mut stack.misleading);
        });
    }
}
