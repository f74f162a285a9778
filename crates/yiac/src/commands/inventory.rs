//! `yiac inventory`.

use std::collections::BTreeMap;

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_fleet::Usage;
use yiac_plan::plural;

use crate::app::App;
use crate::args::InventoryFile;
use crate::fleet::{self, Findings, problems, role};
use crate::view::evidence::time;
use crate::view::page::Page;

#[derive(Args)]
pub struct Inventory {
    #[command(flatten)]
    inventory: InventoryFile,
}

impl Inventory {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let all = fleet::open(app, &self.inventory)?.usage_report().await?;
        let findings = Findings {
            data: json!({ "consumers": all }),
            page: page(&all),
            is_blocked: all.iter().any(|it| it.flagged || !it.breaches.is_empty()),
            has_gap: all.iter().any(|usage| !usage.errors.is_empty()),
        };
        findings.finish(app)
    }
}

fn last_applies(consumer: &Usage) -> impl Iterator<Item = (String, String)> {
    let environments = consumer.activity.iter().flat_map(|it| &it.last_applies);
    environments.map(|(environment, last)| {
        let sentence = last.as_ref().map_or("none found".into(), |line| {
            let apply = &line.apply;
            let stack = apply.stack.as_ref().map_or("", |it| it.as_str());
            let approver = apply
                .approver
                .as_ref()
                .map(|it| format!(", approved by {it}"));
            format!(
                "{}, {stack} {}{}{}",
                time(line),
                apply.status.words(),
                approver.unwrap_or_default(),
                if line.confirmed {
                    ""
                } else {
                    " (not confirmed)"
                }
            )
        });
        (format!("{} {environment}", consumer.name), sentence)
    })
}

fn waivers(consumer: &Usage) -> impl Iterator<Item = (String, String)> {
    consumer.waivers.iter().map(|live| {
        let (waiver, terms) = (&live.waiver, live.waiver.terms());
        let stacks = match &live.stacks[..] {
            [only] => only.to_string(),
            several => plural(several.len(), "stack"),
        };
        let sentence = format!(
            "`{}` on `{}` in {stacks}: {terms}",
            waiver.policy, waiver.resource
        );
        (consumer.name.clone(), sentence)
    })
}

fn page(all: &[Usage]) -> Page {
    let reference = |it: &Usage| {
        it.r#ref.clone().unwrap_or(
            if it.errors.is_empty() {
                "none"
            } else {
                "unknown"
            }
            .into(),
        )
    };
    let mut page = Page::new(&plural(all.len(), "consumer"));
    let flagged = all
        .iter()
        .filter(|it| it.flagged)
        .map(|it| (it.name.clone(), format!("its ref is `{}`", reference(it))));
    page.list("Production that is not on a release tag", flagged);
    page.list(
        "Against the platform's rules",
        all.iter().flat_map(|it| problems(&it.name, &it.breaches)),
    );
    let drift = all.iter().flat_map(|it| {
        let issues = it.activity.iter().flat_map(|activity| &activity.drift);
        issues.map(|url| (it.name.clone(), url.clone()))
    });
    page.list("Open drift", drift);
    page.list(
        "Not fully read",
        all.iter().flat_map(|it| problems(&it.name, &it.errors)),
    );
    let rows = all.iter().map(|it| {
        let production = if it.production {
            "yes"
        } else if it.errors.is_empty() {
            "no"
        } else {
            "unknown"
        };
        [
            it.name.clone(),
            role(it.role),
            reference(it),
            it.stacks.to_string(),
            production.into(),
        ]
    });
    page.table(["Consumer", "Role", "Ref", "Stacks", "Production"], rows);
    page.list("Last applies (UTC)", all.iter().flat_map(last_applies));
    page.list("Live waivers", all.iter().flat_map(waivers));
    let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, (module, entries)) in all
        .iter()
        .flat_map(|it| it.modules.iter().map(|used| (&it.name, used)))
    {
        users
            .entry(module)
            .or_default()
            .push(format!("{name} ({entries})"));
    }
    page.list(
        "Modules, with each consumer's entries",
        users
            .into_iter()
            .map(|(module, users)| (module.clone(), users.join(", "))),
    );
    page
}
