//! What is wrong with the input, where, and what to do.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use yiac_types::StackId;

use crate::trail::Trail;

#[derive(Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<String>, text: String) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            text,
            line_starts: OnceLock::new(),
        })
    }

    pub fn span(self: &Arc<Self>, bytes: Range<usize>) -> Span {
        let clamp = |at: usize| at.min(self.text.len()) as u32;
        Span {
            source: self.clone(),
            start: clamp(bytes.start),
            end: clamp(bytes.end),
            trail: None,
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0)
                .chain(self.text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        })
    }
}

#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    start: u32,
    end: u32,
    /// How the text reached its stack, if expansion brought it there.
    pub(crate) trail: Option<Arc<Trail>>,
}

impl Span {
    /// The start of a file whose text is not at hand.
    pub fn file(path: &str) -> Self {
        Source::new(path, String::new()).span(0..0)
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the two are in one file, and reached their stack in one way.
    pub(crate) fn came_with(&self, other: &Self) -> bool {
        let trail = |span: &Self| span.trail.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&self.source, &other.source) && trail(self) == trail(other)
    }

    /// Other bytes of the same file.
    pub(crate) fn moved_to(&self, bytes: Range<usize>) -> Self {
        Self {
            trail: self.trail.clone(),
            ..self.source.span(bytes)
        }
    }

    /// The text as it is written.
    pub fn text(&self) -> &str {
        self.source.text.get(self.bytes()).unwrap_or_default()
    }

    /// The whole text of its file, as that was read.
    pub fn file_text(&self) -> &str {
        &self.source.text
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.source
            .line_starts()
            .partition_point(|&start| start <= self.start as usize)
    }

    /// The span's first line, and the part of that line which it covers.
    fn excerpt(&self) -> (&str, Range<usize>) {
        let from = self.source.line_starts()[self.line() - 1];
        let line = self.source.text[from..].lines().next().unwrap_or_default();
        let within = |at: u32| (at as usize - from).min(line.len());
        (line, within(self.start)..within(self.end.max(self.start)))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path(), self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub span: Span,
    pub message: String,
    pub help: String,
    /// The other stacks that take the same mistake from a blueprint.
    also_in: BTreeSet<StackId>,
}

impl Diagnostic {
    pub fn new(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            message: message.into(),
            help: help.into(),
            also_in: BTreeSet::new(),
        }
    }

    pub fn unreadable(path: &str, error: &io::Error) -> Self {
        Self::new(
            &Span::file(path),
            format!("cannot read {path}: {error}"),
            "make it a readable UTF-8 file",
        )
    }

    /// Puts them in file order and drops repeats, which arise when stacks share a file and when a loop copies an entry.
    pub fn tidy(mut all: Vec<Self>) -> Vec<Self> {
        fn place(it: &Diagnostic) -> (&str, u32) {
            (it.span.path(), it.span.start)
        }
        all.sort_by(|a, b| {
            (place(a), a.span.copy(), &a.message).cmp(&(place(b), b.span.copy(), &b.message))
        });
        all.dedup_by(|later, kept| {
            let is_other_copy = kept.span.copy().is_some() && later.span.copy() != kept.span.copy();
            let is_repeat =
                place(later) == place(kept) && (is_other_copy || later.message == kept.message);
            if is_repeat {
                kept.also_in.append(&mut later.also_in);
                kept.also_in
                    .extend(later.span.instance().map(|it| it.stack.clone()));
            }
            is_repeat
        });
        all
    }

    /// Sentences that say how the text reached its stack: by which blueprint, and from which variables.
    pub fn notes(&self) -> Vec<String> {
        const NAMED: usize = 5;
        let mut notes = self.span.notes();
        let own = self.span.instance().map(|it| &it.stack);
        let others = self.also_in.iter().filter(|it| Some(*it) != own);
        let others: Vec<_> = others.map(StackId::as_str).collect();
        let (named, rest) = others.split_at(others.len().min(NAMED));
        match (named.join(", "), rest.len()) {
            (named, _) if named.is_empty() => {}
            (named, 0) => notes.push(format!("this also fails in {named}")),
            (named, more) => notes.push(format!("this also fails in {named} and {more} more")),
        }
        notes
    }

    /// The help and the notes as one text, for views that have no place for notes.
    pub fn advice(&self) -> String {
        match self.notes().join("; ") {
            notes if notes.is_empty() => self.help.clone(),
            notes => format!("{} ({notes})", self.help),
        }
    }

    /// The error with its source line. `clean` hides secrets; if it alters the line, the whole line is marked.
    pub fn render(&self, clean: &dyn Fn(&str) -> String) -> String {
        let (written, marked) = self.span.excerpt();
        let line = clean(written);
        let marked = if line == written {
            marked
        } else {
            line.len() - line.trim_start().len()..line.len()
        };
        let snippet = Snippet::source(line)
            .path(clean(self.span.path()))
            .line_start(self.span.line())
            .annotation(AnnotationKind::Primary.span(marked));
        let title = Level::ERROR.primary_title(clean(&self.message));
        let notes = self.notes().into_iter();
        Renderer::styled().render(&[title
            .element(snippet)
            .elements(notes.map(|note| Level::NOTE.message(clean(&note))))
            .element(Level::HELP.message(clean(&self.help)))])
    }
}

/// The one among `known` that `name` is most likely a misspelling of, if any is near.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let near = |other: &'a str| {
        let distance = strsim::osa_distance(&lower, &other.to_lowercase());
        (distance <= name.len().div_ceil(3) || (name.len() > 3 && other.contains(&lower)))
            .then_some((distance, other))
    };
    let candidates = known.into_iter().filter(|_| name.len() < 256);
    candidates.filter_map(near).min().map(|(_, other)| other)
}

/// Help for a name that is not among `known`: the nearest one, else the list.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 20;
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none to choose from".to_owned(),
        None => {
            let more = if known.len() > LISTED { ", ..." } else { "" };
            format!(
                "choose from {}{more}",
                known[..known.len().min(LISTED)].join(", ")
            )
        }
    }
}
