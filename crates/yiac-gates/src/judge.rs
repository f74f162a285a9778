//! Runs the gates side by side, and decides which findings block.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures::future::join_all;
use jiff::civil::Date;
use serde_json::json;
use yiac_config::{Gating, Level, Waiver, suggest};
use yiac_plan::{Change, Cost, Finding, IdleWaiver, Place, Plan};

use crate::waivers::Tracked;
use crate::{Bundled, OPA, Policies, RawFinding, Toolbox, items, lineage, results, scanners, text};

/// The bundled policy that runs whatever the settings, and can always be waived.
pub(crate) const STATEFUL: &str = "stateful";

/// Whose plan is judged.
pub struct Subject<'a> {
    pub stack: &'a str,
    pub today: Date,
    pub waivers: Vec<&'a Waiver>,
    /// The line of an address's entry, or of one of its arguments.
    pub locate: &'a dyn Fn(&str, Option<&str>) -> Option<Place>,
    pub toolbox: Toolbox<'a>,
}

/// What a plan is held to. A change is held to its own requirements, which comes first, and to its base's.
pub struct Requirements<'a> {
    pub gating: &'a Gating,
    pub production: bool,
    pub bundled: &'a Bundled,
    pub own: Option<&'a Policies>,
    /// These run even where `opa_enabled` is off.
    pub asked_for: &'a [Policies],
    /// The addresses that the plan destroys, and that their modules say hold data.
    pub stateful: BTreeSet<String>,
}

pub struct GateResults {
    pub findings: Vec<Finding>,
    pub idle_waivers: Vec<IdleWaiver>,
    pub cost: Option<Cost>,
}

