//! `yiac import`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use yiac_error::Error;
use yiac_import::{Drafted, Modules, Objects};
use yiac_plan::{Report, Status, plural, printable};

use crate::app::{App, catch_interrupts};
use crate::args::Format;
use crate::exit;
use crate::view::output::{BOLD, paint, print, print_json};
use crate::view::report;

#[derive(Args)]
pub struct Import {
    /// The ID of the stack that gets the entries; it need not exist yet
    stack: String,
    /// Each object's entry, and the ID that its provider imports it by
    #[arg(
        value_name = "TYPE.NAME ID",
        required_unless_present = "from_state",
        conflicts_with = "from_state"
    )]
    objects: Vec<String>,
    /// Import all that these state files hold, or the *.tfstate files below these folders
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from_state: Vec<PathBuf>,
    /// Use a module even if it would update the object or add to it
    #[arg(long)]
    prefer_modules: bool,
    /// The declared account that holds the objects [default: the stack's]
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// Print the entries, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Import {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let stack = self
            .stack
            .trim_start_matches("environments/")
            .trim_end_matches('/');
        let import = yiac_import::Import {
            consumer: app.consumer()?,
            host: &app.host,
            progress: &app.progress,
            stack,
            account: self.account.as_deref(),
            modules: if self.prefer_modules {
                Modules::Preferred
            } else {
                Modules::WhereExact
            },
        };
        let objects = match self.from_state.is_empty() {
            true => Objects::Named(&self.objects),
            false => Objects::States(&self.from_state),
        };
        catch_interrupts()?;
        let drafted = import.draft(&objects).await?;
        if !self.dry_run {
            drafted.write(&import.consumer.root)?;
        }
        let mut report = Report {
            stacks: vec![drafted.report.clone()],
            ..Report::default()
        };
        report.settle();
        match app.format() {
            Format::Json => print_json(&self.json(&drafted, &report)),
            Format::Text => print(&self.text(&drafted)),
            other => report::show(&report, other, report::Detail::Changes),
        }
        Ok(exit::of_report(&report))
    }

    fn json(&self, drafted: &Drafted, report: &Report) -> Value {
        let entries = drafted
            .entries
            .iter()
            .map(|it| json!({ "entry": it.name, "objects": it.objects, "notes": it.notes }));
        let left_out = drafted
            .left_out
            .iter()
            .map(|it| json!({ "object": it.name, "reason": it.why }));
        json!({
            "file": drafted.path,
            "written": !self.dry_run,
            "yaml": drafted.added,
            "entries": Value::from_iter(entries),
            "left_out": Value::from_iter(left_out),
            "secrets": Value::from_iter(drafted.secrets.iter().map(|it| it.name.as_str())),
            "only_imports": is_planned(drafted) && drafted.remaining().next().is_none(),
            "plan": report,
        })
    }

    fn text(&self, drafted: &Drafted) -> String {
        let mut lines = Vec::from_iter(self.dry_run.then(|| drafted.added.clone()));
        let verb = if self.dry_run { "would write" } else { "wrote" };
        lines.push(format!("{verb} {}", drafted.path));
        for entry in &drafted.entries {
            let count = (entry.objects > 1).then(|| format!(" ({} resources)", entry.objects));
            lines.push(format!("  {}{}", entry.name, count.unwrap_or_default()));
            lines.extend(entry.notes.iter().map(|note| format!("    {note}")));
        }
        lines.extend(
            drafted
                .left_out
                .iter()
                .map(|it| format!("left out {}: {}", it.name, it.why)),
        );
        for secret in &drafted.secrets {
            lines.push(format!(
                "set the secret {} to {}",
                secret.name, secret.place
            ));
        }
        if drafted.entries.iter().any(|it| it.is_misfit) && !self.prefer_modules {
            lines.push(
                "note: `--prefer-modules` takes a module that updates an object or adds to it."
                    .into(),
            );
        }
        if !self.from_state.is_empty() {
            lines.push("note: the old states still have these objects. Never apply or destroy their code again.".into());
        }
        let mut rest = drafted.report.clone();
        rest.changes = drafted.remaining().cloned().collect();
        let plan = report::stack(&rest, Report::default().stage, report::Detail::Changes);
        format!(
            "{}\n\n{plan}\n{}\n",
            printable(&lines.join("\n")),
            paint(BOLD, &verdict(drafted))
        )
    }
}

/// A stack that waits for another has no whole plan.
fn is_planned(drafted: &Drafted) -> bool {
    drafted.report.digest.is_some()
}

fn verdict(drafted: &Drafted) -> String {
    let mut sentences = vec![match drafted.remaining().next() {
        _ if !is_planned(drafted) => {
            "The stack waits for another, so its plan is not whole yet.".to_owned()
        }
        None => "The plan holds only imports.".to_owned(),
        Some(_) => format!(
            "The plan holds more than imports: {}.",
            drafted.remaining_counts().sentence(false)
        ),
    }];
    sentences
        .extend((drafted.report.status == Status::Blocked).then(|| "A gate blocks it.".to_owned()));
    let left_out = drafted.left_out.len();
    sentences.extend((left_out > 0).then(|| format!("Left out: {}.", plural(left_out, "object"))));
    sentences.join(" ")
}
