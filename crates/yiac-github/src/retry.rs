//! When a request is sent again: after a passing failure, and after a rate limit.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use http::{HeaderMap, StatusCode};

use crate::Error;

/// The first try and four more.
const RETRIES: usize = 4;

/// The pauses after a broken connection or a server's error: at least half a second, one, two and four.
pub(crate) const AFTER_FAILURE: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(500))
    .with_max_times(RETRIES)
    .with_jitter();

/// The pauses after a rate limit that does not say how long to wait. GitHub asks for a minute, and then for more.
pub(crate) const AFTER_LIMIT: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_secs(60))
    .without_max_delay()
    .with_max_times(RETRIES);

/// A longer wait fails instead, and says when to run again.
const MAX_WAIT: Duration = Duration::from_secs(15 * 60);

/// How an attempt to create something fails.
pub(crate) enum NotCreated {
    /// The POST failed, and GitHub may have stored its content all the same.
    Post(Error),
    /// Another request failed, and has been repeated as often as it may be.
    Other(Error),
}

impl From<Error> for NotCreated {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// Repeats `attempt` after a passing failure of its POST. To create nothing twice, `attempt` must look before it posts again.
pub(crate) async fn create<T, F: Future<Output = Result<T, NotCreated>>>(
    attempt: impl FnMut() -> F,
) -> Result<T, Error> {
    attempt
        .retry(AFTER_FAILURE)
        .when(|failure| matches!(failure, NotCreated::Post(error) if error.is_transient()))
        .await
        .map_err(|(NotCreated::Post(error) | NotCreated::Other(error))| error)
}

/// An answer that refuses a request because too many were made. Such a request was not carried out.
pub(crate) struct RateLimit {
    /// The wait that the answer's headers ask for.
    stated: Option<Duration>,
}

impl RateLimit {
    pub fn of(status: StatusCode, headers: &HeaderMap, message: &str) -> Option<Self> {
        let number = |name: &str| headers.get(name)?.to_str().ok()?.parse::<i64>().ok();
        let until_reset = || {
            let reset = number("x-ratelimit-reset")
                .filter(|_| number("x-ratelimit-remaining") == Some(0))?;
            Some(reset - jiff::Timestamp::now().as_second() + 1)
        };
        let seconds = number("retry-after").or_else(until_reset);
        let stated = seconds.map(|seconds| Duration::from_secs(seconds.max(1) as u64));
        let is_limit = match status {
            StatusCode::TOO_MANY_REQUESTS => true,
            // Only GitHub's message tells a secondary limit with no headers from a lack of permission.
            StatusCode::FORBIDDEN => stated.is_some() || message.contains("rate limit"),
            _ => false,
        };
        is_limit.then_some(Self { stated })
    }

    /// The pause before the next try, given the one that [`AFTER_LIMIT`] plans. `None` gives up.
    pub fn pause(&self, planned: Option<Duration>) -> Option<Duration> {
        let planned = planned?;
        Some(self.stated.unwrap_or(planned)).filter(|pause| *pause <= MAX_WAIT)
    }

    /// How long a person should wait before running again, once we have given up.
    pub fn minutes(&self) -> u64 {
        // With no stated wait, this is the pause that would have followed the last one.
        self.stated
            .map_or(1 << RETRIES, |wait| wait.as_secs().div_ceil(60))
    }
}
