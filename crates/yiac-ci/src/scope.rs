//! Keeps apart the comments, labels, records and artifacts of several consumers in one repository.

use yiac_error::Error;
use yiac_host::Host;
use yiac_pipeline::hash_of;
use yiac_plan::{Input, Place, Report, Safe};

/// GitHub allows a label 50 characters.
const FOLDER_IN_LABEL: usize = 30;

/// The consumer's folder in its repository. At the top it is empty, and changes no name.
#[derive(Clone, Default)]
pub(super) struct Scope(String);

impl Scope {
    pub fn read(host: &Host) -> Result<Self, Error> {
        let given = host.var("YIAC_FOLDER").unwrap_or_default();
        yiac_config::join_path("", given).map(Self).ok_or_else(|| {
            let help = "Name a folder of the repository, relative to its top.";
            Error::usage(format!("`working-directory` cannot be `{given}`."), help)
        })
    }

    pub fn of(folder: &str) -> Self {
        Self(folder.to_owned())
    }

    pub fn folder(&self) -> &str {
        &self.0
    }

    /// Such as `yiac/teams/web`, for a name that may hold any character.
    pub fn below(&self, name: &str) -> String {
        if self.0.is_empty() {
            name.to_owned()
        } else {
            format!("{name}/{}", self.0)
        }
    }

    /// A word for the names that cannot hold a path.
    pub fn tag(&self) -> String {
        if self.0.is_empty() {
            String::new()
        } else {
            format!("_{:.8}", hash_of(self.0.as_bytes()))
        }
    }

    /// How the names of its artifacts start.
    pub fn artifacts(&self) -> String {
        format!("yiac{}", self.tag())
    }

    pub fn label(&self, name: &str) -> String {
        match self.0.chars().count() {
            0 => name.to_owned(),
            1..=FOLDER_IN_LABEL => format!("{name} {}", self.0),
            _ => format!("{name} {}", self.tag()),
        }
    }

    /// The report as people on GitHub see it: it names its consumer, and its paths start at the repository's top.
    pub fn locate(&self, report: &Report) -> Report {
        let mut report = report.clone();
        if self.0.is_empty() {
            return report;
        }
        let relocate = |place: &mut Option<Place>, inputs: &mut [Input]| {
            let given = inputs.iter_mut().map(|input| &mut input.place);
            for place in place.iter_mut().chain(given) {
                // A workflow file lies above the consumer, so its path starts with `../`.
                if !place.file.starts_with(yiac_config::PLATFORM_FOLDER)
                    && let Some(file) = yiac_config::join_path(&self.0, &place.file)
                {
                    place.file = file;
                }
            }
        };
        for error in &mut report.errors {
            relocate(&mut error.place, &mut error.inputs);
        }
        for stack in &mut report.stacks {
            for error in &mut stack.errors {
                relocate(&mut error.place, &mut error.inputs);
            }
            for finding in &mut stack.findings {
                relocate(&mut finding.place, &mut []);
            }
            for change in &mut stack.changes {
                relocate(&mut change.place, &mut change.inputs);
            }
        }
        report.topic = self.tag();
        report.notes.insert(
            0,
            Safe::from_input(format!("This is about the stacks in `{}`.", self.0)),
        );
        report
    }
}
