//! What a Terragrunt unit reads from another, and which of that could be a mock.

use std::collections::BTreeSet;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Block;
use yiac_config::{Diagnostic, Span};

use crate::evaluate::Place;
use crate::is_word_char;
use crate::{attribute, key_name};

/// An output's name, then keys inside it. An empty one stands for all outputs.
type Path = Vec<String>;

/// Another unit, which applies first.
pub struct Dependency {
    /// Where that unit runs.
    pub folder: String,
    pub span: Span,
    /// The outputs that are read. An empty name stands for all of them.
    pub reads: BTreeSet<String>,
    /// What Terragrunt would make up among them, if the unit lacked it, as `Wanted::required` has it.
    pub mocked: BTreeSet<String>,
    /// With `skip_outputs`, it makes them up in any case.
    pub is_skipped: bool,
    name: String,
    /// With each, whether it may hold further keys that cannot be worked out.
    mocks: Vec<(Path, bool)>,
    /// How many levels of keys Terragrunt fills in beside real outputs.
    merged: usize,
}

/// Whether a block has this attribute, and it may be true.
fn may_hold(place: &Place, block: &Block, name: &str) -> bool {
    attribute(block, name).is_some_and(|it| place.text(it).as_deref() != Some("false"))
}

fn leaves(place: &Place, value: &Expression, path: Path, levels: usize) -> Vec<(Path, bool)> {
    match place.behind_locals(value) {
        _ if path.len() >= levels => vec![(path, false)],
        Expression::Object(fields) if fields.iter().all(|(key, _)| key_name(key).is_some()) => {
            let below = |key| {
                path.iter()
                    .cloned()
                    .chain(key_name(key).map(str::to_owned))
                    .collect()
            };
            fields
                .iter()
                .flat_map(|(key, field)| leaves(place, field.expr(), below(key), levels))
                .collect()
        }
        Expression::String(_)
        | Expression::StringTemplate(_)
        | Expression::Number(_)
        | Expression::Bool(_)
        | Expression::Null(_)
        | Expression::Array(_) => vec![(path, false)],
        _ => vec![(path, true)],
    }
}

impl Dependency {
    pub(super) fn new(place: &Place, block: &Block, folder: &str, span: &Span) -> Self {
        let merged = match attribute(block, "mock_outputs_merge_strategy_with_state")
            .map(|it| place.text(it))
        {
            None => usize::from(may_hold(place, block, "mock_outputs_merge_with_state")),
            Some(Some(strategy)) if strategy == "no_merge" => 0,
            Some(Some(strategy)) if strategy == "shallow" => 1,
            Some(_) => 16,
        };
        let mocks = attribute(block, "mock_outputs")
            .map(|mocks| leaves(place, mocks, Path::new(), merged.max(1)));
        let is_off =
            attribute(block, "enabled").is_some_and(|it| place.text(it).as_deref() != Some("true"));
        Self {
            folder: folder.to_owned(),
            span: span.clone(),
            reads: BTreeSet::new(),
            mocked: BTreeSet::new(),
            is_skipped: is_off || may_hold(place, block, "skip_outputs"),
            name: block
                .labels
                .first()
                .map(|label| label.as_str().to_owned())
                .unwrap_or_default(),
            mocks: mocks.unwrap_or_default(),
            merged,
        }
    }

    /// One whose block cannot be read, and so may read any output.
    pub(super) fn unread(folder: &str, span: &Span) -> Self {
        Self {
            folder: folder.to_owned(),
            span: span.clone(),
            reads: [String::new()].into(),
            mocked: BTreeSet::new(),
            is_skipped: false,
            name: String::new(),
            mocks: Vec::new(),
            merged: 0,
        }
    }

    /// The `path` of that unit's stack.
    pub fn path(&self) -> String {
        super::stack_file::without_hidden(&self.folder)
    }

    /// Whether a mock may be read even when the other unit has outputs.
    pub(super) fn may_mix_in_mocks(&self) -> bool {
        self.has_read_mocks() && (self.is_skipped || self.merged > 0)
    }

    pub(super) fn find_reads(&mut self, code: &str) -> Result<(), Diagnostic> {
        let path = |rest: &str| {
            let keys = rest
                .strip_prefix(".outputs.")
                .and_then(|it| it.split(|c| c != '.' && !is_word_char(c)).next());
            keys.unwrap_or_default()
                .split('.')
                .take_while(|key| !key.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let start = format!("dependency.{}", self.name);
        let uses = code
            .split(&start)
            .skip(1)
            .filter(|rest| !rest.starts_with(is_word_char));
        let by_index = (code.contains("dependency[") && !self.name.is_empty()).then(Path::new);
        for read in uses.map(path).chain(by_index) {
            self.reads.insert(read.first().cloned().unwrap_or_default());
            for (mock, is_open) in self
                .mocks
                .iter()
                .filter(|(mock, _)| mock.iter().zip(&read).all(|(a, b)| a == b))
            {
                if *is_open && read.len().max(mock.len()) < self.merged {
                    let message = "cannot work out the keys of these mocks, and so not whether a plan holds one";
                    return Err(Diagnostic::new(
                        &self.span,
                        message,
                        "write `mock_outputs` out as plain values",
                    ));
                }
                let needed = if *is_open {
                    &read[..read.len().min(1)]
                } else {
                    &mock[..]
                };
                let keys: Vec<_> = needed
                    .iter()
                    .map(|key| key.replace('~', "~0").replace('/', "~1"))
                    .collect();
                match keys.split_first() {
                    Some((name, [])) => self.mocked.insert(name.clone()),
                    Some((name, keys)) => self
                        .mocked
                        .insert(format!("{name}/value/{}", keys.join("/"))),
                    // They are used only while the unit has no outputs at all.
                    None => false,
                };
            }
        }
        Ok(())
    }

    pub fn has_read_mocks(&self) -> bool {
        !self.mocks.is_empty() && !self.reads.is_empty()
    }
}
