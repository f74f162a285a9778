//! Has Terragrunt generate the units of a `terragrunt.stack.hcl`, once for all the stacks of a command.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use secrecy::ExposeSecret;
use yiac_config::{Diagnostic, Disk};
use yiac_error::Error;
use yiac_hcl::{ExistingStack, Files, GENERATED_FOLDER, Generated};
use yiac_plan::Problem;

use crate::stage::WorkArea;
use crate::{Failure, Session, Target, hooks};

/// The values of the variables that a stack file reads.
type Variables = BTreeMap<String, OsString>;

/// Generates the target's unit, and each that it needs, since Terragrunt reads those as it starts.
pub(super) async fn needed_by(
    session: &Session<'_>,
    target: &Target<'_>,
    terragrunt: &Path,
    area: &mut WorkArea,
) -> Result<(), Failure> {
    let stacks = &target.consumer.graph.stacks;
    let (mut pending, mut seen) = (vec![target.at], BTreeSet::new());
    while let Some(at) = pending.pop() {
        let needs = stacks[at].needs.keys().copied();
        pending.extend(needs.filter(|&it| stacks[it].source.tool().is_some() && seen.insert(it)));
        let Some(unit) = stacks[at].source.existing() else {
            continue;
        };
        let Some(generated) = &unit.generated else {
            continue;
        };
        let top = target.consumer.on_disk(session.host)?;
        generate(session, unit, generated, top, terragrunt, area).await?;
        if generated.is_remote && at == target.at {
            let disk = Disk::open(top).map_err(|error| Error::file(top, error))?;
            let home = yiac_repo::folder_in_repository(&target.consumer.root);
            Error::unless_empty(unit.check_fetched(&Files::new(&disk), &home))?;
        }
    }
    Ok(())
}

fn variables(session: &Session, unit: &ExistingStack, generated: &Generated) -> Variables {
    let value = |name: &String| match unit.declared.env.get(name) {
        Some(value) => Some(value.into()),
        None if unit.declared.is_given(name) => {
            Some(session.host.secret(name)?.expose_secret().into())
        }
        None => None,
    };
    let names = generated.variables.iter();
    names
        .filter_map(|name| Some((name.clone(), value(name)?)))
        .collect()
}

/// Generated units stay on disk, and hold their `values`. A folder that the user made is left as it is.
fn hide_from_git(folder: &Path) -> Result<(), Error> {
    match std::fs::create_dir(folder) {
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(()),
        made => made.and_then(|()| std::fs::write(folder.join(".gitignore"), "*\n")),
    }
    .map_err(|error| Error::file(folder, error))
}

async fn generate(
    session: &Session<'_>,
    unit: &ExistingStack,
    generated: &Generated,
    top: &Path,
    terragrunt: &Path,
    area: &mut WorkArea,
) -> Result<(), Failure> {
    // To generate again would rewrite the units under the stacks that are running.
    static DONE: tokio::sync::Mutex<BTreeMap<PathBuf, Variables>> =
        tokio::sync::Mutex::const_new(BTreeMap::new());
    let (folder, wanted) = (
        top.join(&generated.top),
        variables(session, unit, generated),
    );
    let mut done = DONE.lock().await;
    match done.get(&folder) {
        Some(used) if *used == wanted => return Ok(()),
        Some(_) => {
            let message = format!(
                "the units of `{}` give its stack file different variables",
                generated.top
            );
            let help = "give them all the same values for the variables that it reads";
            return Err(Error::Input(vec![Diagnostic::new(&unit.span, message, help)]).into());
        }
        None => {}
    }
    hide_from_git(&folder.join(GENERATED_FOLDER))?;
    let engine = &mut area.workspace.engine;
    let own = engine.env.clone();
    // The area may be that of a reader, whose values must not decide this unit's.
    for name in generated
        .variables
        .iter()
        .filter(|it| !matches!(it.as_str(), "HOME" | "PATH"))
    {
        engine.env.remove(OsStr::new(name));
    }
    engine.env.extend(
        wanted
            .iter()
            .map(|(name, value)| (name.into(), value.clone())),
    );
    engine.env.extend(engine.fetching.env.clone());
    let flags = [
        "stack",
        "generate",
        "--non-interactive",
        "--no-color",
        "--log-level=error",
        "--log-format=bare",
    ];
    let mut args = Vec::from(flags.map(str::to_owned));
    args.push(format!("--working-dir={}", folder.display()));
    let outcome = area
        .workspace
        .run_hook(&terragrunt.to_string_lossy(), &args)
        .await;
    area.learn_environment();
    area.workspace.engine.env = own;
    let Some(failed) = outcome.map_err(|error| session.explainer().explain_alone(&error))? else {
        done.insert(folder, wanted);
        return Ok(());
    };
    let message = format!("`terragrunt stack generate` {}", failed.how);
    let problem = Problem {
        detail: hooks::last_lines(&failed, &area.secrets.redactor()),
        ..Problem::new(message, "Run it in the stack file's folder to see why.")
    };
    Err(Error::Failed(vec![problem]).into())
}
