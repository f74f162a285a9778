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
            is_blocked: all.iter().any(|usage| usage.flagged),
            has_gap: all.iter().any(|usage| !usage.errors.is_empty()),
        };
        findings.finish(app)
    }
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
