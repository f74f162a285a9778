//! `--replace` and `--entry`: which stack each name is for, and which of the engine's addresses it stands for.
//!
//! The engine takes an address that matches nothing without an error, so a misspelt name would read as "no changes".

use std::collections::{BTreeMap, BTreeSet};

use yiac_config::{nearest, suggest};
use yiac_engine::Addresses;
use yiac_error::Error;
use yiac_plan::{Action, Focus, Plan};
use yiac_repo::Consumer;
use yiac_stack::{Stack, entry_address, is_within};

use crate::Prepared;

/// Shares out names, each written `[STACK:]ENTRY`, among the stacks at these places. A name is for one stack only.
pub fn share_out(
    asked: &Focus,
    consumer: &Consumer,
    stacks: &[usize],
) -> Result<BTreeMap<usize, Focus>, Error> {
    let mut shares = BTreeMap::<_, Focus>::new();
    for name in &asked.replace {
        let (at, name) = owner(name, consumer, stacks)?;
        shares.entry(at).or_default().replace.insert(name);
    }
    for name in &asked.only {
        let (at, name) = owner(name, consumer, stacks)?;
        shares.entry(at).or_default().only.insert(name);
    }
    Ok(shares)
}

fn owner(written: &str, consumer: &Consumer, chosen: &[usize]) -> Result<(usize, String), Error> {
    let stack = |at: &usize| &consumer.graph.stacks[*at];
    let prefixed = written.split_once(':').filter(|(id, _)| !id.contains('['));
    if let Some((id, name)) = prefixed {
        let found = chosen
            .iter()
            .find(|at| stack(at).id == *id)
            .ok_or_else(|| {
                let help = suggest(id, chosen.iter().map(|at| stack(at).id.as_str()));
                Error::usage(
                    format!("`{id}`, in `{written}`, is not a selected stack"),
                    help,
                )
            })?;
        return Ok((*found, name.trim().to_owned()));
    }
    let owners = Vec::from_iter(chosen.iter().filter(|at| declares(stack(at), written)));
    match (&owners[..], chosen) {
        (&[at], _) | ([], [at]) => Ok((*at, written.trim().to_owned())),
        ([], _) => {
            let known = Vec::from_iter(chosen.iter().flat_map(|at| stack(at).entries()));
            let help = match nearest(written, known.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "Write it as a plan shows it. If only a state has it, write `STACK:ENTRY`."
                    .into(),
            };
            Err(Error::usage(
                format!("no selected stack has `{written}`"),
                help,
            ))
        }
        ([first, second, ..], _) => {
            let (first, second) = (&stack(first).id, &stack(second).id);
            Err(Error::usage(
                format!("both {first} and {second} have `{written}`"),
                format!("Select one stack, or write `{first}:{written}`."),
            ))
        }
    }
}

/// Whether `name` is one of the stack's entries or blocks, or lies inside one.
fn declares(stack: &Stack, name: &str) -> bool {
    let mut entries = stack.entries();
    entries.any(|entry| is_within(name, &entry) || name.starts_with(&format!("{entry} (")))
}

/// The engine's addresses for the stack's focus.
pub(super) fn addresses(stack: &Prepared) -> Result<Addresses, Error> {
    let focus = &stack.target().focus;
    if focus.is_empty() {
        return Ok(Addresses::default());
    }
    let stored = stored(stack);
    let replaced = focus
        .replace
        .iter()
        .map(|name| instance(stack, &stored, name));
    let replaced = replaced.collect::<Result<BTreeSet<_>, _>>()?;
    let targeted = focus.only.iter().map(|name| block(stack, &stored, name));
    let mut targeted = targeted.collect::<Result<BTreeSet<_>, _>>()?;
    if focus.is_partial() {
        targeted.extend(replaced.iter().cloned());
    }
    Ok(Addresses { replaced, targeted })
}

/// The address of each resource in the state.
fn stored(stack: &Prepared) -> Vec<String> {
    let redactor = stack.redactor();
    let present = stack.state().instances().filter(|it| !it.is_deposed());
    present
        .map(|it| it.address.redact_address(&redactor).to_string())
        .collect()
}

