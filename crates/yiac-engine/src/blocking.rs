//! Keeps slow work off the one task that drives every stack.

/// Runs `work` on a thread of its own, so that the other stacks go on meanwhile.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        // Nothing cancels such a task, so it can only have panicked.
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}
