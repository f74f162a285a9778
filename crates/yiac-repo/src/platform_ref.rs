//! Which ref of the platform a consumer's settings and workflows name.

use yiac_config::{CONFIG_FILE, Diagnostic, Source};

use crate::{Caller, Consumer, Minimums};

/// An error for each call whose ref is not the pinned one or, where production needs that, not a release.
pub fn check_pin(consumer: &Consumer, minimums: Minimums) -> Vec<Diagnostic> {
    let graph = &consumer.graph;
    let has_production = minimums == Minimums::Required
        && graph
            .stacks
            .iter()
            .any(|stack| stack.resolved.as_ref().is_some_and(|it| it.production));
    let mut errors = Vec::new();
    for Caller {
        path, text, refs, ..
    } in consumer.callers()
    {
        let source = Source::new(path, text);
        for at in refs {
            let used = &source.text[at.clone()];
            let (why, help) = match &graph.workflow.iac_shared_module_ref {
                Some(pinned) if pinned != used => (
                    format!("{CONFIG_FILE} pins `{pinned}`"),
                    "`yiac pin REF` sets both",
                ),
                None if has_production && !yiac_config::is_release(used) => (
                    "production needs a release".into(),
                    "use a tag such as v1.2.3, or a whole commit",
                ),
                _ => continue,
            };
            errors.push(Diagnostic::new(
                &source.span(at),
                format!("the workflow uses `{used}`, but {why}"),
                help,
            ));
        }
    }
    errors
}

/// The ref that `config.yaml` pins, or else the one that a workflow calls.
pub fn pinned(consumer: &Consumer) -> Option<String> {
    let called = || Some(consumer.callers().first()?.first_ref().to_owned());
    consumer
        .graph
        .workflow
        .iac_shared_module_ref
        .clone()
        .or_else(called)
}
