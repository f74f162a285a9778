//! How a stack gets a work folder with its state, credentials, secrets and providers.

use std::path::{Path, PathBuf};

use secrecy::ExposeSecret;
use yiac_config::{Backend, Diagnostic, Pin, Resolved};
use yiac_engine::{Provider, State, Workspace};
use yiac_error::Error;
use yiac_host::Host;
use yiac_plan::Secrets;
use yiac_stack::Root;
use yiac_types::StackId;

use crate::missing_state::is_first_write;
use crate::upstream::Upstreams;
use crate::{Phase, Session, Target, clear};

/// A stack whose backend is initialised.
pub struct Connected {
    pub workspace: Workspace,
    pub state: State,
    /// The backend has no state for it, and the plan identity may not write one.
    pub lacks_state: bool,
    /// The stacks whose outputs it needs, and that have not applied them.
    pub lacks: Vec<StackId>,
    pub upstreams: Upstreams,
    pub root: Root,
    pub providers: Vec<Provider>,
    pub secrets: Secrets,
    /// For its report.
    pub notes: Vec<yiac_plan::Safe>,
}

/// An error for each of a root's secrets that has no value.
pub fn missing_secrets(root: &Root, host: &Host) -> Vec<Diagnostic> {
    let missing = root
        .secrets
        .iter()
        .filter(|(name, _)| host.secret(name).is_none());
    let help = |name: &str| match host.in_ci() {
        true => format!(
            "add the line `{name}: ${{{{ toJSON(secrets.{name}) }}}}` to `stack-secrets` in the workflow"
        ),
        false => format!("export {name}, or put it in .env"),
    };
    missing
        .map(|(name, (_, span))| {
            Diagnostic::new(
                span,
                format!("the secret `{name}` is unset or empty"),
                help(name),
            )
        })
        .collect()
}

/// A stack's work folder, which git ignores.
pub fn work_dir(top: &Path, id: &str) -> Result<PathBuf, Error> {
    let made =
        std::fs::create_dir_all(top).and_then(|()| std::fs::write(top.join(".gitignore"), "*\n"));
    made.map(|()| top.join("stacks").join(id))
        .map_err(|error| Error::file(top, error))
}

