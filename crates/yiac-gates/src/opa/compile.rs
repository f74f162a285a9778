//! Learns, once for a folder of policies, each file's version of Rego, the rules to ask, and the data that they get.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use yiac_config::{Diagnostic, Span};

use super::data::{self, Skipped};
use super::process::{Complaint, Opa, Reading};
use super::{Files, Module, Unusable};
use crate::results::is_verdict;
use crate::runner::Toolbox;

/// Lists rules to leave out, by what follows `deny_`, as in conftest.
pub(super) const EXCEPTION: &str = "exception";
/// The keys of `data` that each evaluation supplies.
const SUPPLIED: [&str; 2] = ["yiac", "conftest"];
const SKIPPED_FILES_NAMED: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rule {
    pub package: Vec<String>,
    pub name: String,
}

pub(super) struct Compiled {
    pub capabilities: Value,
    /// The places of the modules in Rego v0.
    pub old: BTreeSet<usize>,
    pub rules: BTreeSet<Rule>,
    pub data: Value,
    /// Names the data files that were left out.
    pub warning: Option<String>,
}

impl Rule {
    /// The rule, as a reference in Rego.
    pub fn reference(&self) -> String {
        self.package
            .iter()
            .chain([&self.name])
            .fold("data".to_owned(), |path, key| {
                format!("{path}[{}]", json!(key))
            })
    }

    /// Whether this is a helper function that is only named like a rule. If the text suggests so, `opa` decides.
    async fn is_function(&self, opa: &Opa<'_>, modules: &[Module]) -> Result<bool, String> {
        if !modules
            .iter()
            .any(|module| module.code.contains(&format!("{}(", self.name)))
        {
            return Ok(false);
        }
        let answer = opa
            .evaluate(
                &format!("answer := [it | false; it := {}]", self.reference()),
                "{}",
            )
            .await?;
        Ok(answer.is_err_and(|complaint| complaint.code == "rego_type_error"))
    }
}

pub(super) async fn compile(
    files: &Files,
    folder: &str,
    toolbox: &Toolbox<'_>,
) -> Result<Compiled, Unusable> {
    let mistake = |message: String, help| {
        Unusable::Mistakes(vec![Diagnostic::new(&Span::file(folder), message, help)])
    };
    let no_rules = || {
        mistake(
            format!("{folder} holds no `deny`, `violation` or `warn` rule"),
            "add one, or remove the folder",
        )
    };
    if files.modules.is_empty() {
        return Err(no_rules());
    }
    let opa = Opa::new(toolbox, &files.modules).await?;
    let capabilities = opa.capabilities().await?;
    let old = find_old(&opa, &capabilities).await?;
    let mut defined = opa.dependencies("data", "virtual").await?;
    let mut rules = BTreeSet::new();
    for rule in verdicts(&files.modules, &defined) {
        if !rule.is_function(&opa, &files.modules).await? {
            rules.insert(rule);
        }
    }
    if rules.iter().all(|rule| rule.name == EXCEPTION) {
        return Err(no_rules());
    }

    defined.extend(SUPPLIED.map(|key| vec![key.to_owned()]));
    let (data, skipped) = data::merge(&files.data, &defined);
    if !skipped.is_empty() {
        let asked = rules.iter().map(Rule::reference);
        let read = opa
            .dependencies(&format!("[{}]", Vec::from_iter(asked).join(",")), "base")
            .await?;
        let read = read.iter().filter(|path| {
            path.first()
                .is_none_or(|key| !SUPPLIED.contains(&key.as_str()))
        });
        if let Some((path, file)) = read
            .filter_map(|path| Some((path, skipped.iter().find(|it| it.holds(path))?)))
            .next()
        {
            let message = format!(
                "a policy reads `data.{}`, but {}",
                path.join("."),
                file.describe()
            );
            let help = "correct the file, or move it to a folder of its own";
            return Err(Unusable::Mistakes(vec![Diagnostic::new(
                &Span::file(file.name()),
                message,
                help,
            )]));
        }
    }
    Ok(Compiled {
        capabilities,
        old,
        rules,
        data,
        warning: warning(&skipped),
    })
}

