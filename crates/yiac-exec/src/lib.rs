//! Runs the engine on stacks, for every command and job: connect, plan, judge, apply.

mod apply;
mod clear;
mod connect;
pub mod describe;
pub mod drift;
mod existing;
mod explain;
mod foundation;
mod gate_settings;
mod gates;
mod login;
mod missing_state;
mod ownership;
mod partial;
mod plan;
mod quota;
mod registration;
mod relocation;
mod remote_state;
mod rescue;
mod schemas;
mod state_only;
mod upstream;
mod volatile;
mod warnings;

use tokio::sync::{Mutex, OnceCell};
use yiac_config::Resolved;
use yiac_engine::{Engine, Machine};
use yiac_error::Error;
use yiac_gates::{Bundled, Policies};
use yiac_host::Host;
use yiac_identity::Broker;
use yiac_pipeline::PreviousLocation;
use yiac_plan::{Safe, Secrets};
use yiac_repo::{Consumer, store};
use yiac_stack::Root;
use yiac_types::StackId;

use explain::KnownErrors;

pub use apply::ApplyOptions;
pub use connect::{Connected, missing_secrets, prepare};
pub use foundation::{Foundation, Tenants};
pub use gate_settings::{GateSettings, differs};
pub use gates::today;
pub use plan::Planned;
pub use relocation::LocationCache;
pub use yiac_identity::Phase;

/// Told what is happening as it happens.
pub trait Progress {
    fn step(&self, stack: &str, doing: &Safe);
    fn finish(&self, stack: &str, outcome: &Safe);
}

pub struct Session<'a> {
    pub consumer: &'a Consumer,
    pub host: &'a Host,
    pub progress: &'a dyn Progress,
    pub broker: Broker<'a>,
    pub known_errors: KnownErrors,
    pub bundled: std::cell::OnceCell<Bundled>,
    /// From `--policy`.
    pub asked_for: Vec<Policies>,
    machine: Machine,
    engine: OnceCell<Engine>,
    /// Held while something is fetched that several stacks may need.
    pub fetching: Mutex<()>,
}

/// One stack to work on.
#[derive(Clone)]
pub struct Target<'a> {
    /// For a deleted stack, the last commit that had it.
    pub consumer: &'a Consumer,
    pub at: usize,
    pub destroy: bool,
    /// Where its state may have been until now.
    pub previous_location: Option<PreviousLocation>,
    /// The commit that a change starts from, whose gates judge it too.
    pub base: Option<&'a Consumer>,
    /// False in a drift scan, which applies nothing.
    pub is_judged: bool,
}

impl<'a> Target<'a> {
    pub fn new(consumer: &'a Consumer, at: usize) -> Self {
        Self {
            consumer,
            at,
            destroy: false,
            previous_location: None,
            base: None,
            is_judged: true,
        }
    }

    pub fn id(&self) -> &'a StackId {
        &self.stack().id
    }

    pub fn stack(&self) -> &'a yiac_stack::Stack {
        &self.consumer.graph.stacks[self.at]
    }

    pub fn is_deleted(&self, head: &Consumer) -> bool {
        !std::ptr::eq(self.consumer, head)
    }

    pub fn resolved(&self) -> Result<&'a Resolved, Error> {
        self.consumer.resolved(self.at)
    }
}

impl<'a> Session<'a> {
    pub fn new(
        consumer: &'a Consumer,
        host: &'a Host,
        progress: &'a dyn Progress,
        phase: Phase,
        machine: Machine,
    ) -> Self {
        let known_errors = KnownErrors::load(&*consumer.platform);
        let broker = Broker {
            phase,
            in_ci: host.in_ci(),
            issuer: host.issuer(),
            var: Box::new(|name| host.var(name)),
            tokens: Mutex::default(),
        };
        Self {
            consumer,
            host,
            progress,
            broker,
            known_errors,
            bundled: Default::default(),
            asked_for: Vec::new(),
            machine,
            engine: OnceCell::new(),
            fetching: Mutex::default(),
        }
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

    /// The engine, with the environment that every stack gets.
    pub async fn engine(&self) -> Result<&Engine, yiac_engine::Error> {
        let find = async || {
            let mut engine = store::engine(
                &self.consumer.graph.engine,
                &self.consumer.checksums,
                &self.consumer.root,
                self.host,
            )
            .await?;
            if self
                .host
                .var("GOGC")
                .or(self.host.var("GOMEMLIMIT"))
                .is_none()
            {
                engine.env.extend(
                    self.machine
                        .go_variables()
                        .into_iter()
                        .map(|(name, value)| (name.into(), value.into())),
                );
            }
            Ok(engine)
        };
        self.engine.get_or_try_init(find).await
    }

    pub fn explain(&self, target: &Target, stack: &Connected, error: &yiac_engine::Error) -> Error {
        let mut secrets = stack.secrets.clone();
        secrets.learn_state(&stack.state.0);
        self.known_errors
            .explain(target.id(), error, &stack.root, &secrets)
    }

    /// For an error from before the engine met any stack.
    pub fn explain_alone(&self, error: &yiac_engine::Error) -> Error {
        self.known_errors
            .explain("STACK", error, &Root::default(), &Secrets::default())
    }
}