impl Session<'_> {
    /// Points the work folder at `backend`, and reads its state.
    pub async fn read_state(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        backend: &Backend,
    ) -> Result<State, Error> {
        let mut arguments = backend.arguments(&self.host.local_state());
        if let Some(account) = &backend.account {
            self.sign_in(stack, account)
                .await?
                .into_iter()
                .for_each(|(name, value)| arguments[name] = value);
        }
        let read = async {
            if backend.is_local() {
                yiac_engine::private_dir(&self.host.local_state())?;
            }
            stack.workspace.connect(&backend.kind, &arguments).await
        };
        let read = read.await;
        stack.lacks_state = self.broker.phase == Phase::Plan
            && matches!(&read, Err(yiac_engine::Error::Engine(all)) if all.iter().any(is_first_write));
        if stack.lacks_state {
            Ok(State::default())
        } else {
            read.map_err(|error| self.explain(target, stack, &error))
        }
    }

    /// Opens the stack's work folder and reads its state.
    pub async fn connect(&self, target: &Target<'_>) -> Result<Connected, Error> {
        target.consumer.check(&[target.at])?;
        if yiac_engine::is_interrupted() {
            return Err(Error::failed("interrupted before it began", ""));
        }
        self.say(target.id(), "reading state");
        let engine = self
            .engine()
            .await
            .map_err(|error| self.explain_alone(&error))?
            .clone();
        let workspace = Workspace::open(engine, work_dir(&self.consumer.work, target.id())?);
        let workspace = workspace.map_err(|error| self.explain_alone(&error))?;
        let mut stack = Connected {
            workspace,
            state: State::default(),
            lacks_state: false,
            lacks: Vec::new(),
            upstreams: Upstreams::default(),
            root: Root::default(),
            providers: Vec::new(),
            secrets: Secrets::default(),
            notes: Vec::new(),
        };
        stack.learn_environment();
        stack.state = match &target.stack().code {
            Some(code) => self.enter(target, code, &mut stack).await?,
            None => {
                self.read_state(target, &mut stack, &target.resolved()?.backend)
                    .await?
            }
        };
        Ok(stack)
    }

    /// Puts the whole root, its credentials, its secrets and its providers in place.
    pub async fn load(&self, target: &Target<'_>, stack: &mut Connected) -> Result<(), Error> {
        if target.stack().code.is_some() {
            clear::learn_code(target.consumer, &stack.root, &mut stack.secrets);
            return self.gather_outputs(target, stack).await;
        }
        let (in_state, schemas) = (
            stack.state.providers(),
            self.schemas(target.consumer, &[target.at]).await?,
        );
        stack.root = target
            .consumer
            .root_of(target.at, self.host, &in_state, &schemas)?;
        check_leftovers(&stack.root, &in_state, target.resolved()?)?;
        self.give_secrets(stack)?;
        clear::learn_code(target.consumer, &stack.root, &mut stack.secrets);
        stack
            .secrets
            .add_ordinary_exports(target.consumer.graph.ordinary_exports(target.at, &schemas));
        let names: Vec<_> = stack
            .root
            .providers
            .iter()
            .filter_map(|(pin, _)| pin.source.rsplit('/').next())
            .collect();
        stack
            .workspace
            .engine
            .env
            .extend(self.host.provider_env(&names));
        stack.learn_environment();
        self.sign_in_root(target.consumer, stack).await?;
        self.gather_outputs(target, stack).await?;
        self.read_upstreams(target, stack).await?;
        let announce = |pin: &Pin| {
            self.say(
                target.id(),
                &format!("verifying {} {}", pin.source, pin.version),
            )
        };
        let prepared = prepare(&stack.workspace, &stack.root, &announce).await;
        stack.providers = prepared.map_err(|error| self.explain(target, stack, &error))?;
        Ok(())
    }

    pub fn give_secrets(&self, stack: &mut Connected) -> Result<(), Error> {
        for (name, (variable, _)) in &stack.root.secrets {
            let Some(secret) = self.host.secret(name) else {
                continue;
            };
            stack.secrets.add(secret.expose_secret());
            if name.starts_with("TF_VAR_") {
                stack.secrets.add_parts(secret.expose_secret());
            }
            stack
                .workspace
                .engine
                .env
                .insert(variable.into(), secret.expose_secret().into());
        }
        Error::unless_empty(missing_secrets(&stack.root, self.host))
    }
}

impl Connected {
    pub fn learn_environment(&mut self) {
        let values = self
            .workspace
            .engine
            .env
            .iter()
            .filter_map(|(name, value)| name.to_str().zip(value.to_str()));
        values.for_each(|(name, value)| self.secrets.add_variable(name, value));
    }
}

/// Writes a root into a work folder, and links its providers from the store.
pub async fn prepare(
    workspace: &Workspace,
    root: &Root,
    on_install: &dyn Fn(&Pin),
) -> Result<Vec<Provider>, yiac_engine::Error> {
    let mut providers = Vec::new();
    for (pin, locked) in &root.providers {
        let hashes = locked.as_ref().map(|locked| &locked.hashes);
        providers.push(
            workspace
                .engine
                .provider(&pin.source, &pin.version, hashes, &|| on_install(pin))
                .await?,
        );
    }
    let files: Vec<_> = root
        .files
        .iter()
        .map(|(path, file)| (path.as_str(), &file.bytes[..], file.executable))
        .collect();
    workspace
        .load(&root.text(), &files, &providers)
        .await
        .map(|()| providers)
}

/// Refuses to touch resources whose entries are gone, unless the settings still say how.
fn check_leftovers(
    root: &Root,
    in_state: &[(String, Option<String>)],
    resolved: &Resolved,
) -> Result<(), Error> {
    let mut accounts = root
        .logins
        .iter()
        .filter(|(pointer, _)| pointer.starts_with("/provider/"));
    let (what, help) = match (
        root.lacks(in_state),
        accounts.find(|(_, it)| it.production && !resolved.production),
    ) {
        (Some((_, Some(alias))), _) => (format!("the account `{alias}`"), "Keep it declared"),
        (Some((source, _)), _) => (
            format!("the provider `{source}`"),
            "Keep it under `providers`, with its `source` and `version`,",
        ),
        (None, Some((_, account))) => (
            format!("the production account `{}`", account.name),
            "Give the stack `production: true`",
        ),
        (None, None) => return Ok(()),
    };
    Err(Error::usage(
        format!("state still has resources of {what}"),
        format!("{help} until those resources are gone."),
    ))
}
