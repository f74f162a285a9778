//! A stack whose backend is initialised, and whose state is read.

use yiac_config::Backend;
use yiac_engine::{Lock, PlanJson, PlanMode, State, StateLocking, Workspace};
use yiac_error::Error;
use yiac_plan::{Redactor, Safe};
use yiac_repo::store::stored_schemas;
use yiac_stack::{Code, Root};

use super::WorkArea;
use crate::inputs::{Inputs, read_existing_stacks};
use crate::redaction::learn_remote_states;
use crate::state::{self, Stored};
use crate::transfer::{self, Assumed};
use crate::{Exports, Failure, Outputs, Prepared, Session, Target, driver};

pub struct Opened<'t> {
    target: Target<'t>,
    area: WorkArea,
    stored: Stored,
    assumed: Assumed<'t>,
    /// What has been found to say of it, beyond its changes.
    notes: Vec<Safe>,
}

impl<'t> Opened<'t> {
    pub(crate) async fn open(session: &Session<'_>, target: &Target<'t>) -> Result<Self, Failure> {
        target.consumer.check(&[target.at])?;
        if yiac_engine::is_interrupted() {
            return Err(Error::failed("interrupted before it began", "").into());
        }
        session.say_of(target, "reading state");
        let mut area = WorkArea::open(session, target).await?;
        let stored = driver::open(session, target, &mut area).await?;
        Ok(Self {
            target: target.clone(),
            area,
            stored,
            assumed: Assumed::default(),
            notes: Vec::new(),
        })
    }

    /// Puts the stack's code, credentials, secrets, providers and other stacks' values in place.
    pub async fn prepare(mut self, session: &Session<'_>) -> Result<Prepared<'t>, Failure> {
        let loaded = driver::prepare(session, &mut self).await?;
        Ok(Prepared::new(self, loaded).await)
    }

    /// Its outputs, redacted.
    pub async fn outputs(mut self, session: &Session<'_>) -> Result<Outputs, Failure> {
        // Terragrunt drops the mark from a sensitive output that it passes on.
        if let Some(code) = self.own_code() {
            read_existing_stacks(session, &mut self, &code, &mut Inputs::default()).await?;
        }
        let remotes = self.state().remote_states();
        learn_remote_states(&mut self.area, &remotes).await;
        let Target { consumer, at, .. } = self.target;
        let schemas = stored_schemas(consumer, &[at], session.host);
        let mut secrets = self.area.secrets;
        secrets.add_ordinary_exports(consumer.graph.ordinary_exports(at, &schemas));
        Ok(Outputs::read(
            self.target.stack(),
            self.stored.state(),
            secrets,
        ))
    }

    /// Its outputs as they are, for comparing.
    pub fn exports(&self) -> Exports {
        Exports::of(self.state())
    }

    /// The lock on the state that was last read, if anyone holds it.
    pub async fn lock(&self, session: &Session<'_>) -> Result<Option<Lock>, Failure> {
        let lock = self.area.workspace.lock().await;
        lock.map_err(|error| self.explain(session, &error))
    }

    pub async fn unlock(&self, session: &Session<'_>, lock: &Lock) -> Result<(), Failure> {
        let unlocked = self.area.workspace.unlock(lock).await;
        unlocked.map_err(|error| self.explain(session, &error))
    }

    /// Plans, and never applies, some other root in a scratch folder, with this stack's credentials.
    pub async fn probe(
        mut self,
        session: &Session<'_>,
        mut root: Root,
    ) -> Result<PlanJson, Failure> {
        let explain = |error| session.explainer().explain_alone(&error);
        let scratch = yiac_engine::private_temp().map_err(explain)?;
        let engine = self.area.workspace.engine.clone();
        self.area.workspace = Workspace::open(engine, scratch.path().into()).map_err(explain)?;
        session
            .credentials()
            .sign_in_root(&mut root, &mut self.area)
            .await?;
        let planned = async {
            self.area.load(&root, &|_| {}).await?;
            self.area
                .workspace
                .plan(
                    PlanMode::Normal,
                    StateLocking::Unlocked,
                    &Default::default(),
                )
                .await?;
            self.area.workspace.show().await
        };
        planned
            .await
            .map_err(|error| self.explain_in(session, &error, &Code::from(&root)))
    }

    /// Knows the secrets that the stack was given, and those of its state.
    pub fn redactor(&self) -> Redactor {
        self.area.redactor(self.state())
    }

    /// Points the work folder at another backend, and reads the state there. `reconnect` points it back.
    pub(crate) async fn connect_to(
        &mut self,
        session: &Session<'_>,
        backend: &Backend,
    ) -> Result<Stored, Failure> {
        state::connect(session, &mut self.area, backend, self.stored.state()).await
    }

    pub(crate) async fn reconnect(&mut self, session: &Session<'_>) -> Result<(), Failure> {
        self.stored = self
            .connect_to(session, &self.target.resolved()?.backend)
            .await?;
        Ok(())
    }

    /// Refuses a stack that has objects on their way to or from another.
    pub async fn refuse_unfinished_move(&self, session: &Session<'_>) -> Result<(), Failure> {
        transfer::refuse_unfinished(self)?;
        transfer::refuse_awaited(session, self).await
    }

    /// Has its plans take some handovers as done. `expected` is its state after those that bring it objects.
    pub(crate) fn assume(&mut self, assumed: Assumed<'t>, expected: Option<State>) {
        if assumed.has_outgoing() {
            // The plan will be read without the objects that leave, and others may hold copies of their secrets.
            self.stored.state().add_secrets_to(&mut self.area.secrets);
        }
        self.assumed = assumed;
        if let Some(state) = expected {
            self.stored = Stored::Expected(state);
        }
    }

    pub(crate) fn assumed(&self) -> &Assumed<'t> {
        &self.assumed
    }

    pub(crate) fn learn_state_secrets(&mut self, other: &State) {
        other.add_secrets_to(&mut self.area.secrets);
    }

    pub(crate) fn add_notes(&mut self, notes: impl IntoIterator<Item = Safe>) {
        self.notes.extend(notes);
    }

    pub(crate) fn notes(&self) -> &[Safe] {
        &self.notes
    }

    pub(crate) fn into_state(self) -> State {
        match self.stored {
            Stored::Read(state) | Stored::Expected(state) => state,
            Stored::FirstWriteRefused => State::default(),
        }
    }

    pub(crate) fn target(&self) -> &Target<'t> {
        &self.target
    }

    pub(crate) fn state(&self) -> &State {
        self.stored.state()
    }

    pub(super) fn stored(&self) -> &Stored {
        &self.stored
    }

    pub(crate) fn area(&self) -> &WorkArea {
        &self.area
    }

    pub(crate) fn area_mut(&mut self) -> &mut WorkArea {
        &mut self.area
    }

    pub(crate) fn explain(&self, session: &Session, error: &yiac_engine::Error) -> Failure {
        self.area
            .explain(session, error, self.own_code().as_ref(), self.state())
    }

    /// For an error from after `code` was put in place.
    pub(crate) fn explain_in(
        &self,
        session: &Session,
        error: &yiac_engine::Error,
        code: &Code,
    ) -> Failure {
        self.area.explain(session, error, Some(code), self.state())
    }

    /// A YAML stack has no code until it is prepared.
    fn own_code(&self) -> Option<Code<'t>> {
        self.target.stack().source.existing().map(Code::Existing)
    }
}
