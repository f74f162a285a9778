//! The tools that a consumer runs, and the checksums that are recorded for their downloads.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use yiac_config::{Diagnostic, Source, Span, Tree};
use yiac_engine::{Checksums, Tool};

use crate::Consumer;

/// The record at the top of a consumer, and the platform's, which serves all of its consumers.
pub const OWN_RECORD: &str = "tools.sha256";
pub const PLATFORM_RECORD: &str = "config/tools.sha256";

/// One record. A missing file is an empty record.
pub fn read_record(tree: &dyn Tree, path: &str) -> Result<Checksums, Diagnostic> {
    let text = match tree.text(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        read => read.map_err(|error| Diagnostic::unreadable(path, &error))?,
    };
    Checksums::parse(&text).map_err(|line| {
        let start = text
            .split_inclusive('\n')
            .take(line - 1)
            .map(str::len)
            .sum();
        let span = Source::new(path, text.clone()).span(start..text.len());
        Diagnostic::new(
            &span,
            "this is not `SHA256  FILE`, or it gives a file a second sum",
            "restore the line from git",
        )
    })
}

/// The platform's record and the consumer's, which must agree.
pub fn recorded(consumer: &dyn Tree, platform: &dyn Tree) -> Result<Checksums, Diagnostic> {
    let mut all = read_record(platform, PLATFORM_RECORD)?;
    for (name, sum) in read_record(consumer, OWN_RECORD)?.iter() {
        if !all.add(name, sum) {
            let message = format!(
                "the platform records another checksum for {name}, so its release has changed"
            );
            return Err(Diagnostic::new(
                &Span::file(OWN_RECORD),
                message,
                "ask the platform team which one is right",
            ));
        }
    }
    Ok(all)
}

impl Consumer {
    /// Whether any plan would be judged by this repository's own Rego.
    pub fn runs_own_policies(&self) -> bool {
        let stacks = self
            .graph
            .stacks
            .iter()
            .filter_map(|stack| Some(&stack.resolved.as_ref()?.settings.gating));
        !self.graph.policies.is_empty()
            && stacks
                .chain([&self.graph.gating])
                .any(|gating| gating.opa_enabled)
    }

    /// The pinned tools that its plans would download.
    pub fn tools(&self) -> Vec<Tool> {
        let graph = &self.graph;
        let stacks = graph
            .stacks
            .iter()
            .filter_map(|stack| Some(&stack.resolved.as_ref()?.settings.gating));
        let mut names: BTreeSet<_> = stacks
            .chain([&graph.gating])
            .flat_map(|gating| gating.scanners())
            .collect();
        names.extend(graph.stacks.iter().filter_map(|stack| stack.source.tool()));
        let needs_opa = self.runs_own_policies() || self.platform_policies().is_some();
        names.extend(needs_opa.then_some(yiac_gates::OPA));
        let engines = (graph.engines().into_iter())
            .filter_map(|it| Tool::named(it.name.as_str(), it.version.as_ref()?));
        let others = names
            .into_iter()
            .filter_map(|name| Tool::named(name, graph.pins.tools.get(name)?));
        engines.chain(others).collect()
    }
}
