//! Keeps the azurerm provider from registering resource providers in a plan, since that is a write.
//!
//! The provider has two settings for this, each with a variable, and refuses to start if it is given both.
//! azurerm 3 reads only the older one. So the variable to set is that of the setting which the stack's code uses.

use std::ffi::OsStr;

use regex::Regex;

use super::Connected;
use crate::Consumer;

struct Setting {
    argument: &'static str,
    variable: &'static str,
    /// The value that registers nothing.
    off: &'static str,
}

const OLDER: Setting =
    Setting { argument: "skip_provider_registration", variable: "ARM_SKIP_PROVIDER_REGISTRATION", off: "true" };
const NEWER: Setting = Setting {
    argument: "resource_provider_registrations",
    variable: "ARM_RESOURCE_PROVIDER_REGISTRATIONS",
    off: "none",
};

impl Setting {
    /// Also finds it in the text that a Terragrunt `generate` block writes.
    fn is_in(&self, code: &[String]) -> bool {
        let assignment = Regex::new(&format!(r#"{}\\?"?\s*[=:]"#, self.argument)).expect("the pattern is valid");
        code.iter().any(|text| assignment.is_match(text))
    }
}

/// The text that may configure the stack's providers, less its comments.
fn provider_code(consumer: &Consumer, stack: &Connected) -> Vec<String> {
    let Some(files) = stack.root.json["files"].as_object() else {
        return vec![stack.root.json["provider"].to_string()];
    };
    let comment = Regex::new(r"(?m)(?:^|\s)(?:#.*|//.*|/\*(?s:.*?)\*/)").expect("the pattern is valid");
    let paths = files.keys().filter(|path| yiac_config::is_hcl_module(path) || path.ends_with(".hcl"));
    let texts = paths.filter_map(|path| consumer.tree.text(path).ok());
    texts.map(|text| comment.replace_all(&text, " ").into_owned()).collect()
}

fn configures_provider(text: &str) -> bool {
    let block = Regex::new(r#"provider"?[\s:{\[]*\\?"?azurerm"#).expect("the pattern is valid");
    block.is_match(text)
}

/// Leaves alone a variable that the user has set.
pub(super) fn turn_off(consumer: &Consumer, stack: &mut Connected) {
    let code = provider_code(consumer, stack);
    let is_existing = stack.root.folder.is_some();
    let setting = match (OLDER.is_in(&code), NEWER.is_in(&code)) {
        // The provider's block is in a remote module, which may use either.
        (false, false) if is_existing && !code.iter().any(|text| configures_provider(text)) => return,
        (_, false) => OLDER,
        (false, true) => NEWER,
        // Either variable would stop one of its providers.
        (true, true) => return,
    };
    let env = &mut stack.workspace.engine.env;
    if [OLDER, NEWER].iter().all(|it| env.get(OsStr::new(it.variable)).is_none_or(|value| value.is_empty())) {
        env.insert(setting.variable.into(), setting.off.into());
    }
}
