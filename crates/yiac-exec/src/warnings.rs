//! Turns the engine's warnings into redacted ones, with the code behind them.

use yiac_engine::Message;
use yiac_plan::Warning;

use crate::Connected;
use crate::explain::Source;

impl Connected {
    /// Those of the last plan or apply. Its secrets must have been learned by now.
    pub fn warnings(&self) -> Vec<Warning> {
        let messages = self.workspace.warnings();
        if messages.is_empty() {
            return Vec::new();
        }
        let redactor = self.redactor();
        let redact = |message: &Message| {
            let source = Source::of(message, &self.root, &redactor);
            Warning {
                message: message.summary.redact(&redactor),
                detail: message.detail.redact(&redactor),
                subjects: source
                    .subject
                    .or(source.in_module)
                    .map(|it| redactor.address(&it))
                    .into_iter()
                    .collect(),
                place: source.place,
                is_check: message.check.is_some(),
            }
        };
        Warning::merge(messages.iter().map(redact))
    }

    /// Knows the secrets of its state too, which the engine's words may quote.
    pub fn redactor(&self) -> yiac_plan::Redactor {
        let mut secrets = self.secrets.clone();
        secrets.learn_state(&self.state.0);
        secrets.redactor()
    }
}
