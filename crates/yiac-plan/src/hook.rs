//! A command that an existing stack runs beside its plan or its apply. An approval covers it.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use yiac_types::PlanDigest;

use crate::Safe;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookMoment {
    BeforePlan,
    AfterApply,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    pub moment: HookMoment,
    pub command: Safe,
    /// A hash of its exact arguments, and of the files that they name.
    hash: String,
}

impl HookMoment {
    /// Its key under `hooks`.
    pub fn key(self) -> &'static str {
        match self {
            Self::BeforePlan => "before_plan",
            Self::AfterApply => "after_apply",
        }
    }
}

impl Hook {
    pub fn new(moment: HookMoment, command: &[String], files: &impl Serialize) -> Self {
        let shown = |word: &String| match word.is_empty() || word.contains(char::is_whitespace) {
            true => format!("{word:?}"),
            false => word.clone(),
        };
        // A backtick would end the code span that shows the command.
        let line = Vec::from_iter(command.iter().map(shown)).join(" ");
        Self {
            moment,
            command: Safe::from_input(line.replace('`', "\\x60")),
            hash: hash(&(command, files)),
        }
    }

    pub fn sentence(&self) -> String {
        let when = match self.moment {
            HookMoment::BeforePlan => "before each plan",
            HookMoment::AfterApply => "after each apply",
        };
        format!("A hook runs `{}` {when}.", self.command)
    }
}

/// The digest of a stack's changes, bound to its hooks too if it has any.
pub(crate) fn bind(changes: PlanDigest, hooks: &[Hook]) -> PlanDigest {
    match hooks {
        [] => changes,
        _ => PlanDigest::new(hash(&(changes, hooks))),
    }
}

fn hash(data: &impl Serialize) -> String {
    let json = serde_json::to_vec(data).expect("hooks are plain data");
    hex::encode(Sha256::digest(json))
}
