//! `yiac self-test`.

use serde_json::json;
use yiac_error::Error;
use yiac_fleet::{Answer, Assumption};
use yiac_plan::plural;

use crate::app::App;
use crate::fleet::{self, Findings};
use crate::view::page::Page;

pub async fn run(app: &App) -> Result<u8, Error> {
    fleet::start(app)?;
    let all = yiac_fleet::self_test(&app.host).await?;
    let any = |answer: Answer| all.iter().any(|it| it.answer == answer);
    let findings = Findings {
        data: json!({ "assumptions": all }),
        page: page(&all),
        is_blocked: any(Answer::Broken),
        has_gap: any(Answer::NotChecked),
    };
    findings.finish(app)
}

fn page(all: &[Assumption]) -> Page {
    let with = |answer: Answer| all.iter().filter(move |it| it.answer == answer);
    let mut page = Page::new(&format!(
        "{} of {} held",
        with(Answer::Held).count(),
        plural(all.len(), "assumption")
    ));
    for (title, answer) in [
        ("Did not hold", Answer::Broken),
        ("Not checked", Answer::NotChecked),
        ("Held", Answer::Held),
    ] {
        page.list(
            title,
            with(answer).map(|it| {
                (
                    it.name.to_owned(),
                    format!("{}. Seen: {}", it.statement, it.seen),
                )
            }),
        );
    }
    page
}
