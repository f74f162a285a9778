//! Which ref of the platform a consumer's settings and workflows name.

use std::ops::Range;

use yiac_config::{CONFIG_FILE, Diagnostic, Source, Tree, Workflow, walk};

use crate::Consumer;

pub const WORKFLOWS: &str = ".github/workflows";

/// Each workflow file that calls the platform, with where its refs are.
pub fn calls(tree: &dyn Tree, workflow: &Workflow) -> Vec<(String, String, Vec<Range<usize>>)> {
    let platform = workflow
        .iac_github_org
        .as_ref()
        .zip(workflow.iac_shared_repo.as_ref());
    let prefix = platform.map_or(format!("/{WORKFLOWS}/pipeline.yml"), |(org, repo)| {
        format!("{org}/{repo}/{WORKFLOWS}/").to_ascii_lowercase()
    });
    let read = |path: String| {
        let text = tree.text(&path).ok()?;
        let reference = |(at, _): (usize, _)| {
            let call = text[at..]
                .split(|c: char| c.is_whitespace() || c == '"' || c == '\'')
                .next()?;
            let is_comment = text[..at].rsplit('\n').next()?.contains('#');
            Some(at + call.find('@')? + 1..at + call.len()).filter(|_| !is_comment)
        };
        let references: Vec<_> = text
            .to_ascii_lowercase()
            .match_indices(&prefix)
            .filter_map(reference)
            .collect();
        (!references.is_empty()).then_some((path, text, references))
    };
    walk(tree, WORKFLOWS, &|entry| entry.is_dir)
        .unwrap_or_default()
        .into_iter()
        .filter_map(read)
        .collect()
}

pub fn check_pin(
    tree: &dyn Tree,
    graph: &yiac_stack::StackGraph,
    is_strict: bool,
) -> Vec<Diagnostic> {
    let has_production = is_strict
        && graph
            .stacks
            .iter()
            .any(|stack| stack.resolved.as_ref().is_some_and(|it| it.production));
    let mut errors = Vec::new();
    for (path, text, references) in calls(tree, &graph.workflow) {
        let source = Source::new(path, text);
        for at in references {
            let used = &source.text[at.clone()];
            let (why, help) = match &graph.workflow.iac_shared_module_ref {
                Some(pinned) if pinned != used => (
                    format!("{CONFIG_FILE} pins `{pinned}`"),
                    "`yiac pin REF` sets both",
                ),
                None if has_production && !yiac_stack::is_release(used) => (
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
    let workflow = &consumer.graph.workflow;
    let called = || {
        calls(&*consumer.tree, workflow)
            .first()
            .map(|(_, text, places)| text[places[0].clone()].to_owned())
    };
    workflow.iac_shared_module_ref.clone().or_else(called)
}
