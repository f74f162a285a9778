//! Starts `opa` on a private copy of a consumer's policies, with no environment and no builtin that leaves the process.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use yiac_config::{Diagnostic, Source, Span};

use super::Module;
use crate::runner::{Runner, Toolbox};
use crate::{OPA, items, text};

/// These reach the network or the machine. The two for schemas follow a `$ref` to any URL or file.
const REFUSED_BUILTINS: [&str; 5] = [
    "http.send",
    "net.lookup_ip_addr",
    "opa.runtime",
    "json.match_schema",
    "json.verify_schema",
];
const CAPABILITIES: &str = "--capabilities=capabilities.json";

/// The arguments by which `opa` reads the policies.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// Every file as Rego v1. Unlike a bundle, this reports each file that does not parse.
    AllV1,
    AllV0,
    /// Each file in its own version.
    Bundle,
}

/// One of `opa`'s errors.
pub(super) struct Complaint<'a> {
    /// The module's place in its folder's list, if the error names one.
    pub module: Option<(usize, &'a Module)>,
    pub line: usize,
    pub code: String,
    pub message: String,
}

pub(super) struct Opa<'a> {
    runner: Runner<'a>,
    modules: &'a [Module],
}

impl Complaint<'_> {
    pub fn is_syntax(&self) -> bool {
        self.code == "rego_parse_error"
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let span = self.module.map_or(Span::file("policies"), |(_, module)| {
            let start = module
                .code
                .split_inclusive('\n')
                .take(self.line.saturating_sub(1))
                .map(str::len)
                .sum();
            Source::new(&module.name, module.code.clone()).span(start..module.code.len())
        });
        let help = match REFUSED_BUILTINS
            .iter()
            .any(|name| self.message.contains(name))
        {
            true => "policies get no network and no environment; put what they need in a data file",
            false => "`opa check` explains it, with `--v0-compatible` for Rego v0",
        };
        Diagnostic::new(&span, &self.message, help)
    }
}

impl<'a> Opa<'a> {
    pub async fn new(toolbox: &'a Toolbox<'a>, modules: &'a [Module]) -> Result<Self, String> {
        Ok(Self {
            runner: Runner::new(toolbox, OPA).await?.without_environment(),
            modules,
        })
    }

    /// What this `opa` can do, less what policies may not.
    pub async fn capabilities(&self) -> Result<Value, String> {
        let mut all = self.json(&["capabilities", "--current"]).await?;
        let builtins = all["builtins"]
            .as_array_mut()
            .ok_or("`opa capabilities` listed no builtins")?;
        builtins.retain(|builtin| !REFUSED_BUILTINS.contains(&text(&builtin["name"])));
        all["allow_net"] = json!([]);
        Ok(all)
    }

    /// Writes the bundle, or writes it again. `old` has the places of the modules in Rego v0.
    pub fn write(
        &self,
        capabilities: &Value,
        old: &BTreeSet<usize>,
        data: &Value,
    ) -> Result<(), String> {
        // Numbers stand for the files' names, since a manifest would read those as globs.
        let versions: serde_json::Map<_, _> = old
            .iter()
            .map(|at| (format!("/{at}.rego"), 0.into()))
            .collect();
        let manifest = json!({ "rego_version": 1, "file_rego_versions": versions });
        for (path, json) in [
            ("capabilities.json", capabilities),
            ("bundle/.manifest", &manifest),
            ("bundle/data.json", data),
        ] {
            self.runner.write(path, json.to_string().as_bytes())?;
        }
        let mut modules = self.modules.iter().enumerate();
        modules.try_for_each(|(at, module)| {
            self.runner
                .write(&format!("bundle/{at}.rego"), module.code.as_bytes())
        })
    }

