//! Why drift is not accepted.

use std::fmt;

use yiac_config::Tag;
use yiac_plan::{Finding, Safe};

#[derive(Clone)]
pub enum Refusal {
    OwnCode,
    Deleted,
    Added,
    Secret,
    Blocked(Box<Finding>),
    /// The tag that gives the value, or `None` for one that expansion has replaced.
    Computed(Option<Tag>),
    CommonTag,
    Blocks,
    NoLiteral,
    /// The literal, at this place, is outside the stack's environment.
    OutsideEnvironment(String),
    /// This file is a link, or a link leads to it.
    Linked(String),
    /// The literal also gives this other thing its value.
    AlsoFeeds(String),
    Disagrees,
    Uncommitted,
    Layout,
    /// The first error that the edit leads to.
    Breaks(Safe),
    NotCured,
    /// With the edit, the plan changes this other part of the entry.
    SideEffect(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OwnCode => write!(out, "This stack has code of its own, and no YAML to edit."),
            Self::Deleted => write!(
                out,
                "It was deleted outside the code. Remove it from the YAML, or apply to make it again."
            ),
            Self::Added => write!(
                out,
                "It was added outside the code, so no literal stands for it."
            ),
            Self::Secret => write!(
                out,
                "It is, or looks like, a secret, which is never written."
            ),
            Self::Blocked(finding) => {
                let (policy, message) = (&finding.policy, &finding.message);
                write!(
                    out,
                    "`{policy}` blocks this resource as the cloud has it: {message}"
                )
            }
            Self::Computed(Some(tag)) => {
                write!(
                    out,
                    "Its value comes from `{}`, and is no literal.",
                    tag.name()
                )
            }
            Self::Computed(None) => {
                write!(
                    out,
                    "Its value comes from `!sub` or a built-in variable, and is no literal."
                )
            }
            Self::CommonTag => write!(
                out,
                "It comes from `common_tags`, which other entries share. Change that, or give the entry its own."
            ),
            Self::Blocks => write!(
                out,
                "Whole blocks were added or removed. Edit the entry by hand."
            ),
            Self::NoLiteral => write!(
                out,
                "No one literal in the entry gives this value. Its module may work it out."
            ),
            Self::OutsideEnvironment(place) => write!(
                out,
                "It comes from `{place}`, which other environments may share. Change it there, or give this environment its own value."
            ),
            Self::Linked(file) => write!(out, "`{file}` is shared through a symbolic link."),
            Self::AlsoFeeds(other) => {
                write!(
                    out,
                    "Its literal also feeds {other}, which did not drift with it."
                )
            }
            Self::Disagrees => write!(out, "Its literal feeds values that drifted apart."),
            Self::Uncommitted => write!(
                out,
                "The YAML's value is neither the state's nor committed, so an edit would lose it. Commit the file first."
            ),
            Self::Layout => write!(
                out,
                "An edit would disturb a tag, an alias, a comment or the file's layout. Edit it by hand."
            ),
            Self::Breaks(error) => write!(out, "The likeliest edit makes the stack fail: {error}"),
            Self::NotCured => write!(
                out,
                "The likeliest edit was planned, and the value still differed. Its module may work it out."
            ),
            Self::SideEffect(other) => write!(out, "The edit would also change {other}."),
        }
    }
}
