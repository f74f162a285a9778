//! Keeps a destroy from removing the storage of a state, or an identity of the pipeline, that is still in use.

use std::collections::BTreeSet;

use yiac_config::Resolved;
use yiac_engine::{Instance, State};
use yiac_error::Error;
use yiac_stack::Stack;
use yiac_types::StackId;

use crate::{Session, Target};

/// What a stack holds for stacks to run on, in the order in which a destroy removes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Foundation {
    Nothing,
    Identity,
    Storage,
}

/// A resource that may be a foundation.
enum Held {
    /// With the start of `Backend::location` for the states in it.
    Storage(String),
    /// With each way in which an account's settings may name it.
    Identity(Vec<String>),
}

fn held(instance: Instance) -> Option<Held> {
    let text = |name: &str| {
        instance.attributes()[name]
            .as_str()
            .filter(|it| !it.is_empty())
    };
    Some(match instance.kind {
        "aws_s3_bucket" => Held::Storage(format!("s3://{}/", text("bucket")?)),
        "google_storage_bucket" => Held::Storage(format!("gcs://{}/", text("name")?)),
        "azurerm_storage_account" => Held::Storage(format!("azurerm://{}/", text("name")?)),
        "azurerm_storage_container" => {
            let account = text("storage_account_name")
                .or_else(|| text("storage_account_id")?.rsplit('/').next())?;
            Held::Storage(format!("azurerm://{account}/{}/", text("name")?))
        }
        "aws_iam_role" => {
            let (arn, name) = (text("arn")?, text("name")?);
            let (account, path) = (arn.split(':').nth(4)?, arn.split_once(":role/")?.1);
            Held::Identity(vec![
                arn.to_owned(),
                in_account(name, account),
                in_account(path, account),
            ])
        }
        "google_service_account" => Held::Identity(vec![
            text("email")?.to_owned(),
            in_account(text("account_id")?, text("project")?),
        ]),
        "azurerm_user_assigned_identity"
        | "azuread_application"
        | "azuread_application_registration" => Held::Identity(vec![text("client_id")?.to_owned()]),
        _ => return None,
    })
}

fn in_account(name: &str, account: &str) -> String {
    format!("{name} in {account}")
}

/// The most that `stack` needs of these resources.
fn needs(stack: &Stack, held: &[Held]) -> Foundation {
    let Some(Resolved { backend, .. }) = &stack.resolved else {
        return Foundation::Nothing;
    };
    let mut identities = BTreeSet::new();
    for account in stack.accounts().chain(&backend.account) {
        for name in account
            .identities()
            .into_iter()
            .filter_map(|(_, name)| name)
        {
            identities.extend([name.to_owned(), in_account(name, &account.id)]);
        }
    }
    let need = |held: &Held| match held {
        Held::Storage(start) if backend.location().starts_with(start) => Foundation::Storage,
        Held::Identity(names) if names.iter().any(|name| identities.contains(name)) => {
            Foundation::Identity
        }
        _ => Foundation::Nothing,
    };
    held.iter().map(need).max().unwrap_or(Foundation::Nothing)
}

/// `None` if the stack's state cannot be read.
async fn has_resources(session: &Session<'_>, target: &Target<'_>) -> Option<bool> {
    let opened = session.open(target).await;
    session.progress.finish(target.id(), &Default::default());
    Some(opened.ok()?.state().has_resources())
}

/// The stacks that run on what one stack holds.
pub struct Tenants<'a>(Vec<(Target<'a>, Foundation)>);

impl<'a> Tenants<'a> {
    /// Those among the stacks of `holder`'s commit and of `head` that need a resource of `state`. `holder` may be one.
    pub(crate) fn of(holder: &Target<'a>, state: &State, head: &'a yiac_repo::Consumer) -> Self {
        let held: Vec<_> = state.instances().filter_map(held).collect();
        let consumers = [holder.consumer]
            .into_iter()
            .chain(holder.is_deleted(head).then_some(head));
        let all =
            consumers.flat_map(|it| (0..it.graph.stacks.len()).map(move |at| Target::new(it, at)));
        let all = all
            .filter(|_| !held.is_empty())
            .map(|target| (needs(target.stack(), &held), target));
        Self(
            all.filter(|(need, _)| *need != Foundation::Nothing)
                .map(|(need, target)| (target, need))
                .collect(),
        )
    }

    pub fn greatest_need(&self) -> Foundation {
        self.0
            .iter()
            .map(|(_, need)| *need)
            .max()
            .unwrap_or(Foundation::Nothing)
    }

    pub fn without(mut self, is_excused: impl Fn(&Target) -> bool) -> Self {
        self.0.retain(|(target, _)| !is_excused(target));
        self
    }

    /// Leaves out the tenants whose state is empty. One whose state cannot be read stays, and so does `holder`.
    pub async fn with_resources(self, session: &Session<'_>, holder: &Target<'_>) -> Self {
        self.retain(session, async |target, _| {
            target.id() == holder.id() || has_resources(session, target).await != Some(false)
        })
        .await
    }

    /// For a deleted `holder`, leaves out the stacks of its last commit that have since been destroyed or have moved.
    pub(crate) async fn that_remain(self, session: &Session<'_>, holder: &Target<'_>) -> Self {
        let head = session.consumer;
        self.retain(session, async |target, need| {
            if !target.is_deleted(head) || target.id() == holder.id() {
                return true;
            }
            let has_moved = match head.graph.find(target.id()) {
                None => false,
                // A migration leaves the old state behind, so only the new one shows that it was done.
                Some(at) if need == Foundation::Storage => {
                    has_resources(session, &Target::new(head, at)).await == Some(true)
                }
                Some(_) => true,
            };
            !has_moved && has_resources(session, target).await != Some(false)
        })
        .await
    }

    async fn retain(
        self,
        session: &Session<'_>,
        stays: impl AsyncFn(&Target<'a>, Foundation) -> bool,
    ) -> Self {
        let kept = session.each(self.0, async |(target, need)| {
            stays(&target, need).await.then_some((target, need))
        });
        Self(kept.await.into_iter().flatten().collect())
    }

    /// Refuses to destroy `holder` if any of these is left.
    pub fn refuse(self, holder: &Target) -> Result<(), Error> {
        let (own, others): (Vec<_>, Vec<_>) = self
            .0
            .into_iter()
            .partition(|(it, _)| it.id() == holder.id());
        let others = Self(others);
        let what = match others.greatest_need() {
            Foundation::Storage => "the storage of the state",
            Foundation::Identity => "a pipeline identity",
            Foundation::Nothing if Self(own).greatest_need() == Foundation::Storage => {
                return Err(Error::blocked(
                    "it holds the storage of its own state, so a destroy could not finish",
                    format!(
                        "Give it `backend: {{type: local}}`, run `yiac migrate {}`, and destroy it from that machine.",
                        holder.id()
                    ),
                ));
            }
            Foundation::Nothing => return Ok(()),
        };
        let ids: BTreeSet<_> = others.0.iter().map(|(it, _)| it.id()).collect();
        Err(Error::blocked(
            format!(
                "it holds {what} of {}",
                yiac_plan::some_of(ids.into_iter().map(StackId::as_str))
            ),
            "Destroy those first, or move them to other storage and identities. Then run again.",
        ))
    }
}