/// The address of the whole entry or block that `name` is. One that has left the code is still in the state.
fn block(stack: &Prepared, stored: &[String], name: &str) -> Result<String, Error> {
    let own = stack.target().stack();
    let address = match stack.code().root() {
        Some(_) => entry_address(name),
        None => Some(name.to_owned()),
    };
    let is_known =
        |address: &String| declares(own, name) || stored.iter().any(|it| is_within(it, address));
    address.filter(is_known).ok_or_else(|| {
        let known = Vec::from_iter(own.entries());
        Error::usage(
            format!("`{name}` is no entry of this stack or of its state"),
            suggest(name, known.iter().map(String::as_str)),
        )
    })
}

/// The one resource that a plan calls `name`. An entry that has only one resource stands for it.
fn instance(stack: &Prepared, stored: &[String], name: &str) -> Result<String, Error> {
    if let Some(exact) = stored
        .iter()
        .find(|it| *it == name || stack.label(it) == name)
    {
        return Ok(exact.clone());
    }
    let labels = |all: &[&String]| Vec::from_iter(all.iter().map(|it| stack.label(it)));
    let outer = block(stack, stored, name).ok();
    let is_inside = |it: &&String| outer.as_ref().is_some_and(|outer| is_within(it, outer));
    match &Vec::from_iter(stored.iter().filter(is_inside))[..] {
        [only] => Ok((*only).clone()),
        [] => {
            let all = labels(&Vec::from_iter(stored));
            let help = match stack.target().stack().entries().any(|it| it == name) {
                true => "It is new, renamed, or was deleted by an apply that failed. Apply without replacing it.".into(),
                false => suggest(name, all.iter().map(String::as_str)),
            };
            let message =
                format!("`{name}` is not in this stack's state, so there is nothing to replace");
            Err(Error::usage(message, help))
        }
        several => Err(Error::usage(
            format!("`{name}` has several resources, and no main one"),
            format!(
                "Name each one to replace: `{}`.",
                labels(several).join("`, `")
            ),
        )),
    }
}

/// The error for an `--entry` that covers no resource.
pub(crate) fn unmatched(name: &str) -> Error {
    let message = format!("no resource of this stack is at `{name}`");
    Error::usage(message, "Name a resource as a plan shows it.")
}

/// Refuses a plan that does not do what its focus asks, or that is not safe to apply in part.
pub(super) fn check(stack: &Prepared, plan: &Plan) -> Result<(), Error> {
    let Addresses { replaced, targeted } = stack.addresses();
    let changes = |address: &str| {
        let inside = plan
            .changes
            .iter()
            .filter(|it| is_within(&it.address, address));
        Vec::from_iter(inside.map(|it| it.action))
    };
    for address in replaced {
        let made = [
            Action::Replace,
            Action::ReplaceAhead,
            Action::Supersede,
            Action::Create,
        ];
        if !changes(address).iter().any(|it| made.contains(it)) {
            return Err(Error::usage(
                format!("this plan does not replace `{}`", stack.label(address)),
                "If the code moves or removes it, apply that first.",
            ));
        }
    }
    if targeted.is_empty() {
        return Ok(());
    }
    // Only the top of an existing stack's code is known before the plan.
    let stored = stored(stack);
    let is_unmatched = |address: &&String| {
        stack.code().root().is_none()
            && changes(address).is_empty()
            && !stored.iter().any(|it| is_within(it, address))
    };
    if let Some(address) = targeted.iter().find(is_unmatched) {
        return Err(unmatched(address));
    }
    // Only a whole plan shows whether the stack also deletes the object that it imports.
    match plan.changes.iter().find(|it| it.import_id.is_some()) {
        Some(import) => Err(Error::blocked(
            format!("a partial plan cannot import `{}`", import.label),
            "Leave out `--entry`.",
        )),
        None => Ok(()),
    }
}
