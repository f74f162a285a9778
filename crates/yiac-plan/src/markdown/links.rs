//! Links to the lines of code behind a change, a finding or an error.

use std::collections::BTreeSet;

use yiac_types::PLATFORM_FOLDER;

use super::escape::code;
use super::{Page, url_path};
use crate::{Input, Place};

/// The inputs that are linked beside one line of code.
const LINKED: usize = 6;

impl Page<'_> {
    pub(super) fn link(&self, place: &Option<Place>) -> String {
        self.links(place, [])
    }

    /// The line of the code, and then the lines of the inputs that went into it, in brackets.
    pub(super) fn links<'a>(
        &self,
        place: &Option<Place>,
        inputs: impl IntoIterator<Item = &'a Input>,
    ) -> String {
        let Some(place) = place else {
            return String::new();
        };
        let inputs = BTreeSet::from_iter(inputs);
        let given = inputs.iter().take(LINKED).map(|input| {
            // Every environment's file has the same name, and its folder tells them apart.
            let file = &input.place.file;
            let name = file.strip_prefix("environments/").unwrap_or(file);
            format!("{} at {}", code(&input.name), self.line(name, &input.place))
        });
        let name = place.file.rsplit('/').next().unwrap_or_default();
        let more = (inputs.len() > LINKED).then(|| format!("and {} more", inputs.len() - LINKED));
        let all: Vec<_> = [self.line(name, place)]
            .into_iter()
            .chain(given)
            .chain(more)
            .collect();
        format!(" ({})", all.join("; "))
    }

    /// A file of the platform is in another repository, so it is named in full and not linked.
    fn line(&self, name: &str, place: &Place) -> String {
        if place.file.starts_with(PLATFORM_FOLDER) {
            return code(&place.to_string());
        }
        let (name, line) = (code(&format!("{name}:{}", place.line)), place.line);
        match &self.report.run {
            None => name,
            Some(run) => {
                let (repository, path) = (&run.repository_url, url_path(&place.file));
                format!("[{name}]({repository}/blob/{}/{path}#L{line})", run.commit)
            }
        }
    }
}
