//! The steps that the drivers of existing stacks share. Such a stack runs in its own folder, with its own backend.

use std::ffi::OsStr;

use secrecy::ExposeSecret;
use yiac_engine::{Environment, InPlace, Launcher, State, Workspace};
use yiac_error::Error;
use yiac_stack::{Code, ExistingStack};

use super::Loaded;
use crate::inputs::{Inputs, read_existing_stacks};
use crate::redaction::learn_code;
use crate::stage::WorkArea;
use crate::state::{Stored, check_default_workspace};
use crate::{Failure, Opened, Session, Target};

/// Comes before `enter`, since the stack's own `init` may need any of its secrets and accounts.
pub(super) async fn sign_in(
    session: &Session<'_>,
    target: &Target<'_>,
    existing: &ExistingStack,
    area: &mut WorkArea,
) -> Result<(), Failure> {
    let (credentials, accounts) = (session.credentials(), &target.resolved()?.accounts);
    // They come first, so that signing in can replace any that would choose another identity.
    for (name, value) in &existing.declared.env {
        area.set_env(name, value);
    }
    credentials.give_secrets(&Code::Existing(existing), area)?;
    credentials
        .sign_in_existing(target.consumer, existing, accounts, area)
        .await?;
    area.learn_environment();
    Ok(())
}

/// Initialises the stack's own folder, and reads its state.
pub(super) async fn enter(
    session: &Session<'_>,
    target: &Target<'_>,
    existing: &ExistingStack,
    launcher: Launcher,
    area: &mut WorkArea,
) -> Result<Stored, Failure> {
    area.workspace.engine.launcher = launcher;
    let place = place(session, target, existing)?;
    let state = match target.is_visited {
        true => area.workspace.visit(place).await,
        false => area.workspace.enter(place).await,
    };
    match state {
        Ok(state) => {
            check_default_workspace(session.host, existing, &area.workspace, &state).await?;
            Ok(Stored::Read(state))
        }
        Err(error) => Err(area.explain(
            session,
            &error,
            Some(&Code::Existing(existing)),
            &State::default(),
        )),
    }
}

/// The stack fetches other stacks' outputs itself. They are read here to learn their secrets, and whether they exist.
pub(super) async fn prepare<'t>(
    session: &Session<'_>,
    existing: &'t ExistingStack,
    stack: &mut Opened<'t>,
) -> Result<Loaded<'t>, Failure> {
    let (code, mut inputs) = (Code::Existing(existing), Inputs::default());
    learn_code(
        stack.target().consumer,
        &code,
        &mut stack.area_mut().secrets,
    );
    read_existing_stacks(session, stack, &code, &mut inputs).await?;
    let created = stack.area().workspace.create_missing_workspace().await;
    created.map_err(|error| stack.explain(session, &error))?;
    Ok(Loaded { code, inputs })
}

/// Reads the state of `existing` for `reader`. That stack may be running in its folder at the same time.
pub(super) async fn visit(
    session: &Session<'_>,
    existing: &ExistingStack,
    launcher: Launcher,
    reader: &mut Opened<'_>,
    reader_code: &Code<'_>,
) -> Result<State, Failure> {
    for account in existing.accounts(&reader.target().resolved()?.accounts) {
        session
            .credentials()
            .sign_in(account, reader.area_mut())
            .await?;
    }
    let explain = |error| session.explainer().explain_alone(&error);
    let wanted = existing.declared.engine.as_ref();
    let wanted = wanted.unwrap_or(&reader.target().consumer.graph.engine);
    let mut engine = session
        .toolchain()
        .engine_for(wanted)
        .await
        .map_err(explain)?;
    engine.launcher = launcher;
    engine.env = environment_for(existing, reader, &engine.env);
    engine.env.remove(OsStr::new("TF_PLUGIN_CACHE_DIR"));
    for name in &existing.declared.secrets {
        if let Some(secret) = session.host.secret(name) {
            engine
                .env
                .insert(name.into(), secret.expose_secret().into());
        }
    }
    let scratch = yiac_engine::private_temp().map_err(explain)?;
    let mut workspace = Workspace::open(engine, scratch.path().to_owned()).map_err(explain)?;
    let state = workspace
        .visit(place(session, reader.target(), existing)?)
        .await;
    state.map_err(|error| reader.explain_in(session, &error, reader_code))
}

/// The reader's environment, which holds its credentials, with the `env` of `existing` in place of its own.
fn environment_for(existing: &ExistingStack, reader: &Opened, common: &Environment) -> Environment {
    let mut env = reader.area().workspace.engine.env.clone();
    let readers_code = reader.target().stack().source.existing();
    for name in readers_code.iter().flat_map(|it| it.declared.env.keys()) {
        env.remove(OsStr::new(name));
        let inherited = common.get_key_value(OsStr::new(name));
        env.extend(inherited.map(|(name, value)| (name.clone(), value.clone())));
    }
    let own = existing.declared.env.iter();
    env.extend(own.map(|(name, value)| (name.into(), value.into())));
    env
}

/// Where `existing` lies in the commit of `target`.
fn place(session: &Session, target: &Target, existing: &ExistingStack) -> Result<InPlace, Error> {
    let (top, declared) = (target.consumer.on_disk(session.host)?, &existing.declared);
    let backend_flag = |(name, value)| format!("-backend-config={name}={value}");
    Ok(InPlace {
        folder: top.join(existing.folder()),
        init_args: declared.backend_config.iter().map(backend_flag).collect(),
        var_files: declared.var_files.clone(),
        workspace: declared.other_workspace().map(str::to_owned),
        neighbours: existing
            .dependencies
            .iter()
            .map(|it| top.join(&it.folder))
            .collect(),
    })
}
