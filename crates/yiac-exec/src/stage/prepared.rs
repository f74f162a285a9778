//! A stack that has all that a plan needs.

use yiac_engine::{
    Addresses, PlanJson, PlanMode, ROOT_FILE, SavedPlan, State, StateLocking, Workspace,
};
use yiac_error::Error;
use yiac_plan::{Plan, PlanError, Redactor, Safe, Secrets, Warning};
use yiac_stack::Code;

use crate::driver::Loaded;
use crate::inputs::Inputs;
use crate::plan::{StateOnly, Unrefreshed, unmatched};
use crate::redaction::learn_remote_states;
use crate::state::Stored;
use crate::transfer::{self, Assumed};
use crate::{Failure, Goal, Opened, Phase, Session, Target, explain};

pub struct Prepared<'t> {
    opened: Opened<'t>,
    code: Code<'t>,
    inputs: Inputs,
    /// What its plans have had to say beyond their changes.
    notes: Vec<Safe>,
    unrefreshed: Unrefreshed,
    addresses: Addresses,
}

impl<'t> Prepared<'t> {
    pub(super) async fn new(opened: Opened<'t>, loaded: Loaded<'t>) -> Self {
        Self {
            unrefreshed: Unrefreshed::of(&opened).await,
            notes: opened.notes().to_vec(),
            opened,
            code: loaded.code,
            inputs: loaded.inputs,
            addresses: Addresses::default(),
        }
    }

    /// Runs the engine on the user's own terminal, and gives its exit code.
    pub async fn attach(&self, session: &Session<'_>, args: &[&str]) -> Result<i32, Failure> {
        let code = self.workspace().attach(args).await;
        code.map_err(|error| self.explain(session, &error))
    }

    /// Gives a local state to a stack whose first may not be written, or that awaits objects from other stacks. Its plan
    /// is never applied.
    pub(crate) async fn stand_in_for_state(&mut self) -> Result<(), yiac_engine::Error> {
        let (area, Some(root)) = (self.opened.area(), self.code.root_mut()) else {
            return Ok(());
        };
        match self.opened.stored() {
            Stored::Read(_) => return Ok(()),
            Stored::FirstWriteRefused => {
                root.use_scratch_backend();
                let no_arguments = serde_json::json!({});
                area.workspace.connect("local", &no_arguments).await?;
            }
            Stored::Expected(state) => {
                root.use_state_file(&area.workspace.connect_to_copy(state).await?);
            }
        }
        area.load(root, &|_| {}).await
    }

    /// Makes the values that do not exist yet unknown, so that a plan can show the stack's other changes.
    /// Says whether that was all that the stack lacked. Such a plan must never be applied.
    pub(crate) fn leave_missing_values_unknown(&mut self) -> Result<bool, Error> {
        let Some(root) = self.code.root_mut() else {
            return Ok(false);
        };
        if !self.inputs.leave_unknown(root) {
            return Ok(false);
        }
        let path = self.opened.area().workspace.dir.join(ROOT_FILE);
        std::fs::write(&path, root.text()).map_err(|error| Error::file(&path, error))?;
        Ok(true)
    }

    /// Saves a plan, and reads it. `None` if a value from another stack does not exist yet.
    pub(crate) async fn save_plan(
        &mut self,
        session: &Session<'_>,
        locking: StateLocking,
    ) -> Result<Option<Plan>, Failure> {
        if !self.inputs.awaited().is_empty() {
            return Ok(None);
        }
        let target = self.target().clone();
        session.say_of(&target, "planning");
        let (saved, shown) = self.run_plan(session, locking).await?;
        let has_changes = saved.is_worth_reading;
        let state_only = match (target.goal, target.mode) {
            (Goal::Change, PlanMode::Normal) => {
                StateOnly::of(self.workspace(), has_changes, self.assumed()).await
            }
            // A drift scan is about the cloud, which such changes do not touch, and a destroy leaves no state.
            (Goal::DriftScan | Goal::Acceptance, _) | (_, PlanMode::Destroy) => None,
        };
        let is_read_even_if_unchanged = match target.goal {
            Goal::Change => session.gates().read_unchanged_plans(),
            // A scan looks for additions to catalog entries, which are no change.
            Goal::DriftScan | Goal::Acceptance => target.stack().modules().next().is_some(),
        };
        if !has_changes && state_only.is_none() && !is_read_even_if_unchanged {
            return Ok(Some(Plan::default()));
        }
        let json = match shown {
            Some(json) => json,
            None => self.show(session).await?,
        };
        self.learn_remote_states(&json).await;
        let read = json.read(self.secrets_mut()).await;
        let mut plan = read.map_err(|error| match (error, self.addresses.targeted.first()) {
            (PlanError::NoChanges, Some(address)) => unmatched(&self.label(address)),
            (error, _) => Error::failed(error, ""),
        })?;
        // Only a plan job signs in as another than the apply will.
        let is_plan_job = session.host.in_ci() && session.credentials().phase() == Phase::Plan;
        plan.foresight
            .retain_callers(|value| is_plan_job && !saved.apply_identity.contains(value));
        if let Some(state_only) = state_only {
            state_only.add_to(&mut plan, |address| self.label(address));
        }
        transfer::name_sources(&mut plan.changes);
        explain::annotate(&mut plan.changes, &self.code, &plan.redactor);
        Ok(Some(plan))
    }

