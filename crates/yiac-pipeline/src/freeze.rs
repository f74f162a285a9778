//! A freeze stops applies, unless whoever started a manual run gave a reason to go through it.

use serde::{Deserialize, Serialize};
use yiac_config::Freeze;
use yiac_error::Error;
use yiac_github::Event;
use yiac_plan::{Safe, StackReport};

use crate::Trigger;

/// Each of a record's forty applies repeats the reason.
const MAX_REASON_CHARS: usize = 300;

/// The reason that a manual run was given for applying during a freeze.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BreakGlass {
    pub reason: Safe,
    /// The login of the person who started the run.
    pub by: String,
}

/// The freeze that an apply went through, and why. It is stored in the evidence.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BrokenFreeze {
    #[serde(flatten)]
    pub freeze: Freeze,
    pub break_glass: BreakGlass,
}

impl BreakGlass {
    /// Only a manual run's reason counts, so that none can be written into the calling workflow for every merge.
    pub fn of(trigger: &Trigger, reason: &str) -> Result<Option<Self>, Error> {
        let reason = Vec::from_iter(reason.split_whitespace()).join(" ");
        if reason.is_empty() || trigger.event != Event::Manual {
            return Ok(None);
        }
        if reason.chars().count() > MAX_REASON_CHARS {
            return Err(Error::usage(
                format!("`break-glass` is longer than {MAX_REASON_CHARS} characters."),
                "Give a short reason, such as the incident's number and what this fixes.",
            ));
        }
        Ok(Some(Self {
            reason: Safe::from_input(reason),
            by: trigger.actor.clone(),
        }))
    }

    pub(crate) fn sentence(&self) -> String {
        format!(
            "`{}` broke the glass, for this reason: {}",
            self.by, self.reason
        )
    }
}

fn refusal(message: &str) -> Error {
    Error::blocked(
        message,
        "The first run after the freeze plans it again. If it cannot wait, start a manual run with `mode: apply`, and give a reason in `break-glass`.",
    )
}

/// Refuses a frozen stack before anyone is asked to approve it, or else shows its reviewers the reason.
pub(crate) fn review_freeze(
    report: &mut StackReport,
    break_glass: Option<&BreakGlass>,
) -> Result<(), Error> {
    let Some(frozen) = &mut report.freeze else {
        return Ok(());
    };
    let break_glass = break_glass.ok_or_else(|| refusal(frozen))?;
    *frozen = Safe::from_input(format!(
        "{frozen} It applies all the same. {}",
        break_glass.sentence()
    ));
    Ok(())
}

/// `freeze` holds at the default branch's tip. A reason does not cover a freeze that began after the plan was shown.
pub(crate) fn check_freeze(
    freeze: &Freeze,
    approved: &StackReport,
    break_glass: Option<&BreakGlass>,
) -> Result<BrokenFreeze, Error> {
    match break_glass.filter(|_| approved.freeze.is_some()) {
        Some(break_glass) => Ok(BrokenFreeze {
            freeze: freeze.clone(),
            break_glass: break_glass.clone(),
        }),
        None => Err(refusal(&freeze.sentence())),
    }
}
