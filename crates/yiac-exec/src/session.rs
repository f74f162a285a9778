//! What the stacks of one command or job share.

use std::cell::OnceCell;
use std::rc::Rc;

use secrecy::SecretString;
use tokio::sync::RwLock;
use yiac_engine::{Machine, StateLocking};
use yiac_error::Error;
use yiac_gates::Policies;
use yiac_host::Host;
use yiac_identity::Phase;
use yiac_plan::{Safe, StackReport, Status};
use yiac_repo::Consumer;

use crate::credentials::Credentials;
use crate::{
    ApplyOptions, Explainer, Gates, Goal, LastApplied, Opened, Planned, Target, Toolchain, apply,
    drift, plan,
};

/// Told what is happening as it happens.
pub trait Progress {
    fn step(&self, stack: &str, doing: &Safe);
    fn finish(&self, stack: &str, outcome: &Safe);
}

pub struct Session<'a> {
    /// The commit that is checked out.
    pub consumer: &'a Consumer,
    pub host: &'a Host,
    pub progress: &'a dyn Progress,
    toolchain: Rc<Toolchain<'a>>,
    credentials: Credentials<'a>,
    gates: Gates<'a>,
    explainer: Rc<Explainer>,
    machine: Machine,
    /// Those of every stack, which only `drift --accept` asks for.
    pub(crate) all_secrets: OnceCell<Vec<SecretString>>,
    /// Secrets that come from outside the stacks.
    pub(crate) secrets: Vec<String>,
    handovers: RwLock<()>,
}

impl<'a> Session<'a> {
    /// `phase` chooses the identity that stacks sign in with.
    pub fn new(
        consumer: &'a Consumer,
        host: &'a Host,
        progress: &'a dyn Progress,
        phase: Phase,
        machine: Machine,
    ) -> Self {
        let explainer = Rc::new(Explainer::load(&*consumer.platform));
        let toolchain = Rc::new(Toolchain::new(
            consumer,
            host,
            progress,
            machine,
            explainer.clone(),
        ));
        Self {
            consumer,
            host,
            progress,
            credentials: Credentials::new(
                host,
                phase,
                explainer.clone(),
                &consumer.graph.rules().accounts,
            ),
            gates: Gates::new(consumer, host, toolchain.clone()),
            toolchain,
            explainer,
            machine,
            all_secrets: OnceCell::new(),
            secrets: Vec::new(),
            handovers: RwLock::default(),
        }
    }

    /// A session like this one, for another version of the consumer's files.
    pub fn on<'c>(&'c self, consumer: &'c Consumer) -> Session<'c> {
        let phase = self.credentials.phase();
        Session::new(consumer, self.host, self.progress, phase, self.machine)
    }

    /// Holds every plan to these policies too, as `--policy` asks.
    pub fn with_policies(mut self, policies: Vec<Policies>) -> Self {
        self.gates.add_policies(policies);
        self
    }

    /// Hides these too, wherever a stack's plan or its errors hold a copy.
    pub fn with_secrets(mut self, secrets: impl IntoIterator<Item = String>) -> Self {
        self.secrets.extend(secrets);
        self
    }

    /// Reads a stack's state, for a command that does not plan.
    pub async fn open<'t>(&self, target: &Target<'t>) -> Result<Opened<'t>, Error> {
        Ok(Opened::open(self, target).await?)
    }

    /// Plans a stack and judges the plan. Whatever stops the stack is in its report.
    pub async fn plan<'t>(&self, target: Target<'t>) -> Planned<'t> {
        plan::plan(self, target).await
    }

    /// Applies the saved plan, if the stack has one that may be applied.
    pub async fn apply(&self, planned: Planned<'_>, options: &ApplyOptions) -> StackReport {
        apply::apply(self, planned, options).await
    }

    /// Plans a stack with no gates, to find its drift.
    pub async fn scan(&self, target: Target<'_>, last_applied: LastApplied) -> StackReport {
        let goal = Goal::DriftScan;
        drift::scan(self, Target { goal, ..target }, last_applied).await
    }

    /// A scan whose report also has its `mismatches`.
    pub async fn scan_values(&self, target: Target<'_>) -> StackReport {
        let goal = Goal::Acceptance;
        drift::scan(self, Target { goal, ..target }, LastApplied::Unknown).await
    }

    /// Works on as many items at once as the machine allows. Results keep the items' order.
    pub async fn each<T, R>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl AsyncFn(T) -> R,
    ) -> Vec<R> {
        yiac_host::parallel::each(items, self.machine.jobs, work).await
    }

    pub fn say(&self, stack: &str, doing: &str) {
        self.progress.step(stack, &Safe::from_input(doing));
    }

    /// Says nothing of a visit, since that stack may have a line of its own, or have ended.
    pub(crate) fn say_of(&self, target: &Target, doing: &str) {
        if !target.is_visited {
            self.say(target.id(), doing);
        }
    }

    /// A move between stacks holds this alone, so that no plan of either holds its lock or sees it half done.
    pub(crate) fn handovers(&self) -> &RwLock<()> {
        &self.handovers
    }

    pub fn toolchain(&self) -> &Toolchain<'a> {
        &self.toolchain
    }

    pub fn gates(&self) -> &Gates<'a> {
        &self.gates
    }

    pub fn explainer(&self) -> &Explainer {
        &self.explainer
    }

    pub(crate) fn credentials(&self) -> &Credentials<'a> {
        &self.credentials
    }

    /// For a plan that this session could go on to apply.
    pub(crate) fn locking(&self) -> StateLocking {
        match self.credentials.phase() {
            Phase::Plan => StateLocking::Unlocked,
            Phase::Apply => StateLocking::Locked,
        }
    }

    pub(crate) fn finish(&self, report: &StackReport) {
        let outcome = match report.status {
            Status::Changes | Status::Unchanged | Status::Applied => report.summary(),
            other => other.word().to_owned(),
        };
        self.progress.finish(&report.id, &Safe::from_input(outcome));
    }
}
