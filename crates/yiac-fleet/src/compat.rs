//! Compares a baseline platform with a candidate on every stack of every consumer.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;
use yiac_error::{Error, place};
use yiac_exec::missing_secrets;
use yiac_host::Host;
use yiac_plan::{Place, Problem, Safe, StackReport, Status};
use yiac_repo::{Consumer, Minimums};
use yiac_types::StackId;

use crate::build::{PREVIOUS, PlatformBuild, THIS_BINARY};
use crate::credentials::Credentials;
use crate::github_access::Checkout;
use crate::inspect::Inspected;
use crate::inventory::Member;
use crate::{ComparedStack, Effect, Fleet, credentials, inventory, unless_interrupted};

#[derive(Clone, Copy, PartialEq)]
pub enum StacksToPlan {
    /// Those whose root, modules or gates differ under the candidate.
    Touched,
    All,
}

#[derive(Serialize)]
pub struct Compatibility {
    pub baseline: String,
    pub candidate: String,
    /// The worst first.
    pub consumers: Vec<Judged>,
    /// Why there was nothing to compare, as with a platform's first candidate.
    pub notes: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Judged {
    pub name: String,
    pub verdict: Effect,
    pub stacks: Vec<ComparedStack>,
    /// Why none of its stacks was compared.
    pub errors: Vec<Problem>,
}

impl Judged {
    /// Whether the candidate would stop it, or destroy something of its.
    pub fn is_harmed(&self) -> bool {
        self.verdict == Effect::Broken || self.stacks.iter().any(|stack| !stack.hazards.is_empty())
    }

    pub fn has_gap(&self) -> bool {
        self.verdict == Effect::NotChecked
            || self
                .stacks
                .iter()
                .any(|stack| stack.verdict == Effect::NotChecked)
    }
}

impl Fleet<'_> {
    pub async fn compat(
        &self,
        baseline: &str,
        candidate: Option<&str>,
        to_plan: StacksToPlan,
    ) -> Result<Compatibility, Error> {
        let members = inventory::load(self.inventory)?;
        let mapping = credentials::mapping(self.host, &members)?;
        let is_first = baseline == PREVIOUS && self.previous()?.is_none();
        let mut notes = Vec::from_iter(is_first.then_some("there is no earlier release"));
        notes.extend(
            members
                .is_empty()
                .then_some("the inventory names no consumer"),
        );
        if !notes.is_empty() {
            let (baseline, candidate) = (
                baseline.to_owned(),
                candidate.unwrap_or(THIS_BINARY).to_owned(),
            );
            return Ok(Compatibility {
                baseline,
                candidate,
                consumers: Vec::new(),
                notes,
            });
        }
        let builds = [
            self.build(Some(baseline)).await?,
            self.build(candidate).await?,
        ];
        let judge = async |member: &Member| {
            let compared = self
                .compare(member, &builds, mapping.get(member.name()), to_plan)
                .await;
            let (stacks, errors) = compared.map_or_else(
                |error| (Vec::new(), error.problems()),
                |it| (it, Vec::new()),
            );
            let verdict = stacks
                .iter()
                .map(|stack| stack.verdict)
                .min()
                .unwrap_or_default();
            Judged {
                name: member.name().to_owned(),
                verdict,
                stacks,
                errors,
            }
        };
        let mut consumers = self.each(&members, judge).await;
        // A plan that was cut short says nothing of the candidate.
        unless_interrupted()
            .map_err(|_| Error::failed("interrupted, so there are no verdicts", ""))?;
        consumers.sort_by_key(|it| (it.verdict, !it.is_harmed()));
        let [baseline, candidate] = builds.map(|build| build.name);
        Ok(Compatibility {
            baseline,
            candidate,
            consumers,
            notes,
        })
    }

