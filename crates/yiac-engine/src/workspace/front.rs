//! Runs a work folder's commands behind the provider front, and goes on without it where it cannot serve.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, MutexGuard, PoisonError};

use yiac_front::{Front, ObjectKey, Outcome, Package, Rules, Surroundings};

use super::Workspace;
use crate::front::{Purpose, survey};
use crate::output::Output;
use crate::{Error, Event, Lock, Message, Provider, private_temp};

#[derive(Default)]
pub(super) struct Fronted {
    /// The providers that the front runs. With none, there is no front.
    pub packages: Vec<Arc<Package>>,
    /// Whether `init` left them out, so that the engine has no copy of its own.
    pub replaces_install: bool,
    /// The state may have types that the code no longer names.
    pub types_in_state: BTreeSet<String>,
    pub skipped_refreshes: usize,
}

impl Fronted {
    pub fn not_installed(&self) -> &[Arc<Package>] {
        match self.replaces_install {
            true => &self.packages,
            false => &[],
        }
    }
}

/// What a command asks of the front.
pub(super) struct Needs {
    pub purpose: Purpose,
    pub starts_providers: bool,
    pub unrefreshed: HashSet<ObjectKey>,
}

impl Needs {
    /// For a command that asks providers for their schemas at most.
    pub fn schemas() -> Self {
        Self {
            purpose: Purpose::Other,
            starts_providers: false,
            unrefreshed: HashSet::new(),
        }
    }

    pub fn providers() -> Self {
        Self {
            starts_providers: true,
            ..Self::schemas()
        }
    }
}

impl Workspace {
    pub(super) fn fronted(&self) -> MutexGuard<'_, Fronted> {
        self.fronted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many objects the last plan took as the state has them, whether or not it failed.
    pub fn skipped_refreshes(&self) -> usize {
        self.fronted().skipped_refreshes
    }

    pub fn has_front(&self) -> bool {
        !self.fronted().packages.is_empty()
    }

    /// From now on the front runs those of these providers that it can, unless it is off.
    pub(super) async fn put_behind_front(&self, providers: &[Provider]) {
        let mut packages = Vec::new();
        if self.engine.may_use_front() {
            for provider in providers {
                packages.extend(self.engine.package(provider).await);
            }
        }
        self.fronted().packages = packages;
    }

    /// From now on the engine runs its providers itself.
    pub(super) async fn leave_front(&self) -> Result<(), Error> {
        self.fronted().packages.clear();
        self.install_providers().await
    }

    /// Gives the engine copies of its own, which it needs whenever it runs without the front.
    pub(super) async fn install_providers(&self) -> Result<(), Error> {
        let must_install = std::mem::take(&mut self.fronted().replaces_install);
        if must_install {
            self.init_own_folder().await?;
            self.place_fetched_modules()?;
        }
        Ok(())
    }

    /// Runs a command once, behind the front if there is one.
    pub(super) async fn run_fronted(
        &self,
        args: &[&str],
        needs: Needs,
        on_event: &dyn Fn(Event),
    ) -> Result<(Output, Outcome), Error> {
        let packages = self.fronted().packages.clone();
        if packages.is_empty() {
            let output = self.run_on(&self.engine, args, on_event).await?;
            return Ok((output, Outcome::default()));
        }
        let sockets = private_temp()?;
        let front = match Front::start(&packages, self.rules(needs), sockets.path()) {
            Ok(front) => front,
            Err(error) => {
                tracing::debug!("the provider front did not start: {error}");
                self.leave_front().await?;
                let output = self.run_on(&self.engine, args, on_event).await?;
                return Ok((output, Outcome::default()));
            }
        };
        let mut engine = self.engine.clone();
        let addresses = yiac_front::addresses(&packages, sockets.path());
        engine
            .env
            .insert(yiac_front::VARIABLE.into(), addresses.into());
        let output = self.run_on(&engine, args, on_event).await;
        let outcome = front.stop().await;
        let mut output = output?;
        if !output.errors.is_empty() {
            output.errors.extend(explain(&outcome));
        }
        Ok((output, outcome))
    }

    /// For a command that changes nothing. If the front may be why it failed, it runs again without the front.
    pub(super) async fn run_or_leave_front(
        &self,
        args: &[&str],
        needs: Needs,
    ) -> Result<(Output, Outcome), Error> {
        let (output, outcome) = self.run_fronted(args, needs, &|_| {}).await?;
        if !self.has_front() || !may_be_our_doing(&output.errors, &outcome) {
            return Ok((output, outcome));
        }
        let why = outcome
            .fault
            .as_deref()
            .unwrap_or("the engine failed early");
        tracing::debug!(
            "running `{}` again without the provider front: {why}",
            args[0]
        );
        self.leave_front().await?;
        self.run_fronted(args, Needs::schemas(), &|_| {}).await
    }

    /// Whether a module's `test` or `validate` passes behind the front. If it does not, only a run without it can say why.
    pub async fn passes_behind_front(
        &self,
        args: &[&str],
        providers: &[Provider],
    ) -> Result<bool, Error> {
        self.put_behind_front(providers).await;
        if !self.has_front() {
            return Ok(false);
        }
        let needs = Needs {
            purpose: Purpose::PlanToApply,
            ..Needs::providers()
        };
        let (output, _) = self.run_fronted(args, needs, &|_| {}).await?;
        Ok(output.code == Some(0))
    }

    fn rules(&self, needs: Needs) -> Rules {
        let fronted = self.fronted();
        let (packages, in_state) = (fronted.packages.clone(), fronted.types_in_state.clone());
        let survey = move |engine: &Surroundings| {
            let mut words = survey(engine, &packages, needs.purpose)?;
            words.extend(in_state.iter().cloned());
            Ok(words)
        };
        Rules {
            survey: Arc::new(survey),
            starts_providers: needs.starts_providers,
            unrefreshed: needs.unrefreshed,
            callers: self.callers.clone(),
        }
    }
}

/// Once a provider is configured, the code has been checked against its schemas, and a second try would repeat every
/// refresh. Before that, an error that is about no resource may come from a schema that was cut.
fn may_be_our_doing(errors: &[Message], outcome: &Outcome) -> bool {
    let is_early = |error: &Message| {
        !outcome.has_configured && error.address.is_none() && Lock::in_message(error).is_none()
    };
    errors
        .iter()
        .any(|error| outcome.fault.is_some() || is_early(error) || error.lacks_schema())
}

/// The engine only knows that a provider did not answer.
fn explain(outcome: &Outcome) -> impl Iterator<Item = Message> {
    let crashes = outcome.crashes.iter().map(|(address, report)| Message {
        summary: format!("The provider {address} crashed").as_str().into(),
        detail: report.as_str().into(),
        is_from_provider: true,
        ..Message::default()
    });
    let fault = outcome.fault.iter().map(|why| Message {
        summary: "The provider front could not serve the engine".into(),
        detail: format!("{why}. Set YIAC_PROVIDER_FRONT=off to run without it.")
            .as_str()
            .into(),
        ..Message::default()
    });
    crashes.chain(fault)
}