/// The places of the modules that are Rego v0: those that fail as v1, and parse as v0. Leaves the bundle written.
async fn find_old(opa: &Opa<'_>, capabilities: &Value) -> Result<BTreeSet<usize>, Unusable> {
    let place = |complaint: &Complaint| complaint.module.map(|(at, _)| at);
    let mut old = BTreeSet::new();
    opa.write(capabilities, &old, &json!({}))?;
    let mut complaints = opa.check(Reading::AllV1).await?;
    if complaints.is_empty() {
        return Ok(old);
    }
    let mut as_v0 = opa.check(Reading::AllV0).await?;
    as_v0.retain(Complaint::is_syntax);
    let not_old: BTreeSet<_> = as_v0.iter().filter_map(place).collect();

    // A file that parses in neither version was meant as the one in which the parser gets further.
    let unparsed = not_old.iter().filter_map(|&at| {
        let [new, old] = [&complaints, &as_v0].map(|all| {
            all.iter()
                .find(|it| it.is_syntax() && place(it) == Some(at))
        });
        Some(std::cmp::max_by_key(old?, new?, |it| it.line).diagnostic())
    });
    let unparsed: Vec<_> = unparsed.collect();
    if !unparsed.is_empty() {
        return Err(Unusable::Mistakes(unparsed));
    }
    // Some of v0, such as its removed builtins, shows only once every file parses.
    while !complaints.is_empty() {
        let known = old.len();
        old.extend(
            complaints
                .iter()
                .filter_map(place)
                .filter(|at| !not_old.contains(at)),
        );
        if old.len() == known {
            return Err(Unusable::Mistakes(
                complaints.iter().map(Complaint::diagnostic).collect(),
            ));
        }
        opa.write(capabilities, &old, &json!({}))?;
        complaints = opa.check(Reading::Bundle).await?;
    }
    Ok(old)
}

/// The rules to ask, given the path of every rule.
fn verdicts(modules: &[Module], defined: &[Vec<String>]) -> BTreeSet<Rule> {
    let packages: BTreeSet<_> = modules
        .iter()
        .map(|module| package_of(&module.code))
        .collect();
    let rule = |path: &Vec<String>| {
        let package = packages
            .iter()
            .filter(|it| it.len() < path.len() && path.starts_with(it))
            .max()?;
        let name = &path[package.len()];
        (is_verdict(name) || name == EXCEPTION).then(|| Rule {
            package: package.clone(),
            name: name.clone(),
        })
    };
    defined.iter().filter_map(rule).collect()
}

/// The package of a module that parses, where only comments can come before it.
fn package_of(code: &str) -> Vec<String> {
    static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(?:\s|#.*)*package(?:\s|#.*)+((?:[\w.]|\[\s*["`].*?["`]\s*\])+)"#)
            .expect("a valid pattern")
    });
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"["`](.*?)["`]|(\w+)"#).expect("a valid pattern"));
    let path = CLAUSE
        .captures(code)
        .map_or("", |clause| clause.extract::<1>().1[0]);
    KEY.captures_iter(path)
        .map(|key| key.extract::<1>().1[0].to_owned())
        .collect()
}

fn warning(skipped: &[Skipped]) -> Option<String> {
    let mut named: Vec<_> = skipped
        .iter()
        .take(SKIPPED_FILES_NAMED)
        .map(Skipped::describe)
        .collect();
    let others = skipped.len() - named.len();
    named.extend((others > 0).then(|| format!("and {others} more")));
    let start = "Some data files were skipped, and no policy reads their keys";
    (!skipped.is_empty()).then(|| format!("{start}: {}.", named.join("; ")))
}