pub async fn judge(
    plan: &Plan,
    subject: &Subject<'_>,
    all_requirements: &[Requirements<'_>],
) -> GateResults {
    let enabled = all_requirements
        .iter()
        .flat_map(|requirements| requirements.gating.scanners())
        .filter(|_| !plan.changes.is_empty());
    let scans = join_all(
        enabled
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(async |name| (name, scanners::scan(&subject.toolbox, name, plan).await)),
    );
    let changes = by_address(plan);
    let (scans, ruled) = tokio::join!(
        scans,
        join_all(
            all_requirements
                .iter()
                .map(|it| it.evaluate(plan, &changes, subject))
        )
    );
    let cost = scans
        .iter()
        .find_map(|(_, scan)| Some(scan.estimate.as_ref()?.cost.clone()));

    // With each, its strictest level, and whether only the base asks for that.
    let mut all: BTreeMap<RawFinding, (Level, bool)> = BTreeMap::new();
    for (at, (requirements, mut raw_findings)) in all_requirements.iter().zip(ruled).enumerate() {
        for (gate, scan) in scans
            .iter()
            .filter(|(name, _)| requirements.gating.scanners().any(|it| it == *name))
        {
            let over = scan
                .estimate
                .iter()
                .flat_map(|estimate| estimate.judge(plan, &requirements.gating.policy));
            raw_findings.extend(
                scan.raw_findings
                    .iter()
                    .cloned()
                    .chain(over)
                    .map(|it| (*gate, it)),
            );
        }
        for (gate, raw_findings) in raw_findings {
            let level = requirements.level(gate, &raw_findings);
            let known = all.entry(raw_findings).or_insert((level, at > 0));
            *known = if level > known.0 {
                (level, at > 0)
            } else {
                *known
            };
        }
    }
    all.extend(
        all_requirements
            .iter()
            .take(1)
            .flat_map(Requirements::misspelt)
            .map(|it| (it, (Level::Advisory, false))),
    );

    let mut waivers: Vec<_> = subject
        .waivers
        .iter()
        .map(|waiver| Tracked::new(waiver, subject.today))
        .collect();
    let entries = plan.changes.iter().map(Change::entry).collect();
    let finding = |(raw_findings, level)| {
        subject.finding(
            plan,
            (&changes, &entries),
            raw_findings,
            level,
            &mut waivers,
        )
    };
    let findings = all.into_iter().map(finding).collect();
    let idle = waivers
        .iter()
        .filter(|it| !it.is_used)
        .map(|it| IdleWaiver {
            subject: plan.redactor.text(&format!(
                "`{}` on `{}`",
                it.waiver.policy, it.waiver.resource
            )),
            terms: plan.redactor.text(&it.waiver.terms()),
            is_expired: it.is_expired,
        });
    GateResults {
        findings,
        idle_waivers: idle.collect(),
        cost,
    }
}

/// Each change by its address as people see it, and as gates do. The two differ if an instance's key holds a secret.
fn by_address(plan: &Plan) -> HashMap<&str, &Change> {
    let mut changes: HashMap<_, _> = plan
        .changes
        .iter()
        .map(|change| (&*change.address, change))
        .collect();
    for address in items(&plan.unredacted["resource_changes"]).map(|it| text(&it["address"])) {
        let change = changes.get(&*plan.redactor.address(address)).copied();
        changes.extend(change.map(|change| (address, change)));
    }
    changes
}

impl Subject<'_> {
    fn finding(
        &self,
        plan: &Plan,
        (changes, entries): (&HashMap<&str, &Change>, &BTreeSet<&str>),
        raw_findings: RawFinding,
        (level, is_bases): (Level, bool),
        waivers: &mut [Tracked],
    ) -> Finding {
        let safe = |text: &str| plan.redactor.text(text);
        let address = raw_findings
            .address
            .or_else(|| results::mentioned(&raw_findings.message, |it| changes.contains_key(it)));
        let address = address.unwrap_or_default();
        let change = changes.get(address.as_str());
        let label = change.map_or_else(|| safe(&address), |change| change.label.clone());
        let mut message = if raw_findings.policy == STATEFUL {
            raw_findings.message.replace(
                &format!("'{address}'"),
                &format!("'{}:{label}'", self.stack),
            )
        } else {
            raw_findings.message
        };
        let address = change.map_or_else(|| safe(&address), |change| change.address.clone());
        // A raw resource's address can be another entry's name.
        let known_as = [
            if entries.contains(&*address) {
                &*label
            } else {
                &*address
            },
            &*label,
        ];
        let matching = waivers.iter_mut().filter(|it| {
            !raw_findings.is_broken && it.covers(&raw_findings.policy, self.stack, known_as)
        });
        let mut waiver = None;
        match (level, matching.min_by_key(|it| it.is_expired)) {
            (Level::SoftMandatory, Some(old)) if old.is_expired => {
                message += &format!(" (Its waiver expired on {}.)", old.waiver.expires)
            }
            (Level::SoftMandatory, Some(valid)) => {
                valid.is_used = true;
                waiver = Some(safe(&valid.waiver.terms()));
                message.truncate(message.find(" If the data may go").unwrap_or(message.len()));
            }
            (Level::Mandatory, Some(_)) => {
                message += " (It is mandatory here, so its waiver does not count.)"
            }
            _ => {}
        }
        let blocking = level != Level::Advisory && waiver.is_none();
        if blocking && is_bases {
            message += " (This is the base's rule. Loosen a gate in a change of its own.)";
        }
        Finding {
            policy: safe(&raw_findings.policy),
            place: raw_findings
                .place
                .or_else(|| (self.locate)(&address, raw_findings.attribute.as_deref())),
            address,
            message: safe(&message),
            blocking,
            label,
            waiver,
        }
    }
}

