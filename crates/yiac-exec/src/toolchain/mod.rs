//! Finds the engine, the other pinned tools and providers' schemas, each once for all stacks.

mod schemas;
mod terragrunt;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use secrecy::ExposeSecret;
use tokio::sync::{Mutex, OnceCell};
use yiac_engine::{Engine, Machine};
use yiac_gates::Toolbox;
use yiac_host::Host;
use yiac_repo::{Consumer, store};
use yiac_stack::Code;

use crate::{Explainer, Progress};

/// The engine needs half a megabyte for a module's entry. Once it needs more than Go's limit, it does little but collect.
const ENTRIES_PAST_GO_LIMIT: usize = 1000;

pub struct Toolchain<'a> {
    consumer: &'a Consumer,
    host: &'a Host,
    progress: &'a dyn Progress,
    machine: Machine,
    explainer: Rc<Explainer>,
    /// Reads a tool's key or setting, from the workflow's `stack-secrets` or the environment.
    variable: Box<Variables<'a>>,
    engines: Mutex<BTreeMap<yiac_config::Engine, Engine>>,
    /// Terragrunt, once its release has been checked.
    terragrunt: OnceCell<PathBuf>,
    /// Held while a schema is fetched, since several stacks may need the same one.
    fetching: Mutex<()>,
}

type Variables<'a> = dyn Fn(&str) -> Option<String> + 'a;

impl<'a> Toolchain<'a> {
    pub(crate) fn new(
        consumer: &'a Consumer,
        host: &'a Host,
        progress: &'a dyn Progress,
        machine: Machine,
        explainer: Rc<Explainer>,
    ) -> Self {
        Self {
            consumer,
            host,
            progress,
            machine,
            explainer,
            variable: Box::new(|name| Some(host.secret(name)?.expose_secret().to_owned())),
            engines: Mutex::default(),
            terragrunt: OnceCell::new(),
            fetching: Mutex::default(),
        }
    }

    /// The repository's engine.
    pub async fn engine(&self) -> Result<Engine, yiac_engine::Error> {
        self.engine_for(&self.consumer.graph.engine).await
    }

    /// The engine that `wanted` names, with the environment that every stack gets.
    pub async fn engine_for(
        &self,
        wanted: &yiac_config::Engine,
    ) -> Result<Engine, yiac_engine::Error> {
        let mut found = self.engines.lock().await;
        if let Some(engine) = found.get(wanted) {
            return Ok(engine.clone());
        }
        let Consumer {
            checksums, root, ..
        } = self.consumer;
        let mut engine = store::engine(wanted, checksums, root, self.host).await?;
        let is_tuned_by_user = ["GOGC", "GOMEMLIMIT"]
            .iter()
            .any(|name| self.host.var(name).is_some());
        let mut stacks = self.consumer.graph.stacks.iter();
        let may_outgrow_limit = stacks.any(|it| it.entry_count() >= ENTRIES_PAST_GO_LIMIT);
        if !is_tuned_by_user && !may_outgrow_limit {
            for (name, value) in self.machine.go_variables() {
                engine.env.insert(name.into(), value.into());
            }
        }
        found.insert(wanted.clone(), engine.clone());
        Ok(engine)
    }

    /// `opa`, a scanner or Terragrunt, from PATH or else its pinned release.
    pub async fn tool(&self, name: &str) -> Result<PathBuf, String> {
        self.toolbox(None).find(name).await
    }

    /// What the gates need to run their tools. Scanners also read the consumer's own modules among `code`.
    pub(crate) fn toolbox<'t>(&'t self, code: Option<&'t Code<'t>>) -> Toolbox<'t> {
        let files = code.into_iter().flat_map(Code::module_files);
        let own = files
            .filter_map(|(path, file)| Some((path.strip_prefix("consumer/")?, &file.bytes[..])));
        Toolbox {
            versions: &self.consumer.graph.pins.tools,
            checksums: &self.consumer.checksums,
            store: self.host.store(),
            env: self.host.scanner_env(),
            var: &*self.variable,
            platform: &*self.consumer.platform,
            modules: own.collect(),
        }
    }
}
