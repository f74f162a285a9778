//! The file that lists the consumers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use yiac_config::{Diagnostic, Disk, Shape, load_yaml, typed};
use yiac_error::Error;

#[derive(Deserialize, JsonSchema)]
struct Inventory {
    consumers: Vec<Member>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Member {
    /// `OWNER/NAME` on GitHub.
    pub repository: Option<String>,
    folder: Option<String>,
    pub role: Option<Role>,
    /// Where `folder` leads.
    #[serde(skip)]
    pub path: PathBuf,
}

/// Why a consumer takes release candidates.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Volunteer,
    Sandbox,
}

impl Member {
    pub fn name(&self) -> &str {
        self.repository
            .as_deref()
            .or(self.folder.as_deref())
            .unwrap_or_default()
    }

    fn mistake(&self) -> Option<(&'static str, &'static str)> {
        let is_part = |part: &str| {
            !part.trim_matches('.').is_empty()
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        match (&self.repository, &self.folder) {
            (Some(name), None) => (!name.split('/').map(is_part).eq([true; 2])).then_some((
                "`repository` is not a name on GitHub",
                "write OWNER/NAME, such as acme/infra",
            )),
            (None, Some(_)) => self.role.map(|_| {
                (
                    "a folder cannot take a pull request",
                    "remove `role`, or name its `repository` instead",
                )
            }),
            _ => Some((
                "a consumer is either a `repository` or a `folder`",
                "give exactly one",
            )),
        }
    }
}

pub(super) fn load(file: &Path) -> Result<Vec<Member>, Error> {
    let help = "List the consumers under `consumers`, or name another file with `--inventory`.";
    let unusable = |why: &dyn std::fmt::Display| {
        Error::usage(format!("cannot use {}: {why}", file.display()), help)
    };
    let real = file.canonicalize().map_err(|error| unusable(&error))?;
    let (dir, name) = (
        real.parent().unwrap_or(&real),
        real.file_name().unwrap_or_default().to_string_lossy(),
    );
    let mut errors = Vec::new();
    let documents = load_yaml(
        &Disk::open(dir).map_err(|error| unusable(&error))?,
        &name,
        &mut errors,
    );
    if errors.is_empty() && documents.as_ref().is_none_or(Vec::is_empty) {
        return Err(unusable(&"it is empty"));
    }
    let (mut members, mut seen) = (Vec::new(), HashSet::new());
    for document in documents.unwrap_or_default() {
        let Some(Inventory { consumers }) =
            typed(&document, &Shape::of::<Inventory>(), &mut errors)
        else {
            continue;
        };
        let written = document
            .get("consumers")
            .into_iter()
            .flat_map(|list| list.items());
        for (member, node) in consumers.into_iter().zip(written) {
            let repeat = (!seen.insert(member.name().to_lowercase()))
                .then_some(("this consumer is listed twice", "remove one"));
            errors.extend(
                member
                    .mistake()
                    .or(repeat)
                    .map(|(message, help)| Diagnostic::new(&node.span, message, help)),
            );
            members.push(Member {
                path: dir.join(member.name()),
                ..member
            });
        }
    }
    Error::unless_empty(errors)?;
    Ok(members)
}
