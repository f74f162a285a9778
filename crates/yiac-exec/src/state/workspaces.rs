//! Keeps an existing stack that names no workspace from being planned against the wrong one's state.

use yiac_config::DEFAULT_WORKSPACE;
use yiac_engine::{State, Workspace};
use yiac_error::Error;
use yiac_hcl::ExistingStack;
use yiac_host::Host;

use crate::Prepared;

/// How many workspaces an error names.
const NAMED: usize = 10;

/// Refuses the default workspace's `state` where there is a sign that the stack is run in another by hand.
pub(crate) async fn check_default_workspace(
    host: &Host,
    existing: &ExistingStack,
    workspace: &Workspace,
    state: &State,
) -> Result<(), Error> {
    if existing.declared.workspace.is_some() {
        return Ok(());
    }
    if let Some(name) = host
        .var("TF_WORKSPACE")
        .filter(|it| *it != DEFAULT_WORKSPACE)
    {
        return Err(unnamed(&format!("TF_WORKSPACE is `{name}`")));
    }
    if let Some(name) = workspace.selected_by_hand() {
        return Err(unnamed(&format!("`{name}` is selected in its folder")));
    }
    let doubt = if !state.has_resources() {
        "the default one is empty".to_owned()
    } else if let Some(span) = &existing.reads_workspace {
        format!("{span} reads the workspace's name")
    } else {
        return Ok(());
    };
    // Some backends have no workspaces, and refuse to list them.
    let others = workspace.other_workspaces().await.unwrap_or_default();
    if others.is_empty() {
        return Ok(());
    }
    let names = others[..others.len().min(NAMED)].join("`, `");
    Err(unnamed(&format!(
        "{doubt}, and its backend also has `{names}`"
    )))
}

/// Refuses a plan for which Terragrunt's hooks have left the workspace whose state was read.
pub(crate) fn check_planned_workspace(stack: &Prepared) -> Result<(), Error> {
    let existing = stack.target().stack().source.existing();
    let in_default = existing.filter(|it| it.declared.other_workspace().is_none());
    match in_default.and_then(|_| stack.workspace().selected_by_terragrunt()) {
        Some(name) => Err(Error::blocked(
            format!("one of Terragrunt's hooks selects the workspace `{name}`"),
            format!("Remove that hook, and give the unit's entry `workspace: {name}`."),
        )),
        None => Ok(()),
    }
}

fn unnamed(sign: &str) -> Error {
    Error::blocked(
        format!("this stack names no workspace, but {sign}"),
        "Give its entry under `stacks` a `workspace`, even if that is `default`, or list them under `workspaces`.",
    )
}
