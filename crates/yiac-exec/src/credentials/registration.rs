//! Keeps the azurerm provider from registering resource providers in a plan, since that is a write.
//!
//! The provider has two settings for this, each with a variable. azurerm 3 reads only the older one. azurerm 4 warns of
//! the older one, and refuses to start if it is given both.

use std::ffi::OsStr;

use regex::Regex;
use yiac_config::{Heredocs, without_comments};
use yiac_engine::Environment;
use yiac_repo::Consumer;
use yiac_stack::{ExistingStack, Root};

struct Setting {
    argument: &'static str,
    variable: &'static str,
    /// The value that registers nothing.
    off: &'static str,
}

const OLDER: Setting = Setting {
    argument: "skip_provider_registration",
    variable: "ARM_SKIP_PROVIDER_REGISTRATION",
    off: "true",
};
const NEWER: Setting = Setting {
    argument: "resource_provider_registrations",
    variable: "ARM_RESOURCE_PROVIDER_REGISTRATIONS",
    off: "none",
};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

impl Setting {
    /// Also finds it in the text that a Terragrunt `generate` block writes.
    fn is_in(&self, code: &[String]) -> bool {
        let assignment = pattern(&format!(r#"{}\\?"?\s*[=:]"#, self.argument));
        code.iter().any(|text| assignment.is_match(text))
    }
}

/// The text that may configure an existing stack's providers or choose their versions, less its comments.
fn provider_code(consumer: &Consumer, existing: &ExistingStack) -> Vec<String> {
    let lock_file = yiac_config::join_path(&existing.declared.path, ".terraform.lock.hcl");
    let paths = existing.paths().cloned().chain(lock_file);
    let code = paths.filter(|path| yiac_config::is_hcl_module(path) || path.ends_with(".hcl"));
    let texts = code.filter_map(|path| consumer.tree.text(&path).ok());
    texts
        .map(|text| without_comments(&text, Heredocs::Code))
        .collect()
}

fn configures_provider(text: &str) -> bool {
    pattern(r#"provider"?[\s:{\[]*\\?"?azurerm"#).is_match(text)
}

/// Whether a lock file or a version constraint keeps the provider below version 4.
fn is_below_4(text: &str) -> bool {
    let constraint = pattern(r#"azurerm"?\s*[=:]?\s*(?:\{[^{}]*?version"?\s*[=:]\s*)?"([^"]*)""#);
    let excludes_4 = pattern(r"^(?:(?:=|~>|<=?)?\s*[0-3](?:\.|$)|<\s*4(?:\.0)*$)");
    constraint.captures_iter(text).any(|found| {
        found[1]
            .split(',')
            .any(|part| excludes_4.is_match(part.trim()))
    })
}

pub(super) fn turn_off_for_root(root: &Root, env: &mut Environment) {
    turn_off(
        &root.provider_sections().map(ToString::to_string),
        Some(NEWER),
        env,
    );
}

pub(super) fn turn_off_for_existing(
    consumer: &Consumer,
    existing: &ExistingStack,
    env: &mut Environment,
) {
    let code = provider_code(consumer, existing);
    // Otherwise the provider's block is in a remote module, which may use either setting.
    let is_all_here = code.iter().any(|text| configures_provider(text));
    turn_off(&code, is_all_here.then_some(NEWER), env);
}

/// Takes `by_default` where `code` does not tell which setting fits. Leaves alone a variable that the user has set.
fn turn_off(code: &[String], by_default: Option<Setting>, env: &mut Environment) {
    let setting = match (OLDER.is_in(code), NEWER.is_in(code)) {
        // Either variable would stop one of its providers.
        (true, true) => None,
        (true, false) => Some(OLDER),
        (false, true) => Some(NEWER),
        (false, false) if code.iter().any(|text| is_below_4(text)) => Some(OLDER),
        (false, false) => by_default,
    };
    let Some(setting) = setting else { return };
    if [OLDER, NEWER].iter().all(|it| {
        env.get(OsStr::new(it.variable))
            .is_none_or(|value| value.is_empty())
    }) {
        env.insert(setting.variable.into(), setting.off.into());
    }
}
