//! Turns any number of signals into one request to stop.

use std::sync::LazyLock;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

static STOP: LazyLock<watch::Sender<bool>> = LazyLock::new(|| watch::channel(false).0);

/// From now on, signals do not end this process, so that engines can save state and private files get removed.
pub fn catch_interrupts() -> std::io::Result<()> {
    for kind in [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
    ] {
        let mut signals = signal(kind)?;
        tokio::spawn(async move {
            signals.recv().await;
            STOP.send_replace(true);
        });
    }
    Ok(())
}

pub fn is_interrupted() -> bool {
    *STOP.borrow()
}

pub async fn interrupted() {
    let _ = STOP.subscribe().wait_for(|stop| *stop).await;
}
