//! What is wrong with the input, where, and what to do.

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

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
}

impl Diagnostic {
    pub fn new(span: &Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span: span.clone(),
            message: message.into(),
            help: help.into(),
        }
    }

    pub fn unreadable(path: &str, error: &io::Error) -> Self {
        Self::new(
            &Span::file(path),
            format!("cannot read {path}: {error}"),
            "make it a readable UTF-8 file",
        )
    }

    /// Puts them in file order and drops repeats, which arise when stacks share a file.
    pub fn tidy(mut all: Vec<Self>) -> Vec<Self> {
        fn key(it: &Diagnostic) -> (&str, u32, &str) {
            (it.span.path(), it.span.start, &it.message)
        }
        all.sort_by(|a, b| key(a).cmp(&key(b)));
        all.dedup_by(|a, b| key(a) == key(b));
        all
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
        Renderer::styled().render(&[title
            .element(snippet)
            .element(Level::HELP.message(clean(&self.help)))])
    }
}

/// Help for a name that is not among `known`: the nearest one, else the list.
pub fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 20;
    let mut known: Vec<_> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let lower = name.to_lowercase();
    let near = |other: &&str| {
        let distance = strsim::osa_distance(&lower, &other.to_lowercase());
        (distance <= name.len().div_ceil(3) || (name.len() > 3 && other.contains(&lower)))
            .then_some(distance)
    };
    match known
        .iter()
        .filter(|_| name.len() < 256)
        .filter_map(|other| Some((near(other)?, other)))
        .min()
    {
        Some((_, nearest)) => format!("did you mean `{nearest}`?"),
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
