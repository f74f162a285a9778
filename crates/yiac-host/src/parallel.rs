//! Works on several things at once.

use futures::StreamExt;

/// At most `limit` at a time. Results keep the items' order.
pub async fn each<T, R>(
    items: impl IntoIterator<Item = T>,
    limit: usize,
    work: impl AsyncFn(T) -> R,
) -> Vec<R> {
    let work = &work;
    let running = futures::stream::iter(items.into_iter().enumerate())
        .map(|(at, item)| async move { (at, work(item).await) });
    let mut results: Vec<_> = running.buffer_unordered(limit).collect().await;
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}
