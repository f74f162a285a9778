//! The least that a production stack must have. A laptop may still work on one that lacks it, to put that right.

use yiac_config::{Approval, Diagnostic, Resolved, Span, is_release};

/// `code` is the place of a stack's entry in `stacks`, if it has one.
pub fn shortfalls(environment: &str, code: Option<&Span>, resolved: &Resolved) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut refuse = |path: &[&str], what: &str, help: &str| {
        let message = format!("{what} is refused in production, and {environment} is production");
        let span = code
            .filter(|_| path[0] == "backend")
            .cloned()
            .unwrap_or_else(|| resolved.span(path));
        found.extend(
            resolved
                .production
                .then(|| Diagnostic::new(&span, message, help)),
        );
    };
    if resolved.settings.approval == Approval::None {
        refuse(
            &["approval"],
            "`approval: none`",
            "use `reviewers` or `pull-request`",
        );
    }
    if resolved.backend.is_local() {
        refuse(
            &["backend", "type"],
            "local state",
            "use an s3, azurerm or gcs backend",
        );
    }
    if resolved
        .settings
        .workflow
        .iac_shared_module_ref
        .as_deref()
        .is_some_and(|reference| !is_release(reference))
    {
        refuse(
            &["workflow", "iac_shared_module_ref"],
            "a platform ref that is no release",
            "`yiac pin` a tag such as v1.2.3, or a whole commit",
        );
    }
    found
}
