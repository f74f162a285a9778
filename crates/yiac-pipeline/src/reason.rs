//! Why a stack is affected.

use std::fmt;

use serde::{Deserialize, Serialize};
use yiac_types::{CommitId, StackId};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    #[default]
    NeverApplied,
    NoCommonCommit,
    /// A force push removed this commit.
    BaseIsGone(CommitId),
    New,
    /// It is a new stack, but its folder had code before the change.
    Adopted,
    Deleted,
    StateMoved,
    EntriesChanged,
    CodeChanged,
    PlatformChanged,
    /// Not all that its code reads is known, for this reason.
    UnknownPath(String),
    /// An apply of this commit began.
    ApplyBegan(CommitId),
    ReadsFrom(StackId),
    UnconfirmedRecords,
    Manual,
    Scan,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NeverApplied => write!(out, "its environment has no complete apply yet"),
            Self::NoCommonCommit => write!(out, "there is no common commit to compare with"),
            Self::BaseIsGone(commit) => {
                write!(
                    out,
                    "the last applied commit, {commit:.7}, is no longer in the branch's history"
                )
            }
            Self::New => write!(out, "new stack"),
            Self::Adopted => write!(out, "new stack, in a folder that was already there"),
            Self::Deleted => write!(out, "deleted"),
            Self::StateMoved => write!(out, "its state's location changed"),
            Self::EntriesChanged => write!(out, "entries were added or removed"),
            Self::CodeChanged => write!(out, "its values, settings, modules or files changed"),
            Self::PlatformChanged => write!(out, "the platform changed"),
            Self::UnknownPath(why) => write!(out, "{why}"),
            Self::ApplyBegan(commit) => write!(
                out,
                "an apply of {commit:.7} began, and no run has settled it"
            ),
            Self::ReadsFrom(upstream) => write!(out, "it reads from {upstream}"),
            Self::UnconfirmedRecords => {
                write!(out, "the records of what was applied are not confirmed")
            }
            Self::Manual => write!(out, "a manual run"),
            Self::Scan => write!(out, "a drift scan"),
        }
    }
}