    async fn compare(
        &self,
        member: &Member,
        [baseline, candidate]: &[PlatformBuild; 2],
        credentials: Option<&Credentials>,
        to_plan: StacksToPlan,
    ) -> Result<Vec<ComparedStack>, Error> {
        let checkout = self.fetch(member, json!({ "contents": "read" })).await?;
        let host = credentials.map_or(checkout.host.clone(), |it| {
            it.grant(checkout.host.clone(), self.host)
        });
        let old: Vec<Inspected> = baseline.ask(&checkout, &host, &["inspect"]).await?;
        let new: Vec<Inspected> = candidate.ask(&checkout, &host, &["inspect"]).await?;
        let mut stacks = Vec::new();
        for id in old
            .iter()
            .chain(&new)
            .map(|stack| &stack.id)
            .collect::<BTreeSet<_>>()
        {
            let [was, is] = [&old, &new].map(|all| all.iter().find(|stack| stack.id == *id));
            let mut stack = ComparedStack::of(id, was, is);
            let is_due = stack.verdict == Effect::Changed
                || (to_plan == StacksToPlan::All && stack.verdict == Effect::Same);
            if is_due && credentials.is_some() {
                self.progress
                    .step(member.name(), &Safe::from_input(format!("planning {id}")));
                match self.plan(baseline, &checkout, &host, id).await {
                    Err((_, problems)) => stack.stop(Effect::NotChecked, "the baseline", problems),
                    Ok(old) => match self.plan(candidate, &checkout, &host, id).await {
                        Err((verdict, problems)) => stack.stop(verdict, "the candidate", problems),
                        Ok(new) => stack.weigh(&old, &new),
                    },
                }
            } else if is_due && stack.verdict == Effect::Same {
                let help = "Add the consumer to REPO_SUBSCRIPTION_MAPPING.";
                stack.stop(
                    Effect::NotChecked,
                    "`--all`",
                    vec![Problem::new("there are no credentials to plan with", help)],
                );
            }
            stacks.push(stack);
        }
        if stacks.is_empty() {
            Err(Error::failed(
                "it has no stack",
                "Remove it from the inventory.",
            ))
        } else {
            Ok(stacks)
        }
    }

    /// A stack is planned alone, so that it reads what its upstreams have applied and does not wait for their plans.
    async fn plan(
        &self,
        build: &PlatformBuild,
        checkout: &Checkout,
        host: &Host,
        id: &StackId,
    ) -> Result<StackReport, (Effect, Vec<Problem>)> {
        let args = ["plan", "--", &globset::escape(id)];
        let stacks = build
            .ask::<StackReport>(checkout, host, &args)
            .await
            .map_err(|error| {
                let (mut problems, secrets) =
                    (error.problems(), self.missing_secrets(checkout, host, id));
                for problem in &mut problems {
                    // The usual help for a missing secret is meant for the stack's owner.
                    if problem
                        .place
                        .as_ref()
                        .is_some_and(|at| secrets.contains(at))
                    {
                        problem.help = Safe::literal(
                            "add it to this consumer's `env` in REPO_SUBSCRIPTION_MAPPING",
                        );
                    }
                }
                (Effect::Broken, problems)
            })?;
        match stacks.into_iter().find(|stack| stack.id == *id) {
            Some(stack) if stack.digest.is_some() => Ok(stack),
            Some(stack) if stack.status == Status::Waiting => {
                let reasons = stack.notes.iter().map(|why| Problem::new(&**why, ""));
                Err((Effect::NotChecked, reasons.collect()))
            }
            Some(stack) => Err((Effect::Broken, stack.errors)),
            None => Err((
                Effect::NotChecked,
                vec![Problem::new("the plan left this stack out", "")],
            )),
        }
    }

    /// Where a stack names each secret that `host` lacks. The build that planned may be any release, and its report
    /// does not say what kind each error is, so this binary reads the stack itself.
    fn missing_secrets(&self, checkout: &Checkout, host: &Host, id: &StackId) -> Vec<Place> {
        let find = || {
            let consumer = Consumer::open(
                &checkout.root,
                self.platform.clone(),
                &checkout.host,
                Minimums::RequiredInCi,
            )
            .ok()?;
            let code = consumer
                .code_of(consumer.graph.find(id)?, host, &Default::default())
                .ok()?;
            Some(missing_secrets(&code, host))
        };
        find()
            .iter()
            .flatten()
            .map(|missing| place(&missing.span))
            .collect()
    }
}
