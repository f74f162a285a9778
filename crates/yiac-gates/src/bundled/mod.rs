//! The platform's own policies, on the embedded engine, so that a consumer with no Rego downloads nothing.
//!
//! That engine, regorus, differs from OPA in places. The tests hold these policies to OPA's answers.

mod patterns;

use std::collections::BTreeSet;
use std::error::Error;

use serde_json::Value;
use yiac_config::{Tree, walk};

use crate::{OPA, RawFinding, results};

const RULES: [&str; 2] = ["deny", "warn"];

/// Policies that do not load block when they are evaluated.
#[derive(Clone)]
pub struct Bundled(Result<Compiled, String>);

#[derive(Clone)]
struct Compiled {
    engine: regorus::Engine,
    packages: BTreeSet<String>,
}

impl Bundled {
    pub fn load(platform: &dyn Tree) -> Self {
        Self(
            Compiled::load(platform)
                .map_err(|error| format!("the platform's policies do not load: {error}")),
        )
    }

    /// `None` if the policies do not load.
    pub(crate) fn packages(&self) -> Option<Vec<&str>> {
        Some(
            self.0
                .as_ref()
                .ok()?
                .packages
                .iter()
                .map(String::as_str)
                .collect(),
        )
    }

    pub(crate) fn only(&self, policy: &str) -> Self {
        let mut only = self.clone();
        only.0
            .iter_mut()
            .for_each(|it| it.packages.retain(|package| package == policy));
        only
    }

    pub(crate) fn evaluate(self, input: Value, data: Value) -> Vec<RawFinding> {
        let raw_findings = self.0.and_then(|compiled| {
            compiled
                .evaluate(input, data)
                .map_err(|error| error.to_string())
        });
        raw_findings.unwrap_or_else(|why| vec![RawFinding::broken(OPA, &why)])
    }
}

impl Compiled {
    fn load(platform: &dyn Tree) -> Result<Self, Box<dyn Error>> {
        let mut engine = regorus::Engine::new();
        engine.set_gather_prints(true);
        engine.set_strict_builtin_errors(true);
        patterns::install(&mut engine)?;
        let files = walk(platform, "policies", &|entry| entry.name.starts_with('.'))?;
        for path in files.into_iter().filter(|path| crate::is_policy(path)) {
            let code = platform.text(&path)?;
            engine.add_policy(path, code)?;
        }
        let names = engine
            .get_packages()?
            .into_iter()
            .map(|package| package.trim_start_matches("data.").to_owned());
        let packages: BTreeSet<_> = names.filter(|name| !name.starts_with("lib.")).collect();
        if packages.is_empty() {
            return Err("there are none".into());
        }
        // Preparing once here spares each clone the work.
        engine.eval_query("true".into(), false)?;
        Ok(Self { engine, packages })
    }

    fn evaluate(mut self, input: Value, data: Value) -> Result<Vec<RawFinding>, Box<dyn Error>> {
        self.engine.add_data(data.into())?;
        self.engine.set_input(input.into());
        let rules: Vec<_> = self
            .packages
            .iter()
            .flat_map(|package| RULES.map(|rule| (package, rule)))
            .collect();
        // In one query, so that rules share what they work out.
        let parts: Vec<_> = rules
            .iter()
            .map(|(package, rule)| format!("[it | it := data.{package}.{rule}]"))
            .collect();
        let answer = self
            .engine
            .eval_query(format!("[{}]", parts.join(",\n")), false)?;
        let answer = answer
            .result
            .first()
            .and_then(|it| it.expressions.first())
            .ok_or("the rules gave no answer")?;
        let answers: Vec<Vec<Value>> =
            serde_json::from_value(serde_json::to_value(&answer.value)?)?;
        let mut raw_findings = Vec::new();
        for ((package, rule), values) in rules.into_iter().zip(answers) {
            raw_findings.extend(
                values
                    .into_iter()
                    .flat_map(|value| results::findings(package, rule, value)),
            );
        }
        Ok(raw_findings)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::process::Command;

    use yiac_test::{Outcome, files, project, tools};

    /// A missing builtin would otherwise show only when some plan reached it.
    #[test]
    fn the_embedded_engine_has_every_builtin_that_the_policies_call() {
        let capabilities =
            Outcome::of(Command::new(tools().join("bin/opa")).args(["capabilities", "--current"]))
                .json();
        let builtins = capabilities["builtins"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|it| it["name"].as_str());
        let builtins: BTreeSet<_> = builtins.collect();
        let call = regex::Regex::new(r"([\w.]+)\(").expect("a valid pattern");
        let mut called = BTreeSet::new();
        for path in files(&project().join("policies"))
            .iter()
            .filter(|it| crate::is_policy(&it.to_string_lossy()))
        {
            let code = std::fs::read_to_string(path).expect("a readable policy");
            called.extend(
                call.captures_iter(&code)
                    .filter_map(|it| builtins.get(&it[1]).copied()),
            );
        }
        assert!(called.contains("json.unmarshal"));
        let is_ours = |name: &str| {
            name == "regex.is_valid" || super::patterns::BUILTINS.iter().any(|it| it.0 == name)
        };
        called.retain(|name| !is_ours(name) && !regorus::unstable::BUILTINS.contains_key(name));
        assert_eq!(called, BTreeSet::new());
    }
}
