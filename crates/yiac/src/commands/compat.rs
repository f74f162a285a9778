//! `yiac compat`.

use clap::Args;
use serde_json::json;
use yiac_error::Error;
use yiac_fleet::{ComparedStack, Compatibility, Effect, Judged, StacksToPlan};
use yiac_plan::Change;

use crate::app::App;
use crate::args::InventoryFile;
use crate::fleet::{self, Findings, problems, sentence};

use crate::view::page::Page;

#[derive(Args)]
pub struct Compat {
    #[command(flatten)]
    inventory: InventoryFile,
    #[arg(long, value_name = "PLATFORM", default_value = "release:previous")]
    /// What the consumers have now
    baseline: String,
    /// What they would get [default: --platform, or else this binary]
    #[arg(long, value_name = "PLATFORM")]
    candidate: Option<String>,
    /// Also plan the stacks whose root, modules and gates are the same
    #[arg(long)]
    all: bool,
}

impl Compat {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let own = app
            .options
            .platform
            .as_ref()
            .map(|dir| dir.to_string_lossy());
        let candidate = self.candidate.as_deref().or(own.as_deref());
        let to_plan = if self.all {
            StacksToPlan::All
        } else {
            StacksToPlan::Touched
        };
        let found = fleet::open(app, &self.inventory)?
            .compat(&self.baseline, candidate, to_plan)
            .await?;
        let findings = Findings {
            data: json!(found),
            page: page(&found),
            is_blocked: found.consumers.iter().any(Judged::is_harmed),
            has_gap: found.consumers.iter().any(Judged::has_gap),
        };
        findings.finish(app)
    }
}

/// What needs a decision comes first.
fn page(found: &Compatibility) -> Page {
    let Compatibility {
        baseline,
        candidate,
        consumers,
        notes,
    } = found;
    if !notes.is_empty() {
        return Page::new(&format!(
            "Nothing was compared with `{candidate}`: {}",
            notes.join(", and ")
        ));
    }
    let tally = Effect::ALL.map(|verdict| {
        (
            consumers.iter().filter(|it| it.verdict == verdict).count(),
            verdict.word(),
        )
    });
    let tally: Vec<_> = tally
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"))
        .collect();
    let mut page = Page::new(&format!(
        "From `{baseline}` to `{candidate}`: {}",
        tally.join(", ")
    ));
    let stacks: Vec<_> = consumers
        .iter()
        .flat_map(|it| {
            it.stacks
                .iter()
                .map(|stack| (format!("{} {}", it.name, stack.id), stack))
        })
        .collect();
    let items = |say: &dyn Fn(&ComparedStack) -> Vec<String>| -> Vec<_> {
        stacks
            .iter()
            .flat_map(|(name, stack)| say(stack).into_iter().map(|it| (name.clone(), it)))
            .collect()
    };
    let errors = |verdict| {
        items(&|it| {
            it.errors
                .iter()
                .filter(|_| it.verdict == verdict)
                .map(sentence)
                .collect()
        })
    };
    page.list(
        "New replaces, destroys and blocking gates",
        items(&|it| it.hazards.iter().map(ToString::to_string).collect()),
    );
    page.list("Broken", errors(Effect::Broken));
    let unreached = consumers
        .iter()
        .flat_map(|it| problems(&it.name, &it.errors));
    page.list("Not checked", unreached.chain(errors(Effect::NotChecked)));
    page.list(
        "Deprecated inputs",
        items(&|it| it.deprecated.iter().map(sentence).collect()),
    );
    let rows = consumers.iter().map(|it| {
        let count =
            |is: fn(&&ComparedStack) -> bool| it.stacks.iter().filter(is).count().to_string();
        [
            it.name.clone(),
            it.verdict.word().into(),
            count(|_| true),
            count(|it| !it.parts.is_empty() || it.verdict == Effect::Broken),
            count(|it| it.planned),
        ]
    });
    page.table(
        ["Consumer", "Verdict", "Stacks", "Touched", "Planned"],
        rows,
    );
    let touched = |verdict, planned| {
        items(&|it| {
            let is_listed = (it.verdict, it.planned) == (verdict, planned) && !it.parts.is_empty();
            Vec::from_iter(is_listed.then(|| format!("differs in {}", it.parts.join(", "))))
        })
    };
    page.list(
        "Changed, but not planned for lack of credentials",
        touched(Effect::Changed, false),
    );
    page.list(
        "Plans that differ",
        items(&|it| it.differences.iter().map(ToString::to_string).collect()),
    );
    page.list("Touched, with the same plan", touched(Effect::Same, true));
    let lines = |change: &Change| {
        let below = change
            .lines()
            .into_iter()
            .map(|line| format!("{}   {}", line.sign, line.text));
        [format!("! {}", change.heading())].into_iter().chain(below)
    };
    for (name, stack) in &stacks {
        page.diff(
            &format!("The candidate's plan for `{name}`"),
            &stack.changes.iter().flat_map(lines).collect::<Vec<_>>(),
        );
    }
    page
}
