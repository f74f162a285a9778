//! The first line of our comment, by which later runs find it.

/// How our comment starts.
pub(super) const MARKER: &str = "<!-- yiac";

/// The topic of a comment of ours.
pub fn topic_of(comment: &str) -> Option<&str> {
    comment.strip_prefix(MARKER)?.split(' ').next()
}

/// The run and attempt that wrote a comment.
pub fn run_of(comment: &str) -> Option<(u64, u64)> {
    let (id, attempt) = comment
        .strip_prefix(MARKER)?
        .split_once(' ')?
        .1
        .strip_prefix("run=")?
        .split(' ')
        .next()?
        .split_once('.')?;
    Some((id.parse().ok()?, attempt.parse().ok()?))
}
