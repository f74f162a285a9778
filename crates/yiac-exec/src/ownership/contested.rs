//! Refuses to delete what a stack imports.

use std::collections::BTreeSet;

use serde_json::Value;
use yiac_engine::PlanMode;
use yiac_error::place;
use yiac_plan::{Finding, Object, Plan, StackReport, Status};
use yiac_repo::Consumer;
use yiac_stack::Root;
use yiac_types::StackId;

use super::{does, resources, text};
use crate::{Planned, Prepared, Session, Target};

/// The IDs of the accounts that a stack's entries go to, and of those that only its state still needs.
pub fn accounts(target: &Target, root: Option<&Root>) -> BTreeSet<String> {
    let configured = root.into_iter().flat_map(Root::provider_accounts);
    configured
        .chain(target.stack().accounts())
        .map(|it| it.id.clone())
        .collect()
}

/// The ID that names an object from any account, where its cloud has one.
fn full_id(values: &Value) -> Option<String> {
    let id = text(values, "id");
    let arn = Some(text(values, "arn"))
        .filter(|arn| !arn.is_empty())
        .map(str::to_owned);
    // Azure's IDs ignore case.
    arn.or_else(|| {
        (id.starts_with("/subscriptions/") || id.starts_with("projects/"))
            .then(|| id.to_lowercase())
    })
}

fn object(
    resource: &Value,
    plan: &Plan,
    stack: &Prepared,
    accounts: &BTreeSet<String>,
) -> Option<Object> {
    let (address, values) = (text(resource, "address"), &resource["change"]["before"]);
    let full_id = full_id(values);
    let id = full_id.clone().or_else(|| {
        Some(format!(
            "{} {}",
            values["id"].as_str()?,
            text(values, "region")
        ))
    })?;
    Some(Object {
        identity: plan
            .redactor
            .text(format!("{} {id}", text(resource, "type")).trim_end()),
        accounts: if full_id.is_some() {
            BTreeSet::new()
        } else {
            accounts.clone()
        },
        address: plan.redactor.address(address),
        label: plan.redactor.address(&stack.label(address)),
        place: stack
            .code()
            .origin(address)
            .map(|origin| place(&origin.span)),
    })
}

/// What is wrong with a plan's imports and moves. It is found before the gates take the plan, and told after them.
pub struct Refusals {
    findings: Vec<Finding>,
    /// Each deleted object, with the stack and the entry that import it.
    deletes: Vec<(Object, StackId, String)>,
}

impl Refusals {
    pub fn add_to(self, report: &mut StackReport) {
        if !self.findings.is_empty() {
            report.status = Status::Blocked;
        }
        report.findings.extend(self.findings);
        self.deletes
            .iter()
            .for_each(|(object, stack, entry)| report.refuse_delete(object, stack, entry));
        report.refuse_contested(&report.id.clone(), &report.objects.clone());
    }
}

/// Records the plan's objects in `report`, for a comparison with other stacks' plans.
pub fn check(head: &Consumer, stack: &Prepared, plan: &Plan, report: &mut StackReport) -> Refusals {
    let target = stack.target();
    let (accounts, mut deletes) = (accounts(target, stack.code().root()), Vec::new());
    let objects = &mut report.objects;
    for resource in resources(plan) {
        let object = || object(resource, plan, stack, &accounts);
        objects.imported.extend(
            (!resource["change"]["importing"].is_null())
                .then(object)
                .flatten(),
        );
        if let Some(object) = does(resource, "delete").then(object).flatten() {
            let importer = declared_importer(head, target, resource, &accounts);
            deletes.extend(importer.map(|(stack, entry)| (object.clone(), stack, entry)));
            objects.deleted.push(object);
        }
    }
    Refusals {
        findings: super::moves::check(stack, plan, report),
        deletes,
    }
}

/// Another stack whose YAML imports this object, and its entry. That stack need not be part of the run.
fn declared_importer(
    head: &Consumer,
    target: &Target,
    resource: &Value,
    accounts: &BTreeSet<String>,
) -> Option<(StackId, String)> {
    let values = &resource["change"]["before"];
    let mut others = head
        .graph
        .stacks
        .iter()
        .filter(|stack| stack.id != *target.id());
    others.find_map(|stack| {
        let import = stack
            .declared_imports()
            .filter(|it| resource["type"] == it.kind)
            .find(|it| {
                let is_same_account = match &it.location.account {
                    Some(account) => accounts.contains(account),
                    None => stack.environment() == target.stack().environment(),
                };
                let regions = it.location.region.as_deref().zip(values["region"].as_str());
                let is_same_place =
                    is_same_account && regions.is_none_or(|(theirs, own)| theirs == own);
                full_id(values).is_some_and(|id| id.eq_ignore_ascii_case(it.id))
                    || (is_same_place && values["id"] == it.id)
            });
        Some((stack.id.clone(), import?.entry))
    })
}

/// Plans those of the `later` stacks that may import, if `wave` deletes anything. In its own turn, an import would come
/// too late to save the object.
pub async fn plan_importers<'t>(
    session: &Session<'_>,
    mut wave: impl Iterator<Item = &StackReport>,
    later: impl Iterator<Item = Target<'t>>,
) -> Vec<StackReport> {
    let deletes = wave.any(|it| it.status == Status::Changes && !it.objects.deleted.is_empty());
    let importers =
        later.filter(|it| deletes && it.mode == PlanMode::Normal && it.stack().may_import());
    session
        .each(importers, async |target| {
            session.plan(target).await.into_report()
        })
        .await
}

/// Compares one wave's plans with each other, with the `earlier` waves', and with those of the `later` stacks.
pub async fn refuse_contested<'t>(
    session: &Session<'_>,
    wave: &mut [Planned<'t>],
    earlier: &[StackReport],
    later: impl Iterator<Item = Target<'t>>,
) {
    let ahead = plan_importers(session, wave.iter().map(Planned::report), later).await;
    let reports = wave
        .iter()
        .map(Planned::report)
        .chain(earlier)
        .chain(&ahead);
    let all: Vec<_> = reports
        .filter(|it| !it.objects.is_empty())
        .map(|it| (it.id.clone(), it.objects.clone()))
        .collect();
    for planned in wave {
        for (stack, objects) in &all {
            planned.refuse_contested(stack, objects);
        }
    }
}
