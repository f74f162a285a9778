//! The exceptions of a stack that are about to end, of which a scan gives notice.

use jiff::civil::Date;
use yiac_config::Settings;
use yiac_plan::{Expiring, Safe};

const DAYS_OF_NOTICE: i32 = 14;

/// `needs_approver` says whether the platform names waiver approvers.
pub(super) fn expiring(settings: &Settings, today: Date, needs_approver: bool) -> Vec<Expiring> {
    let waivers = settings.gating.waivers.iter().map(|it| {
        let text = format!(
            "The waiver of `{}` on `{}`: {}",
            it.policy,
            it.resource,
            it.terms()
        );
        (&it.expires, text)
    });
    let volatile = (settings.gating.volatile.iter()).map(|it| {
        (
            &it.expires,
            format!("The volatile {}: {}", it.subject(), it.terms()),
        )
    });
    let ignored = settings.drift.ignore.iter().map(|it| {
        let text = format!(
            "Ignored drift in {}: {} (until {})",
            it.subject(),
            it.reason,
            it.expires
        );
        (&it.expires, text)
    });
    let is_soon = |expires: &str| {
        let days_left = expires.parse().map(|last: Date| (last - today).get_days());
        days_left.is_ok_and(|days| (0..=DAYS_OF_NOTICE).contains(&days))
    };
    let soon = waivers
        .chain(volatile)
        .chain(ignored)
        .filter(|(expires, _)| is_soon(expires));
    soon.map(|(_, text)| Expiring {
        exception: Safe::from_input(text),
        needs_approver,
    })
    .collect()
}
