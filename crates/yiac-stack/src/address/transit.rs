//! Where a state keeps an object that is on its way between two stacks. These addresses are stored data.

use super::{escape, unescape};

const LEAVING: &str = "module.yiac-to__";
const ARRIVING: &str = "module.yiac-from__";

/// A module that no code declares. An object in transit lies inside it, under the address that it had in its source.
#[derive(Debug, Clone, PartialEq)]
pub enum Transit {
    /// The source's mark on an object that goes to the stack with this ID.
    To(String),
    /// The destination's copy of an object from the stack with this ID, until the destination applies.
    From(String),
}

impl Transit {
    pub fn module(&self) -> String {
        match self {
            Self::To(stack) => format!("{LEAVING}{}", escape(stack)),
            Self::From(stack) => format!("{ARRIVING}{}", escape(stack)),
        }
    }

    /// The address in transit of the object that its source has at `original`.
    pub fn address(&self, original: &str) -> String {
        format!("{}.{original}", self.module())
    }

    /// Splits the address of an object in transit. The second part is its address in its source.
    pub fn split(address: &str) -> Option<(Self, &str)> {
        let after = |prefix: &str| {
            let (stack, rest) = address.strip_prefix(prefix)?.split_once('.')?;
            Some((unescape(stack)?, rest))
        };
        let leaving = after(LEAVING).map(|(stack, rest)| (Self::To(stack), rest));
        leaving.or_else(|| after(ARRIVING).map(|(stack, rest)| (Self::From(stack), rest)))
    }

    /// The address that an object has, or had before it went into transit.
    pub fn original(address: &str) -> &str {
        Self::split(address).map_or(address, |(_, original)| original)
    }
}
