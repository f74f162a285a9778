//! What the gates say of a plan.

use serde::{Deserialize, Serialize};

use crate::{Place, Safe};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub policy: Safe,
    pub address: Safe,
    pub message: Safe,
    pub blocking: bool,
    pub label: Safe,
    pub place: Option<Place>,
    /// The reason, owner and expiry of the waiver that lets it pass.
    pub waiver: Option<Safe>,
}

/// A waiver that let nothing pass.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct IdleWaiver {
    /// Its policy and resource.
    pub subject: Safe,
    pub terms: Safe,
    pub is_expired: bool,
}

/// A waiver, a volatile path or an ignored drift that is about to expire.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Expiring {
    /// What it is, with its terms.
    pub exception: Safe,
    /// Whether renewing it takes a waiver approver.
    pub needs_approver: bool,
}

/// A stack's estimated cost for a month.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cost {
    pub currency: String,
    pub before: f64,
    pub after: f64,
}

impl Finding {
    /// One about no particular resource.
    pub fn general(policy: &str, message: &str, blocking: bool) -> Self {
        Self {
            policy: Safe::from_input(policy),
            message: Safe::from_input(message),
            blocking,
            ..Self::default()
        }
    }
}

impl IdleWaiver {
    pub fn sentence(&self) -> String {
        let state = if self.is_expired {
            "has expired"
        } else {
            "is unused by this plan"
        };
        format!("The waiver of {} {state}: {}", self.subject, self.terms)
    }
}

impl Cost {
    pub fn sentence(&self) -> String {
        let currency: String = self
            .currency
            .chars()
            .filter(char::is_ascii_uppercase)
            .collect();
        format!(
            "{:+.2} {currency} a month, to {:.2}",
            self.after - self.before,
            self.after
        )
    }
}
