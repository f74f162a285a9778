//! Reads what a saved plan holds and its JSON leaves out. An encrypted plan gives nothing.

use std::collections::BTreeSet;
use std::fs::File;

use hcl_edit::structure::{Block, Body};
use serde_json::Value;
use zip::ZipArchive;

use crate::State;
use crate::blocking::blocking;

const CREATE_FIRST: &str = "create_before_destroy";

pub struct PlanFile(ZipArchive<File>);

impl PlanFile {
    pub(crate) fn open(path: &str) -> Option<Self> {
        ZipArchive::new(File::open(path).ok()?).ok().map(Self)
    }

    fn text(&mut self, name: &str) -> Option<String> {
        std::io::read_to_string(self.0.by_name(name).ok()?).ok()
    }

    /// The state as it is stored, and as an apply of this plan would start from it.
    pub async fn states(&mut self) -> Option<(State, State)> {
        let (stored, planned) = (self.text("tfstate-prev")?, self.text("tfstate")?);
        let parse = |json: String| State::from_json(json.as_bytes()).ok();
        blocking(move || parse(stored).zip(parse(planned))).await
    }

    /// The resources whose own code sets `create_before_destroy`, by address with no instance keys.
    pub fn declared_to_create_first(&mut self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for name in Vec::from_iter(self.0.file_names().flatten().map(String::from)) {
            let Some((calls, _)) = name
                .strip_prefix("tfconfig/m-")
                .and_then(|it| it.split_once('/'))
            else {
                continue;
            };
            let Some(code) = self.text(&name).filter(|code| code.contains(CREATE_FIRST)) else {
                continue;
            };
            let module: String = calls
                .split_terminator('.')
                .map(|call| format!("module.{call}."))
                .collect();
            let resources = if name.ends_with(".json") {
                in_json(&code)
            } else {
                in_hcl(&code)
            };
            found.extend(
                resources
                    .into_iter()
                    .map(|resource| format!("{module}{resource}")),
            );
        }
        found
    }
}

fn in_hcl(code: &str) -> Vec<String> {
    let body: Body = code
        .trim_start_matches('\u{feff}')
        .parse()
        .unwrap_or_default();
    let creates_first = |resource: &&Block| {
        let mut settings = resource
            .body
            .get_blocks("lifecycle")
            .filter_map(|it| it.body.get_attribute(CREATE_FIRST));
        settings.any(|setting| setting.value.as_bool() == Some(true))
    };
    let address = |resource: &Block| {
        Vec::from_iter(resource.labels.iter().map(|label| label.as_str())).join(".")
    };
    body.get_blocks("resource")
        .filter(creates_first)
        .map(address)
        .collect()
}

fn in_json(code: &str) -> Vec<String> {
    let code: Value = serde_json::from_str(code).unwrap_or_default();
    let mut found = Vec::new();
    for (kind, resources) in code["resource"].as_object().into_iter().flatten() {
        let resources = resources.as_object().into_iter().flatten();
        let declared = resources.filter(|(_, body)| body["lifecycle"][CREATE_FIRST] == true);
        found.extend(declared.map(|(name, _)| format!("{kind}.{name}")));
    }
    found
}
