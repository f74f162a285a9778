//! `yiac evidence`.

use clap::Args;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use yiac_ci::Ledger;
use yiac_error::Error;
use yiac_repo::{Consumer, Git};

use crate::app::App;
use crate::args::Format;
use crate::{exit, view};

#[derive(Args)]
pub struct Evidence {
    /// The first day, as YYYY-MM-DD, in UTC
    #[arg(long, value_name = "DATE")]
    since: Date,
    /// The last day [default: today]
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
    /// The consumer, which needs no checkout; add its folder if it is not at the top [default: the one here]
    #[arg(long, value_name = "OWNER/NAME[/FOLDER]")]
    repository: Option<String>,
}

impl Evidence {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        if app.format() == Format::Sarif {
            let help = "Use text, json, jsonl, csv or markdown.";
            return Err(Error::usage("this command has no SARIF", help));
        }
        let start = |day: Date| day.to_zoned(TimeZone::UTC).map(|it| it.timestamp());
        let end = self
            .until
            .and_then(|it| start(it.saturating_add(1.day())).ok());
        let period = start(self.since).unwrap_or(Timestamp::MAX)..end.unwrap_or(Timestamp::MAX);
        if period.is_empty() {
            return Err(Error::usage("`--until` is before `--since`", "Swap them."));
        }
        let (name, folder) = self.consumer(app)?;
        let (github, repository) = yiac_host::user::repository(&app.host, &name).await?;
        let ledger = Ledger::new(&github, repository.default_branch, &folder);
        let lines = ledger.between(period).await?;
        let until = self.until.map(|day| format!(" until {day}"));
        let subject = format!("{name}/{folder}");
        let title = format!(
            "{} since {}{}",
            subject.trim_end_matches('/'),
            self.since,
            until.unwrap_or_default()
        );
        view::evidence::show(&title, &lines, app.format())?;
        Ok(exit::DONE)
    }

    /// The repository's name, and the consumer's folder in it.
    fn consumer(&self, app: &App) -> Result<(String, String), Error> {
        let help = "Name it with `--repository OWNER/NAME`.";
        if let Some(given) = &self.repository {
            let mut parts = given.trim_end_matches('/').splitn(3, '/');
            let (Some(owner), Some(name)) = (parts.next(), parts.next()) else {
                return Err(Error::usage(format!("`{given}` is not a repository"), help));
            };
            let folder = parts.next().unwrap_or_default();
            return Ok((format!("{owner}/{name}"), folder.to_owned()));
        }
        let (root, host) = (Consumer::find_root(&app.cwd).unwrap_or(&app.cwd), &app.host);
        let name = host.var("GITHUB_REPOSITORY").map(str::to_owned);
        let name = name
            .or_else(|| Git { root, host }.on_github())
            .ok_or_else(|| Error::usage("cannot tell which repository this is", help))?;
        let folder = Consumer::find_root(&app.cwd).map(yiac_repo::folder_in_repository);
        Ok((name, folder.unwrap_or_default()))
    }
}
