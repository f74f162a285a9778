//! The `freezes` setting.

use std::fmt;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Node};

/// Days on which nothing applies.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Freeze {
    /// The first day, as YYYY-MM-DD, in UTC.
    #[schemars(with = "String")]
    pub from: Date,
    /// The last day, as YYYY-MM-DD, in UTC.
    #[schemars(with = "String")]
    pub until: Date,
    /// Why nothing may apply.
    pub reason: String,
}

impl Freeze {
    /// Of the freezes that hold on `day`, the one that ends last.
    pub fn on<'a>(day: Date, all: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        all.into_iter()
            .filter(|freeze| (freeze.from..=freeze.until).contains(&day))
            .max_by_key(|freeze| freeze.until)
    }

    pub fn sentence(&self) -> String {
        format!("It is frozen {self}.")
    }

    /// Whether `others` together hold on each day of this freeze, from `today` on.
    pub fn is_kept_by(&self, others: &[Self], today: Date) -> bool {
        let mut day = self.from.max(today);
        while day <= self.until {
            match Self::on(day, others).map(|other| other.until.tomorrow()) {
                Some(Ok(next)) => day = next,
                Some(Err(_)) => break,
                None => return false,
            }
        }
        true
    }
}

impl fmt::Display for Freeze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "from {} until {} ({})",
            self.from, self.until, self.reason
        )
    }
}

/// Checks the dates of one layer's freezes. A time of day is refused, since it would be ignored.
pub(crate) fn check_freezes(layer: &Node, errors: &mut Vec<Diagnostic>) {
    for freeze in layer.get("freezes").into_iter().flat_map(Node::items) {
        let [from, until] = ["from", "until"].map(|key| {
            let written = freeze.get(key)?;
            let text = written.text()?;
            let day = text
                .parse::<Date>()
                .ok()
                .filter(|it| it.to_string() == text);
            if day.is_none() {
                let help = "write it as YYYY-MM-DD; a freeze takes whole days, in UTC";
                let message = format!("`{key}` is not a date");
                errors.push(Diagnostic::new(&written.span, message, help));
            }
            day
        });
        if from.zip(until).is_some_and(|(from, until)| until < from) {
            errors.push(Diagnostic::new(
                &freeze.span,
                "this freeze ends before it begins",
                "give its first day in `from`, and its last in `until`",
            ));
        }
    }
}