    pub async fn check(&self, reading: Reading) -> Result<Vec<Complaint<'a>>, String> {
        let flag = match reading {
            Reading::AllV1 => None,
            Reading::AllV0 => Some("--v0-compatible"),
            Reading::Bundle => Some("--bundle"),
        };
        let args: Vec<_> = ["check", "bundle", "--format=json", CAPABILITIES]
            .into_iter()
            .chain(flag)
            .collect();
        let output = self.runner.run(&args, &[], &[0, 1]).await?;
        if output.status.success() {
            return Ok(Vec::new());
        }
        let complaints =
            self.complaints(&serde_json::from_slice(&output.stderr).unwrap_or_default());
        if complaints.is_empty() {
            Err(self.runner.failure(&output, &[]))
        } else {
            Ok(complaints)
        }
    }

    /// The paths below `data` that `query` reads, directly or not: those of `kind` "virtual" are rules, "base" data.
    pub async fn dependencies(&self, query: &str, kind: &str) -> Result<Vec<Vec<String>>, String> {
        let answer = self
            .json(&["deps", "--format=json", "--bundle=bundle", query])
            .await?;
        let path = |reference: &Value| {
            let keys = items(reference)
                .skip(1)
                .take_while(|term| term["type"] == "string");
            keys.map(|term| text(&term["value"]).to_owned()).collect()
        };
        Ok(items(&answer[kind])
            .filter(|reference| reference[0]["value"] == "data")
            .map(path)
            .collect())
    }

    /// The value that `query` binds to `answer`, or what went wrong in a policy. The input goes through a pipe.
    pub async fn evaluate(
        &self,
        query: &str,
        input: &str,
    ) -> Result<Result<Value, Complaint<'a>>, String> {
        let args = [
            "eval",
            "--format=json",
            "--bundle=bundle",
            "--stdin-input",
            CAPABILITIES,
            query,
        ];
        // What it writes to requirements error can quote the plan, so every ending is handled here.
        let output = self
            .runner
            .finish(self.runner.command(&args), input.as_bytes())
            .await?;
        let mut printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        if let Some(complaint) = self.complaints(&printed).into_iter().next() {
            return Ok(Err(complaint));
        }
        let answer = printed
            .pointer_mut("/result/0/bindings/answer")
            .filter(|_| output.status.success());
        answer.map(|answer| Ok(answer.take())).ok_or(format!(
            "`opa` gave no answer, and ended with {}",
            output.status
        ))
    }

    /// The result of each `test_` rule, as `opa test` gives it.
    pub async fn test(&self) -> Result<Value, String> {
        let args = ["test", "--format=json", "--bundle", "bundle", CAPABILITIES];
        let output = self.runner.run(&args, &[], &[0, 2]).await?;
        serde_json::from_slice(&output.stdout).map_err(|_| self.runner.failure(&output, &[]))
    }

    /// The module that a `location` of `opa`'s is in, with its place in the list.
    pub fn module_at(&self, location: &Value) -> Option<(usize, &'a Module)> {
        let file = text(&location["file"]).rsplit('/').next()?;
        let at = file.strip_suffix(".rego")?.parse().ok()?;
        Some((at, self.modules.get(at)?))
    }

    async fn json(&self, args: &[&str]) -> Result<Value, String> {
        let output = self.runner.run(args, &[], &[0]).await?;
        serde_json::from_slice(&output.stdout)
            .map_err(|_| format!("`opa {}` did not answer in JSON", args[0]))
    }

    fn complaints(&self, printed: &Value) -> Vec<Complaint<'a>> {
        let read = |error: &Value| {
            let mut message = text(&error["message"]).to_owned();
            for (at, module) in self.modules.iter().enumerate() {
                message = message.replace(&format!("bundle/{at}.rego"), &module.name);
            }
            Complaint {
                module: self.module_at(&error["location"]),
                line: error["location"]["row"].as_u64().unwrap_or(1) as usize,
                code: text(&error["code"]).to_owned(),
                message,
            }
        };
        items(&printed["errors"]).map(read).collect()
    }
}
