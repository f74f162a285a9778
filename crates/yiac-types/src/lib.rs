//! IDs and hashes, each a type of its own, so that one cannot be passed for another.
//!
//! Each is stored and shown as its plain text.

mod caller;
mod version_constraint;

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

pub use caller::Caller;
pub use version_constraint::VersionConstraint;

macro_rules! text_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            pub fn new(text: impl Into<String>) -> Self {
                Self(text.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl PartialEq<str> for $name {
            fn eq(&self, other: &str) -> bool {
                self.0 == other
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

text_type! {
    /// Names a stack: `aws/dev/network`, or the folder of an existing stack.
    StackId
}

text_type! {
    /// Names an environment of the repository, such as `aws/dev`. A GitHub environment is something else.
    EnvironmentId
}

text_type! {
    /// A commit's SHA. One that comes from a record is only a claim until the record is confirmed.
    CommitId
}

text_type! {
    /// A hash of all that decides what a stack's plan is and how it is judged.
    Fingerprint
}

text_type! {
    /// A hash of what a plan's changes do. An approval is bound to it.
    PlanDigest
}

/// Starts the path of a file that belongs to the platform, and not to the consumer.
pub const PLATFORM_FOLDER: &str = "@platform/";
