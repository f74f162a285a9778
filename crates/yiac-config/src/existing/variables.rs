//! Checks the names of the environment variables that an entry of `stacks` gives its stack.

use crate::{Diagnostic, Node, check_secret_name};

const WORKSPACE: &str = "TF_WORKSPACE";

/// How the variables start that `yiac` sets itself, or that would change a plan unseen or write its secrets to a log.
const RESERVED: [(&str, &str); 7] = [
    ("TF_CLI_ARGS", "use `var_files` and `backend_config`"),
    ("TF_LOG", "remove it: the engine's log holds secrets"),
    ("TF_DATA_DIR", "remove it"),
    ("TF_REATTACH_PROVIDERS", "remove it"),
    ("TG_DOWNLOAD_DIR", "remove it"),
    ("TG_TF_PATH", "use `engine`"),
    ("TERRAGRUNT_TFPATH", "use `engine`"),
];

pub(super) fn check(entry: &Node, errors: &mut Vec<Diagnostic>) {
    let secrets = entry.get("secrets").map_or(&[][..], Node::items);
    let plain = entry.get("env").map_or(&[][..], Node::pairs);
    let plain = || plain.iter().map(|(name, _)| name);
    for name in secrets.iter().chain(plain()) {
        errors.extend(check_secret_name(name));
        if name.key() == WORKSPACE {
            let message = format!("`{WORKSPACE}` would choose a state that yiac does not know of");
            let help = "use the key `workspace`";
            errors.push(Diagnostic::new(&name.span, message, help));
        }
    }
    for name in plain() {
        let text = name.key();
        let reserved = RESERVED.iter().find(|(start, _)| text.starts_with(start));
        let (problem, help) = match reserved {
            Some((_, help)) => ("cannot be set for a stack", *help),
            None if text.is_empty() || text.contains(['=', '\0', ' ']) => {
                ("cannot name a variable", "write `NAME: value`")
            }
            None if secrets.iter().any(|secret| secret.key() == text) => {
                ("is under both `env` and `secrets`", "keep one")
            }
            None => continue,
        };
        errors.push(Diagnostic::new(
            &name.span,
            format!("`{text}` {problem}"),
            help,
        ));
    }
}