    /// Plans until all that the plan touches was refreshed. Gives its JSON too, if that had to be read.
    async fn run_plan(
        &mut self,
        session: &Session<'_>,
        locking: StateLocking,
    ) -> Result<(SavedPlan, Option<PlanJson>), Failure> {
        loop {
            let (mode, unrefreshed) = (self.target().mode, self.unrefreshed.keys());
            let saved = match self
                .workspace()
                .plan_with(mode, locking, unrefreshed, &self.addresses)
                .await
            {
                Ok(saved) => saved,
                Err(error) => {
                    // A condition may have failed on a value that is out of date.
                    if self.skipped_refreshes() > 0 && self.unrefreshed.clear() {
                        continue;
                    }
                    // The error may quote what a data source gave, which the failed plan holds.
                    if let Some(json) = self.workspace().show_failed().await {
                        self.learn_remote_states(&json).await;
                        json.add_secrets_to(self.secrets_mut()).await;
                    }
                    return Err(self.explain(session, &error));
                }
            };
            if self.skipped_refreshes() == 0 || !saved.is_worth_reading {
                return Ok((saved, None));
            }
            let json = self.show(session).await?;
            if !self.unrefreshed.remove_touched(&json, &self.opened).await {
                return Ok((saved, Some(json)));
            }
        }
    }

    /// How many objects its last plan took as the state has them.
    pub(crate) fn skipped_refreshes(&self) -> usize {
        self.workspace().skipped_refreshes()
    }

    async fn show(&self, session: &Session<'_>) -> Result<PlanJson, Failure> {
        let json = self.workspace().show().await;
        let json = json.map_err(|error| self.explain(session, &error))?;
        Ok(self.assumed().trim(json))
    }

    pub(crate) fn assumed(&self) -> &Assumed<'t> {
        self.opened.assumed()
    }

    /// Learns the secrets of the other states that a plan reads.
    async fn learn_remote_states(&mut self, plan: &PlanJson) {
        let notes = learn_remote_states(self.opened.area_mut(), &plan.remote_states().await).await;
        self.notes.extend(notes);
    }

    /// The warnings of the last plan or apply. Its secrets must have been learned by now.
    pub(crate) fn warnings(&self) -> Vec<Warning> {
        let mut messages = self.workspace().warnings();
        // The report says in its own words that a plan is partial.
        messages.retain(|it| self.addresses.targeted.is_empty() || !it.is_about_targeting());
        if messages.is_empty() {
            return Vec::new();
        }
        explain::warnings(&messages, &self.code, &self.redactor())
    }

    pub(crate) fn explain(&self, session: &Session, error: &yiac_engine::Error) -> Failure {
        self.opened.explain_in(session, error, &self.code)
    }

    /// What the plan calls the resource at an address.
    pub(crate) fn label(&self, address: &str) -> String {
        explain::label(&self.code, address)
    }

    pub(crate) fn redactor(&self) -> Redactor {
        self.opened.redactor()
    }

    pub(crate) fn target(&self) -> &Target<'t> {
        self.opened.target()
    }

    /// The state as it was when the stack was opened.
    pub(crate) fn state(&self) -> &State {
        self.opened.state()
    }

    pub(crate) fn code(&self) -> &Code<'t> {
        &self.code
    }

    /// What its plans replace, and what they are confined to.
    pub(crate) fn addresses(&self) -> &Addresses {
        &self.addresses
    }

    pub(crate) fn addresses_mut(&mut self) -> &mut Addresses {
        &mut self.addresses
    }

    pub(crate) fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub(crate) fn notes(&self) -> &[Safe] {
        &self.notes
    }

    pub(crate) fn workspace(&self) -> &Workspace {
        &self.opened.area().workspace
    }

    pub(crate) fn secrets(&self) -> &Secrets {
        &self.opened.area().secrets
    }

    pub(crate) fn secrets_mut(&mut self) -> &mut Secrets {
        &mut self.opened.area_mut().secrets
    }
}
