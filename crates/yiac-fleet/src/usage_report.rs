//! Each consumer's ref and use of modules.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;
use yiac_error::Error;
use yiac_plan::Problem;
use yiac_repo::{Consumer, Minimums};

use crate::inventory::Member;
use crate::version::Version;
use crate::{Fleet, Role, inventory};

#[derive(Default, Serialize)]
pub struct Usage {
    pub name: String,
    pub role: Option<Role>,
    pub r#ref: Option<String>,
    pub stacks: usize,
    pub production: bool,
    /// Whether it has production stacks and is not on a release's tag.
    pub flagged: bool,
    /// The number of entries of each.
    pub modules: BTreeMap<String, usize>,
    /// Why the rest is missing, or may be incomplete.
    pub errors: Vec<Problem>,
}

impl Usage {
    pub(super) fn of(consumer: &Consumer) -> Self {
        let stacks = &consumer.graph.stacks;
        let mut modules = BTreeMap::new();
        stacks
            .iter()
            .flat_map(|stack| stack.modules())
            .for_each(|kind| *modules.entry(kind.to_owned()).or_default() += 1);
        let production = stacks
            .iter()
            .any(|stack| stack.resolved.as_ref().is_some_and(|it| it.production));
        let r#ref = yiac_repo::platform_ref::pinned(consumer);
        let flagged = production
            && !r#ref
                .as_deref()
                .and_then(Version::of)
                .is_some_and(|it| it.is_final);
        let errors = consumer
            .check(&Vec::from_iter(0..stacks.len()))
            .err()
            .map(|error| error.problems());
        Self {
            r#ref,
            stacks: stacks.len(),
            production,
            flagged,
            modules,
            errors: errors.unwrap_or_default(),
            ..Self::default()
        }
    }
}

impl Fleet<'_> {
    pub async fn usage_report(&self) -> Result<Vec<Usage>, Error> {
        let read = async |member: &Member| {
            let checkout = self.fetch(member, json!({ "contents": "read" })).await;
            let usage = checkout
                .and_then(|it| {
                    Ok(Usage::of(&Consumer::open(
                        &it.root,
                        self.platform.clone(),
                        &it.host,
                        Minimums::RequiredInCi,
                    )?))
                })
                .unwrap_or_else(|error| Usage {
                    errors: error.problems(),
                    ..Usage::default()
                });
            Usage {
                name: member.name().to_owned(),
                role: member.role,
                ..usage
            }
        };
        Ok(self.each(&inventory::load(self.inventory)?, read).await)
    }
}
