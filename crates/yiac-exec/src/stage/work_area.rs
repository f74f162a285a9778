//! A stack's work folder, together with the secrets that the engine was given there.

use std::ffi::OsString;

use tempfile::TempDir;
use yiac_config::Pin;
use yiac_engine::{ModuleFile, State, Workspace};
use yiac_error::Error;
use yiac_plan::{Redactor, Secrets};
use yiac_stack::{Code, Root};
use yiac_types::StackId;

use crate::{Failure, Session, Target};

pub(crate) struct WorkArea {
    stack: StackId,
    pub workspace: Workspace,
    /// Whatever the engine says here is redacted with these.
    pub secrets: Secrets,
    /// Its folder, if that is not the stack's own.
    _scratch: Option<TempDir>,
}

impl WorkArea {
    /// Takes the stack's folder in the checkout's work folder, which git ignores. A visit gets a temporary one.
    pub async fn open(session: &Session<'_>, target: &Target<'_>) -> Result<Self, Failure> {
        let (stack, wanted) = (target.id(), target.consumer.graph.engine_of(target.stack()));
        let explain = |error| session.explainer().explain_alone(&error);
        let engine = session
            .toolchain()
            .engine_for(wanted)
            .await
            .map_err(explain)?;
        let top = &session.consumer.work;
        std::fs::create_dir_all(top)
            .and_then(|()| std::fs::write(top.join(".gitignore"), "*\n"))
            .map_err(|error| Error::file(top, error))?;
        let scratch = target.is_visited.then(yiac_engine::private_temp);
        let scratch = scratch.transpose().map_err(explain)?;
        let folder = match &scratch {
            Some(scratch) => scratch.path().to_owned(),
            None => top.join("stacks").join(stack.as_str()),
        };
        let mut area = Self {
            stack: stack.clone(),
            workspace: Workspace::open(engine, folder).map_err(explain)?,
            _scratch: scratch,
            secrets: yiac_repo::store::module_secrets(session.host),
        };
        area.learn_environment();
        session.secrets.iter().for_each(|it| area.secrets.add(it));
        Ok(area)
    }

    pub fn set_env(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.workspace.engine.env.insert(name.into(), value.into());
    }

    /// Gives one of the root's input variables its value.
    pub fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.set_env(format!("TF_VAR_{name}"), value);
    }

    /// Gives the engine the environment variables that the root's providers read.
    pub fn give_provider_env(&mut self, root: &Root, host: &yiac_host::Host) {
        let providers = root.providers().iter();
        let names = providers.filter_map(|(pin, _)| pin.source.rsplit('/').next());
        let variables = host.provider_env(&Vec::from_iter(names));
        self.workspace.engine.env.extend(variables);
        self.learn_environment();
    }

    /// Learns the secrets among the engine's environment variables.
    pub fn learn_environment(&mut self) {
        for (name, value) in &self.workspace.engine.env {
            if let Some((name, value)) = name.to_str().zip(value.to_str()) {
                self.secrets.add_variable(name, value);
            }
        }
    }

    /// Writes a root into the work folder, and links its providers from the store.
    pub async fn load(
        &self,
        root: &Root,
        on_install: &dyn Fn(&Pin),
    ) -> Result<(), yiac_engine::Error> {
        let (engine, mut providers) = (&self.workspace.engine, Vec::new());
        for (pin, locked) in root.providers() {
            let hashes = locked.as_ref().map(|locked| &locked.hashes);
            providers.push(
                engine
                    .provider(&pin.source, &pin.version, hashes, &|| on_install(pin))
                    .await?,
            );
        }
        let files = root.files().iter().map(|(path, file)| ModuleFile {
            path,
            bytes: &file.bytes,
            is_executable: file.executable,
        });
        self.workspace
            .load(&root.text(), &Vec::from_iter(files), &providers)
            .await
    }

    /// Knows the secrets of `state` too, which the engine's words may quote.
    pub fn redactor(&self, state: &State) -> Redactor {
        let mut secrets = self.secrets.clone();
        state.add_secrets_to(&mut secrets);
        secrets.redactor()
    }

    pub fn explain(
        &self,
        session: &Session,
        error: &yiac_engine::Error,
        code: Option<&Code>,
        state: &State,
    ) -> Failure {
        session
            .explainer()
            .explain(&self.stack, error, code, &self.redactor(state))
    }
}