impl Requirements<'_> {
    /// The consumer's folders of policies that run.
    fn folders(&self) -> impl Iterator<Item = &Policies> {
        self.own
            .filter(|_| self.gating.opa_enabled)
            .into_iter()
            .chain(self.asked_for)
    }

    /// What its policies raise, each with its gate.
    async fn evaluate(
        &self,
        plan: &Plan,
        changes: &HashMap<&str, &Change>,
        subject: &Subject<'_>,
    ) -> Vec<(&'static str, RawFinding)> {
        let stateful = changes
            .iter()
            .filter(|(_, change)| self.stateful.contains(&*change.address));
        let yiac = json!({
            "policy": self.gating.policy,
            "stack": subject.stack,
            "production": self.production,
            "stateful": stateful.map(|(address, _)| (address, true)).collect::<BTreeMap<_, _>>(),
        });
        let bundled = if self.gating.opa_enabled {
            self.bundled.clone()
        } else {
            self.bundled.only(STATEFUL)
        };
        let (input, data) = (plan.unredacted.clone(), json!({ "yiac": yiac }));
        let (bundled, own) = tokio::join!(
            tokio::task::spawn_blocking(move || bundled.evaluate(input, data)),
            join_all(
                self.folders()
                    .map(|folder| folder.evaluate(plan, &yiac, &subject.toolbox))
            ),
        );
        let bundled = bundled
            .unwrap_or_else(|error| vec![RawFinding::broken(OPA, &error.to_string())])
            .into_iter();
        let bundled = bundled.map(|it| {
            (
                if it.policy == STATEFUL || it.is_broken {
                    STATEFUL
                } else {
                    OPA
                },
                it,
            )
        });
        bundled
            .chain(own.into_iter().flatten().map(|it| (OPA, it)))
            .collect()
    }

    fn level(&self, gate: &str, raw_findings: &RawFinding) -> Level {
        let level = |policy: &str| level_in(self.gating, self.production, gate, policy);
        // A scanner's own severity gives way to a level that names the check.
        let is_named = Gating::SCANNERS.contains(&gate)
            && self.gating.gates.contains_key(&raw_findings.policy);
        match gate {
            _ if raw_findings.is_warning && !is_named => Level::Advisory,
            STATEFUL => level(STATEFUL),
            // Any of its policies could have been the one to object.
            _ if raw_findings.is_broken => {
                let is_own = |name: &&String| scanners::gate_of(name).unwrap_or(OPA) == gate;
                self.gating
                    .gates
                    .keys()
                    .filter(is_own)
                    .map(|name| level(name))
                    .fold(level(gate), Level::max)
            }
            _ => level(&raw_findings.policy),
        }
    }

    /// The names under `gates` that set the level of nothing.
    fn misspelt(&self) -> Vec<RawFinding> {
        let own: Option<Vec<_>> = self
            .own
            .into_iter()
            .chain(self.asked_for)
            .map(Policies::packages)
            .collect();
        // Policies that were not compiled may have any name.
        let (Some(bundled), Some(own)) = (self.bundled.packages(), own) else {
            return Vec::new();
        };
        let packages = bundled
            .into_iter()
            .chain(own.iter().flatten().map(String::as_str));
        let known: BTreeSet<_> = packages
            .flat_map(lineage)
            .chain([OPA])
            .chain(Gating::SCANNERS)
            .collect();
        let is_unknown =
            |name: &&String| !known.contains(name.as_str()) && scanners::gate_of(name).is_none();
        let raise = |name: &String| RawFinding {
            policy: "gates".into(),
            message: format!(
                "No gate or policy is called `{name}`, so its level does nothing: {}",
                suggest(name, known.iter().copied())
            ),
            ..RawFinding::default()
        };
        self.gating
            .gates
            .keys()
            .filter(is_unknown)
            .map(raise)
            .collect()
    }
}

/// The level that a name under `gates` has.
pub fn level_of(gating: &Gating, production: bool, name: &str) -> Level {
    let gate = if name == STATEFUL {
        STATEFUL
    } else {
        scanners::gate_of(name).unwrap_or(OPA)
    };
    level_in(gating, production, gate, name)
}

/// A consumer's Rego package may be named like another gate, so the name does not say whose policy it is.
fn level_in(gating: &Gating, production: bool, gate: &str, name: &str) -> Level {
    if gate == STATEFUL {
        return gating
            .gates
            .get(gate)
            .map_or(Level::SoftMandatory, |level| {
                Level::SoftMandatory.max(*level)
            });
    }
    let default = if production && gate == OPA {
        Level::Mandatory
    } else {
        Level::SoftMandatory
    };
    lineage(name)
        .chain([gate])
        .find_map(|name| gating.gates.get(name))
        .copied()
        .unwrap_or(default)
}
