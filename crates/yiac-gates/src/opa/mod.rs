//! A consumer's Rego, evaluated by the real `opa` on the plan's true values.
//!
//! A policy can reverse, split or encode a secret, so scrubbing what it says is not enough. What it says is shown only
//! if it says the same of the redacted plan.

mod compile;
mod data;
mod process;
mod testing;

use std::collections::{BTreeMap, BTreeSet};

use compile::{Compiled, EXCEPTION, Rule};
use data::DataFile;
use process::{Complaint, Opa};
use serde_json::{Value, json};
pub use testing::{RegoTest, TestOutcome};
use tokio::sync::OnceCell;
use yiac_config::{Diagnostic, Tree, walk};
use yiac_plan::Plan;

use crate::runner::Toolbox;
use crate::{OPA, RawFinding, items, results, text};

/// One folder's policies. Each folder is evaluated alone, so none can redefine another's rules or data.
pub struct Policies {
    /// What messages call the folder.
    folder: String,
    files: Result<Files, Diagnostic>,
    compiled: OnceCell<Result<Compiled, Unusable>>,
}

/// Why a folder's policies cannot be evaluated.
#[derive(Clone)]
pub enum Unusable {
    /// Mistakes in its files; never empty.
    Mistakes(Vec<Diagnostic>),
    /// `opa` could not be installed or run.
    NoAnswer(String),
}

#[derive(Default)]
struct Files {
    modules: Vec<Module>,
    data: Vec<DataFile>,
}

/// One file of Rego.
struct Module {
    /// What messages call it.
    name: String,
    code: String,
}

/// Each finding with the name of its rule, or the error that stopped the evaluation.
type Outcome<'a> = Result<BTreeSet<(&'a str, RawFinding)>, Complaint<'a>>;

impl From<String> for Unusable {
    fn from(why: String) -> Self {
        Self::NoAnswer(why)
    }
}

impl Files {
    fn read(
        tree: &dyn Tree,
        dir: &str,
        folder: &str,
        is_code: fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let paths = walk(tree, dir, &|entry| entry.name.starts_with('.'));
        let mut files = Self::default();
        for path in paths.map_err(|error| Diagnostic::unreadable(folder, &error))? {
            let relative = path[dir.len()..].trim_start_matches('/');
            let name = format!("{folder}/{relative}");
            if is_code(&path) {
                let code = tree
                    .text(&path)
                    .map_err(|error| Diagnostic::unreadable(&name, &error))?;
                files.modules.push(Module { name, code });
            } else {
                files
                    .data
                    .extend(DataFile::read(tree, &path, relative, name));
            }
        }
        Ok(files)
    }
}

impl Policies {
    /// Reads `dir` of the tree, which messages call `folder`. Starts no process.
    pub fn read(tree: &dyn Tree, dir: &str, folder: &str) -> Self {
        let folder = folder.trim_end_matches('/').to_owned();
        Self {
            files: Files::read(tree, dir, &folder, crate::is_policy),
            folder,
            compiled: OnceCell::new(),
        }
    }

    /// Has `opa` compile them, and gives any warning about their data files.
    pub async fn check(&self, toolbox: &Toolbox<'_>) -> Result<Option<&str>, Unusable> {
        Ok(self.compile(toolbox).await?.1.warning.as_deref())
    }

    /// `None` unless they have been compiled without error.
    pub(crate) fn packages(&self) -> Option<Vec<String>> {
        Some(
            self.compiled
                .get()?
                .as_ref()
                .ok()?
                .rules
                .iter()
                .map(|rule| rule.package.join("."))
                .collect(),
        )
    }

    /// `yiac` is what they read as `data.yiac`.
    pub(crate) async fn evaluate(
        &self,
        plan: &Plan,
        yiac: &Value,
        toolbox: &Toolbox<'_>,
    ) -> Vec<RawFinding> {
        match self.try_evaluate(plan, yiac, toolbox).await {
            Ok(raw_findings) => raw_findings,
            Err(Unusable::NoAnswer(why)) => vec![RawFinding::broken(OPA, &why)],
            Err(Unusable::Mistakes(all)) => all.iter().map(broken_by).collect(),
        }
    }

    async fn compile(&self, toolbox: &Toolbox<'_>) -> Result<(&Files, &Compiled), Unusable> {
        let files = self
            .files
            .as_ref()
            .map_err(|mistake| Unusable::Mistakes(vec![mistake.clone()]))?;
        let compiled = self
            .compiled
            .get_or_init(|| compile::compile(files, &self.folder, toolbox))
            .await;
        Ok((files, compiled.as_ref().map_err(Unusable::clone)?))
    }

