//! Turns what a gate found into a redacted finding, and decides by its level and the waivers whether it blocks.

use std::collections::{BTreeSet, HashMap};

use yiac_config::Level;
use yiac_plan::{Change, Finding, IdleWaiver, Plan};

use crate::waivers::Tracked;
use crate::{RawFinding, Subject, results};

/// The strictest level that any requirements give a finding.
#[derive(Clone, Copy)]
pub(crate) struct Severity {
    pub level: Level,
    /// Whether only the base's requirements ask for that level.
    pub is_from_base: bool,
}

pub(crate) struct Ruling<'a> {
    plan: &'a Plan,
    subject: &'a Subject<'a>,
    changes: &'a HashMap<&'a str, &'a Change>,
    entries: BTreeSet<&'a str>,
    waivers: Vec<Tracked<'a>>,
}

impl<'a> Ruling<'a> {
    pub fn new(
        plan: &'a Plan,
        subject: &'a Subject<'a>,
        changes: &'a HashMap<&'a str, &'a Change>,
    ) -> Self {
        let entries = plan.changes.iter().map(Change::entry).collect();
        let waivers = subject
            .waivers
            .iter()
            .map(|waiver| Tracked::new(waiver, subject.today))
            .collect();
        Self {
            plan,
            subject,
            changes,
            entries,
            waivers,
        }
    }

    pub fn finding(&mut self, raw: RawFinding, severity: Severity) -> Finding {
        let safe = |text: &str| self.plan.redactor.text(text);
        let named = || results::mentioned(&raw.message, |it| self.changes.contains_key(it));
        let address = raw.address.clone().or_else(named).unwrap_or_default();
        let change = self.changes.get(address.as_str());
        let (address, label) = match change {
            Some(change) => (change.address.clone(), change.label.clone()),
            None => (safe(&address), safe(&address)),
        };
        let mut names = vec![&*label];
        names.extend(change.map(|change| change.entry()));
        // A raw resource's address can be another entry's name.
        names.extend((!self.entries.contains(&*address)).then_some(&*address));
        names.extend(self.subject.whole_environment.as_deref());

        let covers = |it: &&mut Tracked| {
            !raw.is_broken && it.covers(&raw.policy, self.subject.stack, &names)
        };
        let best = self
            .waivers
            .iter_mut()
            .filter(covers)
            .min_by_key(|it| it.is_expired);
        let (mut message, mut waiver) = (raw.message, None);
        match (severity.level, best) {
            (Level::SoftMandatory, Some(old)) if old.is_expired => {
                message += &format!(" (Its waiver expired on {}.)", old.waiver.expires);
            }
            (Level::SoftMandatory, Some(valid)) => {
                valid.is_used = true;
                waiver = Some(safe(&valid.waiver.terms()));
                message = raw.waived_message.unwrap_or(message);
            }
            (Level::Mandatory, Some(_)) => {
                message += " (It is mandatory here, so its waiver does not count.)"
            }
            _ => {}
        }
        let blocking = severity.level != Level::Advisory && waiver.is_none();
        if blocking && severity.is_from_base {
            message += " (This is the base's rule. Loosen a gate in a change of its own.)";
        }
        Finding {
            policy: safe(&raw.policy),
            place: raw
                .place
                .or_else(|| (self.subject.locate)(&address, raw.attribute.as_deref())),
            address,
            message: safe(&message),
            blocking,
            label,
            waiver,
        }
    }

    /// The waivers that let no finding pass.
    pub fn idle_waivers(&self) -> Vec<IdleWaiver> {
        let redactor = &self.plan.redactor;
        let idle = |it: &Tracked| IdleWaiver {
            subject: redactor.text(&format!(
                "`{}` on `{}`",
                it.waiver.policy, it.waiver.resource
            )),
            terms: redactor.text(&it.waiver.terms()),
            is_expired: it.is_expired,
        };
        self.waivers
            .iter()
            .filter(|it| !it.is_used)
            .map(idle)
            .collect()
    }
}
