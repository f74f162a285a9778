//! What the platform team asks of each consumer.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;
use yiac_config::{Waiver, has_expired};
use yiac_error::Error;
use yiac_plan::Problem;
use yiac_repo::{Consumer, Minimums};
use yiac_types::{EnvironmentId, StackId};

use crate::inventory::Member;
use crate::version::Version;
use crate::{Activity, Fleet, Role, inventory};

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
    /// The waivers that have not expired, with the first to expire first.
    pub waivers: Vec<LiveWaiver>,
    /// The settings that are below a floor, or that name an account which it may not use.
    pub breaches: Vec<Problem>,
    /// `None` for a folder, and for a repository whose records could not be read.
    pub activity: Option<Activity>,
    #[serde(skip)]
    environments: BTreeMap<StackId, EnvironmentId>,
    /// Why the rest is missing, or may be incomplete.
    pub errors: Vec<Problem>,
}

#[derive(Serialize)]
pub struct LiveWaiver {
    #[serde(flatten)]
    pub waiver: Waiver,
    /// The stacks whose settings have it.
    pub stacks: Vec<StackId>,
}

fn live_waivers(consumer: &Consumer) -> Vec<LiveWaiver> {
    let (today, mut all) = (yiac_exec::today(), BTreeMap::new());
    for stack in &consumer.graph.stacks {
        let waivers = stack
            .resolved
            .iter()
            .flat_map(|it| &it.settings.gating.waivers);
        for waiver in waivers.filter(|it| !has_expired(&it.expires, today)) {
            let key = (
                &waiver.expires,
                &waiver.policy,
                &waiver.resource,
                waiver.terms(),
            );
            let live = all.entry(key).or_insert_with(|| LiveWaiver {
                waiver: waiver.clone(),
                stacks: Vec::new(),
            });
            live.stacks.push(stack.id.clone());
        }
    }
    all.into_values().collect()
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
        let breaches = consumer.graph.breaches().into_iter().map(|it| it.error);
        let breaches = Error::Input(breaches.collect()).problems();
        let checked = consumer.check(&Vec::from_iter(0..stacks.len()));
        let mut errors = checked.err().map(|it| it.problems()).unwrap_or_default();
        errors.retain(|error| {
            !breaches
                .iter()
                .any(|it| (&it.message, &it.place) == (&error.message, &error.place))
        });
        Self {
            r#ref,
            stacks: stacks.len(),
            production,
            flagged,
            modules,
            waivers: live_waivers(consumer),
            breaches,
            environments: stacks
                .iter()
                .map(|it| (it.id.clone(), it.environment().clone()))
                .collect(),
            errors,
            ..Self::default()
        }
    }
}

impl Fleet<'_> {
    pub async fn usage_report(&self) -> Result<Vec<Usage>, Error> {
        let read = async |member: &Member| {
            let checkout = self.fetch(member, json!({ "contents": "read" })).await;
            let mut usage = checkout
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
            if let Some(repository) = member.repository.as_ref().filter(|_| usage.stacks > 0) {
                match self.activity(repository, &usage.environments).await {
                    Ok(activity) => usage.activity = Some(activity),
                    Err(error) => usage.errors.push(Problem::new(
                        format!("its applies and drift were not read: {}", error.summary()),
                        "Let the token or the App read `actions`, `deployments` and `issues`.",
                    )),
                }
            }
            Usage {
                name: member.name().to_owned(),
                role: member.role,
                ..usage
            }
        };
        Ok(self.each(&inventory::load(self.inventory)?, read).await)
    }
}