    async fn try_evaluate(
        &self,
        plan: &Plan,
        yiac: &Value,
        toolbox: &Toolbox<'_>,
    ) -> Result<Vec<RawFinding>, Unusable> {
        let (files, compiled) = self.compile(toolbox).await?;
        let opa = Opa::new(toolbox, &files.modules).await?;
        opa.write(&compiled.capabilities, &compiled.old, &compiled.data)?;
        let truth = ask(&opa, &compiled.rules, &plan.unredacted, yiac).await?;
        let says_nothing = truth.as_ref().is_ok_and(BTreeSet::is_empty);
        let redacted = match says_nothing || *plan.redacted() == plan.unredacted {
            true => None,
            false => Some(ask(&opa, &compiled.rules, plan.redacted(), yiac).await?),
        };
        let mut raw_findings = match (&truth, redacted.as_ref().unwrap_or(&truth)) {
            (Ok(found), reproduced) => {
                let addresses = items(&plan.unredacted["resource_changes"])
                    .map(|it| text(&it["address"]))
                    .collect();
                let show = |finding: &(&str, RawFinding)| match reproduced
                    .as_ref()
                    .is_ok_and(|all| all.contains(finding))
                {
                    true => finding.1.clone(),
                    false => withheld(finding, &addresses),
                };
                found.iter().map(show).collect()
            }
            (Err(error), reproduced) => {
                let mut mistake = error.diagnostic();
                if !reproduced
                    .as_ref()
                    .is_err_and(|other| other.message == error.message)
                {
                    mistake.message = format!(
                        "{}, whose text is withheld because it depends on a secret",
                        error.code
                    );
                }
                vec![broken_by(&mistake)]
            }
        };
        let warn = |message| RawFinding {
            policy: OPA.into(),
            message,
            is_warning: true,
            ..RawFinding::default()
        };
        raw_findings.extend(compiled.warning.clone().map(warn));
        Ok(raw_findings)
    }
}

/// Evaluates every rule in one query, so that rules share what they work out.
async fn ask<'a>(
    opa: &Opa<'a>,
    rules: &'a BTreeSet<Rule>,
    plan: &Value,
    yiac: &Value,
) -> Result<Outcome<'a>, String> {
    let part = |rule: &Rule| format!("[it | it := {}]", rule.reference());
    let query = format!(
        "answer := [{}] with input as input.plan with data.yiac as input.yiac with data.conftest as {}",
        Vec::from_iter(rules.iter().map(part)).join(", "),
        json!({ "file": { "name": "plan.json", "dir": "." } }),
    );
    let answer = match opa
        .evaluate(&query, &format!(r#"{{"plan": {plan}, "yiac": {yiac}}}"#))
        .await?
    {
        Ok(answer) => answer,
        Err(complaint) => return Ok(Err(complaint)),
    };
    let values: BTreeMap<_, _> = rules.iter().zip(items(&answer)).collect();
    if values.len() != rules.len() {
        return Err("`opa` did not answer for every rule".into());
    }
    let is_excepted = |rule: &Rule| {
        let exceptions = values.get(&Rule {
            package: rule.package.clone(),
            name: EXCEPTION.into(),
        });
        let mut names = exceptions
            .into_iter()
            .flat_map(|value| items(&value[0]))
            .flat_map(items);
        names.any(|name| name == rule.name.split_once('_').map_or("", |(_, suffix)| suffix))
    };
    let mut found = BTreeSet::new();
    for (&rule, value) in values
        .iter()
        .filter(|(rule, _)| rule.name != EXCEPTION && !is_excepted(rule))
    {
        let raw_findings = items(value)
            .flat_map(|it| results::findings(&rule.package.join("."), &rule.name, it.clone()));
        found.extend(raw_findings.map(|it| (rule.name.as_str(), it)));
    }
    Ok(Ok(found))
}

/// What is left of a finding that may carry a secret: its rule, and its address if that is one of the plan's.
fn withheld((rule, raw_findings): &(&str, RawFinding), addresses: &BTreeSet<&str>) -> RawFinding {
    let is_address = |text: &str| addresses.contains(text);
    let address = raw_findings.address.clone().filter(|it| is_address(it));
    RawFinding {
        policy: raw_findings.policy.clone(),
        address: address.or_else(|| results::mentioned(&raw_findings.message, is_address)),
        message: format!(
            "The rule `{rule}` objects. Its message is withheld, because it depends on a secret."
        ),
        is_warning: raw_findings.is_warning,
        ..RawFinding::default()
    }
}

fn broken_by(
    Diagnostic {
        span,
        message,
        help,
        ..
    }: &Diagnostic,
) -> RawFinding {
    RawFinding::broken(OPA, &format!("{span}: {message} ({help})"))
}
