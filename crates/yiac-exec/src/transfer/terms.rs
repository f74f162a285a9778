//! A move must not take an object out from under its gates or a freeze, or its secrets out of an encrypted state.

use std::ffi::OsStr;

use yiac_error::Error;
use yiac_stack::BY_FORGET_AND_IMPORT;

use super::route::{Route, refusal};
use crate::{GateSettings, Opened, Target};

pub(super) fn check(route: &Route, [source, destination]: [&Opened; 2]) -> Result<(), Error> {
    refuse_lifted_freeze(source.target())?;
    let (from, to) = (source.target().id(), destination.target().id());
    let (what, remedy) = if let Some(looser) = loosening(source, destination)? {
        (
            format!("has looser gates ({looser})"),
            "Give both the same gates until the move has applied.",
        )
    } else if is_encrypted(source) && !is_encrypted(destination) {
        (
            "does not encrypt its state".to_owned(),
            "Set `TF_ENCRYPTION`, which encrypts a YAML stack's state.",
        )
    } else {
        return Ok(());
    };
    let message = format!("nothing can move from `{from}` to `{to}`, which {what}");
    let help = format!("{remedy} Or else {BY_FORGET_AND_IMPORT}.");
    Err(refusal(route.transfers[0], message, &help))
}

/// The source's gates before the change count too. Exceptions and freezes belong to one stack, and are not compared.
fn loosening(source: &Opened, destination: &Opened) -> Result<Option<String>, Error> {
    let now = |stack: &Opened| stack.target().resolved().map(GateSettings::of);
    let levels = |mut settings: GateSettings| {
        settings.gating.waivers.clear();
        settings.gating.volatile.clear();
        settings.freezes.clear();
        settings
    };
    let own = levels(now(destination)?);
    let mut asked = [now(source)?].into_iter().chain(in_base(source.target()));
    Ok(asked.find_map(|it| own.loosens(&levels(it)).into_iter().next()))
}

fn in_base(target: &Target) -> Option<GateSettings> {
    GateSettings::in_base(target.base?, target.stack())
}

/// The gates refuse this only for a plan with changes, and a source's may have none.
fn refuse_lifted_freeze(source: &Target) -> Result<(), Error> {
    let was_frozen = in_base(source).is_some_and(|it| it.is_frozen());
    if was_frozen && !GateSettings::of(source.resolved()?).is_frozen() {
        return Err(Error::blocked(
            "this lifts a freeze that is in force, and also moves objects out of the stack",
            "Lift it in a change of its own.",
        ));
    }
    Ok(())
}

/// OpenTofu takes its keys from a `key_provider` block, in the code or in this variable.
fn is_encrypted(stack: &Opened) -> bool {
    let (target, env) = (stack.target(), &stack.area().workspace.engine.env);
    let files = target
        .stack()
        .source
        .existing()
        .into_iter()
        .flat_map(|it| it.files.keys());
    let mut texts = files.flat_map(|path| target.consumer.tree.read(path));
    env.get(OsStr::new("TF_ENCRYPTION"))
        .is_some_and(|it| !it.is_empty())
        || texts.any(|text| String::from_utf8_lossy(&text).contains("key_provider \""))
}
