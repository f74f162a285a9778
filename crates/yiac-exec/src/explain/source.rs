//! Finds the code that one of the engine's messages is about.

use yiac_engine::{Message, ROOT_FILE};
use yiac_error::place;
use yiac_plan::{Input, Place, Redactor};
use yiac_stack::{Code, LineOwner, Root};

use super::entry_label;
use super::labels::inputs_of;

pub(super) struct Source {
    /// An entry, a resource or a check.
    pub subject: Option<String>,
    pub place: Option<Place>,
    pub inputs: Vec<Input>,
    /// A file and line that are not the consumer's own.
    pub in_module: Option<String>,
    /// Whether it is YAML that may take a secret.
    pub may_read_secret: bool,
}

impl Source {
    /// `code` is `None` while the work folder holds none of the stack's.
    pub fn of(message: &Message, code: Option<&Code>, redactor: &Redactor) -> Self {
        let root = code.and_then(Code::root);
        let (address, field) = match line_owner(message, root) {
            LineOwner::Block { address, field } => (Some(address), field),
            LineOwner::Other => {
                let named = message
                    .address
                    .as_ref()
                    .map(|it| it.redact_address(redactor).to_string());
                (
                    named.or_else(|| root?.sole_caller(&message.range.as_ref()?.0)),
                    None,
                )
            }
        };
        let origin = address.as_deref().and_then(|address| code?.origin(address));
        let entry = match &origin {
            Some(origin) => Some(origin.entry.clone()),
            None => address.as_deref().map(entry_label),
        };
        let subject = match (&message.check, entry) {
            (Some(check), Some(entry)) => Some(format!("check.{check} of {entry}")),
            (Some(check), None) => Some(format!("check.{check}")),
            (None, entry) => entry,
        };
        let (in_own_file, in_module) = locate(message, code);
        let is_meant = |name: &str| field.as_deref().is_none_or(|field| field == name);
        Self {
            subject,
            may_read_secret: in_module.is_none()
                && root.is_some()
                && origin.as_ref().is_none_or(|it| it.may_read_secret),
            inputs: origin
                .iter()
                .flat_map(|it| inputs_of(it, &is_meant))
                .collect(),
            place: in_own_file.or(origin.map(|it| place(it.span_of(field.as_deref())))),
            in_module,
        }
    }
}

fn line_owner(message: &Message, root: Option<&Root>) -> LineOwner {
    match (&message.range, root) {
        (Some((file, line)), Some(root)) if file == ROOT_FILE => root.line_owner(*line),
        _ => LineOwner::Other,
    }
}

/// The message's line: as a place in the consumer's own files, or else as text that names a module's file.
fn locate(message: &Message, code: Option<&Code>) -> (Option<Place>, Option<String>) {
    let Some((file, line)) = &message.range else {
        return (None, None);
    };
    let own_file = match code {
        Some(Code::Existing(_)) if file.starts_with(".terraform/") => None,
        Some(Code::Existing(existing)) => yiac_config::join_path(existing.folder(), file),
        // Nobody wrote the lines of a rendered root.
        Some(Code::Rendered(_)) | None if file == ROOT_FILE => return (None, None),
        Some(Code::Rendered(_)) | None => None,
    };
    match own_file {
        Some(file) => (Some(Place { file, line: *line }), None),
        None => {
            let in_module = file.split_once('/').map_or(file.as_str(), |(_, path)| path);
            (None, Some(format!("{in_module}:{line}")))
        }
    }
}
