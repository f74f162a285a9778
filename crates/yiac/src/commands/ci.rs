//! `yiac ci`, the hidden command that the workflows' jobs and the action run.

use clap::{Args, ValueEnum};
use yiac_error::Error;
use yiac_plan::{Status, printable};

use super::check::judge;
use crate::app::{App, catch_interrupts};
use crate::args::Format;
use crate::view::output::say;
use crate::view::report::{self, Detail};
use crate::{exit, view};

#[derive(Args)]
pub struct Ci {
    step: Step,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Step {
    Discover,
    Plan,
    Review,
    Apply,
    Report,
    Record,
    Notify,
    Accept,
    Propose,
    Check,
}

impl Ci {
    pub async fn run(&self, app: &App) -> Result<u8, Error> {
        let job = yiac_ci::Job::new(&app.host)?;
        if matches!(self.step, Step::Plan | Step::Apply | Step::Accept) {
            app.point_to_engine_log();
            catch_interrupts()?;
        }
        // A blocked stack fails the run's last job. Failing earlier would stop the stacks that may go on.
        let mut goes_on = self.step == Step::Review;
        if matches!(
            self.step,
            Step::Discover | Step::Plan | Step::Apply | Step::Accept
        ) {
            app.host.check_module_tokens()?;
            for error in yiac_repo::submodules::check_out(&app.cwd, &app.host) {
                say(&printable(&format!("warning: {error}")));
            }
        }
        let report = match self.step {
            Step::Discover => {
                let affected = yiac_ci::discover(&job, app.consumer()).await?;
                view::stacks(&affected, Format::Text);
                return Ok(exit::DONE);
            }
            Step::Plan => {
                let planned = yiac_ci::plan(&job, app.consumer()?, &app.progress).await?;
                goes_on = !planned.has_failed;
                planned.report
            }
            Step::Apply => {
                let report = yiac_ci::apply(&job, app.consumer()?, &app.progress).await?;
                // A stack that only waits may yet apply in the next round.
                goes_on = report.worst() == Status::Waiting;
                report
            }
            Step::Review => yiac_ci::review(&job).await?,
            Step::Report => yiac_ci::report(&job).await?,
            Step::Record => yiac_ci::record(&job).await?,
            Step::Notify => yiac_ci::notify(&job).await?,
            Step::Accept => {
                let outcome = yiac_ci::accept(&job, app.consumer()?, &app.progress).await?;
                view::accepted::show(&outcome, app.format(), false);
                // The drift that is left is in the summary, and is the weekly scan's to report.
                return Ok(match exit::of_report(&outcome.report) {
                    exit::DRIFT => exit::DONE,
                    code => code,
                });
            }
            Step::Propose => {
                say(&printable(&yiac_ci::propose(&job, &app.cwd).await?));
                return Ok(exit::DONE);
            }
            Step::Check => {
                let inputs = yiac_ci::CheckInputs::read(&app.host, &app.cwd)?;
                let checked = judge(
                    app,
                    &inputs.plan,
                    Some(&inputs.name),
                    &inputs.stack,
                    &inputs.policy_dirs,
                )
                .await;
                yiac_ci::publish_check(&job, &inputs, &checked).await?;
                checked?
            }
        };
        let detail = match self.step {
            Step::Plan | Step::Check => Detail::Changes,
            _ => Detail::Summary,
        };
        report::show(&report, app.format(), detail);
        Ok(if goes_on {
            exit::DONE
        } else {
            exit::of_report(&report)
        })
    }
}
