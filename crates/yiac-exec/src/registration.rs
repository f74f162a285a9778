//! Keeps the azurerm provider from registering resource providers in a plan, since that is a write.
//!
//! The provider has two settings for this, each with a variable. azurerm 3 reads only the older one. azurerm 4 warns of
//! the older one, and refuses to start if it is given both.

use std::ffi::OsStr;

use regex::Regex;
use yiac_repo::Consumer;

use crate::Connected;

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

/// The text that may configure the stack's providers or choose their versions, less its comments.
fn provider_code(consumer: &Consumer, stack: &Connected) -> Vec<String> {
    let root = &stack.root;
    let Some(folder) = &root.folder else {
        return vec![
            root.json["provider"].to_string(),
            root.json["terraform"]["required_providers"].to_string(),
        ];
    };
    let comment = pattern(r"(?m)(?:^|\s)(?:#.*|//.*|/\*(?s:.*?)\*/)");
    let read = root.json["files"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(path, _)| path.clone());
    let paths = read.chain(yiac_config::join_path(folder, ".terraform.lock.hcl"));
    let code = paths.filter(|path| yiac_config::is_hcl_module(path) || path.ends_with(".hcl"));
    let texts = code.filter_map(|path| consumer.tree.text(&path).ok());
    texts
        .map(|text| comment.replace_all(&text, " ").into_owned())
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

/// Leaves alone a variable that the user has set.
pub(super) fn turn_off(consumer: &Consumer, stack: &mut Connected) {
    let code = provider_code(consumer, stack);
    let is_existing = stack.root.folder.is_some();
    let setting = match (OLDER.is_in(&code), NEWER.is_in(&code)) {
        // Either variable would stop one of its providers.
        (true, true) => return,
        (true, false) => OLDER,
        (false, true) => NEWER,
        (false, false) if code.iter().any(|text| is_below_4(text)) => OLDER,
        // The provider's block is in a remote module, which may use either.
        (false, false) if is_existing && !code.iter().any(|text| configures_provider(text)) => {
            return;
        }
        (false, false) => NEWER,
    };
    let env = &mut stack.workspace.engine.env;
    if [OLDER, NEWER].iter().all(|it| {
        env.get(OsStr::new(it.variable))
            .is_none_or(|value| value.is_empty())
    }) {
        env.insert(setting.variable.into(), setting.off.into());
    }
}
