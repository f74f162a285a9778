//! Turns each command into a call on `yiac-run`, and its answer into a view and an exit code.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use yiac_config::Tree;
use yiac_error::Error;
use yiac_host::Host;
use yiac_plan::{Report, Status, plural, printable};
use yiac_repo::Consumer;
use yiac_run as local;
use yiac_run::Request;
use yiac_setup::modules::Library;
use yiac_setup::{doctor, editor, pin, scaffold};

use crate::args::{Applying, CiCommand, Cli, Command, Format, ModulesAction, Planning, Starting};
use crate::progress::Terminal;
use crate::{exit, manual, platform, setup, view};

struct App<'a> {
    cli: &'a Cli,
    cwd: PathBuf,
    host: Host,
    progress: Terminal,
}

pub async fn run(cli: &Cli) -> Result<u8, Error> {
    if let Some(dir) = &cli.dir {
        std::env::set_current_dir(dir).map_err(|error| {
            Error::usage(
                format!("cannot enter {}: {error}", dir.display()),
                "Check `-C`.",
            )
        })?;
    }
    let cwd = std::env::current_dir().map_err(|error| Error::file(".".as_ref(), error))?;
    let host = match Consumer::find_root(&cwd).filter(|_| cli.isolated.is_none()) {
        Some(root) => Host::current().with_dotenv(root)?,
        None => Host::current(),
    };
    App {
        cli,
        progress: Terminal::new(&host),
        cwd,
        host,
    }
    .dispatch()
    .await
}

impl App<'_> {
    async fn dispatch(&self) -> Result<u8, Error> {
        let format = self.cli.format;
        if matches!(format, Format::Mermaid | Format::Dot)
            && !matches!(self.cli.command, Command::Graph { .. })
        {
            return Err(Error::usage(
                "only `graph` has this format",
                "Use text, json or markdown.",
            ));
        }
        match &self.cli.command {
            Command::Init(starting) => {
                let mut started = self.init(starting).await?;
                let written = editor::write(self.consumer()?, &self.host, false)?;
                started.files.extend(written.files);
                started
                    .next
                    .extend(written.notes.iter().map(|note| printable(note)));
                setup::started(&started, format);
            }
            Command::Doctor => {
                let consumer = self.consumer()?;
                catch_interrupts()?;
                let checks = doctor::examine(consumer, &self.host, &self.progress).await;
                setup::checks(&checks, format);
                let has_failed = checks
                    .iter()
                    .any(|check| check.status == doctor::CheckStatus::Failure);
                return Ok(if has_failed { exit::FAILED } else { exit::DONE });
            }
            Command::Pin { reference } => self.pin(reference.as_deref()).await?,
            Command::Validate(selection) => {
                let request = self.validated(&selection.selectors).await?;
                if let Some(warning) = request.validate_policies().await? {
                    view::say(&printable(&format!("warning: {warning}")));
                }
                let stacks = request.ids();
                match format {
                    Format::Text => {
                        view::print(&format!("{}, no errors\n", plural(stacks.len(), "stack")))
                    }
                    _ => view::list(&stacks, format),
                }
            }
            Command::List {
                selection,
                changed_since: None,
            } => view::list(&self.request(&selection.selectors)?.ids(), format),
            Command::List {
                selection,
                changed_since: Some(reference),
            } => {
                let consumer = self.consumer()?;
                view::list(
                    &local::changed_since(
                        consumer,
                        &self.host,
                        reference,
                        &selection.selectors,
                        &self.cwd,
                    )?,
                    format,
                );
            }
            Command::Render(one) => {
                view::print_json(&self.validated(one.stack.as_slice()).await?.render()?)
            }
            Command::Graph { selection, stacks } => {
                view::diagram(&self.request(&selection.selectors)?.graph(*stacks), format)
            }
            Command::Plan {
                planning,
                destroy,
                base,
            } => {
                return Ok(self.finish(
                    &self
                        .planning(planning)?
                        .plan(*destroy, base.as_deref())
                        .await?,
                    true,
                ));
            }
            Command::Apply(applying) => return self.apply(applying, false).await,
            Command::Destroy(applying) => return self.apply(applying, true).await,
            Command::Drift {
                selection,
                jobs,
                dry_run,
            } => {
                let (report, messages) = Request {
                    jobs: jobs.count,
                    ..self.engine_request(&selection.selectors)?
                }
                .drift(*dry_run)
                .await?;
                view::scan(&report, dry_run.then_some(&messages), format);
                return Ok(exit::of_report(&report));
            }
            Command::Output(selection) => view::outputs(
                &self.engine_request(&selection.selectors)?.outputs().await?,
                format,
            ),
            Command::Check {
                plan,
                stack,
                policies,
            } => {
                return Ok(self.finish(&self.check(plan, None, stack, &policies.dirs).await?, true));
            }
            Command::Run {
                stack,
                emergency,
                args,
            } => {
                let request = Request {
                    break_glass: emergency.break_glass.as_deref(),
                    ..self.engine_request(stack.stack.as_slice())?
                };
                return Ok(request.run(args).await? as u8);
            }
            Command::Unlock { stack, older_than } => self.tell(
                &self
                    .engine_request(stack.stack.as_slice())?
                    .unlock(*older_than)
                    .await?,
            ),
            Command::Migrate {
                stack,
                from,
                emergency,
            } => {
                let request = Request {
                    break_glass: emergency.break_glass.as_deref(),
                    ..self.engine_request(stack.stack.as_slice())?
                };
                self.tell(&request.migrate(from.as_deref()).await?);
            }
            Command::Diff { environments } => {
                let environments = [environments[0].as_str(), &environments[1]];
                let found = local::differences(self.consumer()?, environments)?;
                view::differences(environments, &found, format);
                return Ok(
                    if found
                        .iter()
                        .any(|it| it.parity == yiac_stack::Parity::Forbidden)
                    {
                        exit::BLOCKED
                    } else {
                        exit::DONE
                    },
                );
            }
            Command::Modules { action } => {
                return self
                    .modules(action.as_ref().unwrap_or(&ModulesAction::List))
                    .await;
            }
            Command::Schema => {
                let written = editor::write(self.consumer()?, &self.host, true)?;
                self.wrote(&written.files);
                written
                    .notes
                    .iter()
                    .for_each(|note| view::say(&printable(&format!("note: {note}"))));
            }
            Command::Completions { shell } => {
                // Straight to a closed pipe, it would panic.
                let mut script = Vec::new();
                clap_complete::generate(
                    *shell,
                    &mut <Cli as clap::CommandFactory>::command(),
                    "yiac",
                    &mut script,
                );
                view::print(&String::from_utf8_lossy(&script));
            }
            Command::Inspect => {
                let request = self.request_for(self.consumer()?, Vec::new());
                view::print_json(&json!({ "stacks": yiac_fleet::inspect(request).await }));
            }
            Command::Fleet(command) => {
                catch_interrupts()?;
                return command
                    .run(self.cli, self.platform()?, &self.host, &self.progress)
                    .await;
            }
            Command::Ci { step } => return self.ci(*step).await,
        }
        Ok(exit::DONE)
    }

    async fn init(&self, flags: &Starting) -> Result<scaffold::Started, Error> {
        let new = scaffold::NewConsumer {
            platform: flags.platform_repo.as_deref(),
            reference: &flags.reference,
            branch: flags.branch.as_deref(),
            cloud: flags.cloud.as_deref(),
            state: flags.state.as_deref(),
            repository: flags.repository.as_deref(),
            owner_id: flags.owner_id,
            repository_id: flags.repository_id,
            account: flags.account.as_deref(),
            tenant: flags.tenant.as_deref(),
            region: flags.region.as_deref(),
        };
        scaffold::init(&self.cwd, &*self.platform()?, &self.host, &new).await
    }

    async fn pin(&self, reference: Option<&str>) -> Result<(), Error> {
        let recorded = match reference.is_none() && platform::is_checkout(&self.cwd) {
            true => {
                let checkout =
                    Consumer::empty(&self.cwd, platform::checkout(&self.cwd)?, &self.host);
                pin::record_for_platform(&checkout, &self.host).await?
            }
            false => pin::record(self.consumer()?, &self.host).await?,
        };
        let mut files = reference.map_or(Ok(Vec::new()), |reference| {
            pin::pin(self.consumer()?, reference)
        })?;
        files.extend(recorded.file);
        self.wrote(&files);
        // A move back to an earlier ref may be urgent, and must not wait for a release server.
        if reference.is_none() && !recorded.gaps.is_empty() {
            return Err(Error::failed(
                recorded.gaps.join("\n"),
                "Run `yiac pin` where the releases or their mirror answer.",
            ));
        }
        recorded
            .gaps
            .iter()
            .for_each(|gap| view::say(&printable(&format!("warning: {gap}"))));
        Ok(())
    }

    fn tell(&self, message: &str) {
        match self.cli.format {
            Format::Json => view::print_json(&json!({ "message": message })),
            _ => view::print(&(printable(message) + "\n")),
        }
    }

    fn wrote(&self, files: &[String]) {
        match self.cli.format {
            Format::Json => view::print_json(&json!({ "files": files })),
            _ => files
                .iter()
                .for_each(|file| self.tell(&format!("wrote {file}"))),
        }
    }

    fn finish(&self, report: &Report, with_changes: bool) -> u8 {
        view::report(report, self.cli.format, with_changes);
        exit::of_report(report)
    }

    fn platform(&self) -> Result<Arc<dyn Tree>, Error> {
        self.cli
            .platform
            .as_deref()
            .map_or_else(|| Ok(platform::embedded()), platform::checkout)
    }

    /// It lives as long as the process, which spares freeing a large stack graph piece by piece.
    fn consumer(&self) -> Result<&'static Consumer, Error> {
        let root = Consumer::find_root(&self.cwd).ok_or_else(|| {
            Error::usage(
                "found no config.yaml and environments/ here or above",
                "Go to an infrastructure repository, or start one with `yiac init`.",
            )
        })?;
        let is_strict = matches!(
            self.cli.command,
            Command::Validate(_) | Command::Doctor | Command::Inspect
        );
        let mut consumer = Consumer::open(root, self.platform()?, &self.host, is_strict)?;
        let sibling = consumer
            .graph
            .workflow
            .iac_shared_repo
            .as_ref()
            .map(|name| root.with_file_name(name));
        let is_open =
            self.cli.platform.is_none() && self.cli.isolated.is_none() && !self.host.in_ci();
        if let Some(sibling) = sibling.filter(|dir| is_open && platform::is_checkout(dir)) {
            view::say(&printable(&format!(
                "Using the platform checkout at {}, not the one in this binary.",
                sibling.display()
            )));
            consumer = Consumer::open(root, platform::checkout(&sibling)?, &self.host, is_strict)?;
        }
        consumer.work = self
            .cli
            .isolated
            .as_ref()
            .map_or(consumer.work, |dir| self.cwd.join(dir));
        Ok(Box::leak(Box::new(consumer)))
    }

    /// The consumer here, or else an empty one.
    fn any_consumer(&self) -> Result<&'static Consumer, Error> {
        match Consumer::find_root(&self.cwd) {
            Some(_) => self.consumer(),
            None => Ok(Box::leak(Box::new(Consumer::empty(
                &self.cwd,
                self.platform()?,
                &self.host,
            )))),
        }
    }

    fn request(&self, selectors: &[String]) -> Result<Request<'_>, Error> {
        let consumer = self.consumer()?;
        Ok(self.request_for(consumer, consumer.select(selectors, &self.cwd, &self.host)?))
    }

    fn request_for(&self, consumer: &'static Consumer, stacks: Vec<usize>) -> Request<'_> {
        Request {
            consumer,
            host: &self.host,
            progress: &self.progress,
            stacks,
            jobs: None,
            policy_dirs: &[],
            break_glass: None,
        }
    }

    /// A request that runs the engine, and so must outlive a signal.
    fn engine_request(&self, selectors: &[String]) -> Result<Request<'_>, Error> {
        let request = self.request(selectors)?;
        catch_interrupts()?;
        Ok(request)
    }

    async fn validated(&self, selectors: &[String]) -> Result<Request<'_>, Error> {
        let request = self.engine_request(selectors)?;
        for problem in request.validate().await? {
            let gap = "`resource.*` and `data.*` entries were not checked or tagged, for lack of a provider's schema";
            view::say(&printable(&format!(
                "warning: {gap}: {}. {}",
                problem.message, problem.help
            )));
        }
        Ok(request)
    }

    fn planning<'r>(&'r self, planning: &'r Planning) -> Result<Request<'r>, Error> {
        Ok(Request {
            jobs: planning.jobs.count,
            policy_dirs: &planning.policies.dirs,
            ..self.engine_request(&planning.selection.selectors)?
        })
    }

    async fn apply(&self, applying: &Applying, destroy: bool) -> Result<u8, Error> {
        let request = Request {
            break_glass: applying.emergency.break_glass.as_deref(),
            ..self.planning(&applying.planning)?
        };
        let report = request
            .apply(destroy, async |plan| applying.yes || confirm(plan).await)
            .await?;
        Ok(self.finish(&report, applying.yes))
    }

    async fn check(
        &self,
        path: &Path,
        name: Option<&str>,
        stack: &Option<String>,
        policy_dirs: &[PathBuf],
    ) -> Result<Report, Error> {
        let json = read_plan(path).map_err(|error| {
            Error::usage(
                format!("cannot read {}: {error}", path.display()),
                "Give the UTF-8 output of `tofu show -json PLANFILE`.",
            )
        })?;
        let request = match stack {
            Some(_) => self.request(stack.as_slice())?,
            None => self.request_for(self.any_consumer()?, Vec::new()),
        };
        catch_interrupts()?;
        let whole = self.cwd.join(path);
        let inside = whole
            .strip_prefix(&request.consumer.root)
            .unwrap_or(path)
            .to_string_lossy();
        Request {
            policy_dirs,
            ..request
        }
        .check(name.unwrap_or(&inside), json.trim_start_matches('\u{feff}'))
        .await
    }

    async fn modules(&self, action: &ModulesAction) -> Result<u8, Error> {
        let (consumer, format) = (self.any_consumer()?, self.cli.format);
        let open = |names| Library::open(consumer, &self.host, names);
        match action {
            ModulesAction::List => manual::list(&open(&[])?.manuals(), format),
            ModulesAction::Show { name } => open(std::slice::from_ref(name))?
                .manuals()
                .iter()
                .for_each(|it| manual::show(it, format)),
            ModulesAction::Check { names } => {
                catch_interrupts()?;
                let only_own = names.is_empty() && Consumer::find_root(&self.cwd).is_some();
                let checked = open(names)?
                    .check(only_own, &self.host, &self.progress)
                    .await;
                manual::checked(&checked, format);
                return Ok(if checked.iter().all(|it| it.errors.is_empty()) {
                    exit::DONE
                } else {
                    exit::BAD_INPUT
                });
            }
        }
        Ok(exit::DONE)
    }

    async fn ci(&self, step: CiCommand) -> Result<u8, Error> {
        let job = yiac_ci::Job::new(&self.host)?;
        if matches!(step, CiCommand::Plan | CiCommand::Apply) {
            catch_interrupts()?;
        }
        let report = match step {
            CiCommand::Discover => {
                view::list(
                    &yiac_ci::discover(&job, self.consumer()).await?,
                    Format::Text,
                );
                return Ok(exit::DONE);
            }
            CiCommand::Plan => yiac_ci::plan(&job, self.consumer()?, &self.progress).await?,
            CiCommand::Review => yiac_ci::review(&job).await?,
            CiCommand::Apply => yiac_ci::apply(&job, self.consumer()?, &self.progress).await?,
            CiCommand::Report => yiac_ci::report(&job).await?,
            CiCommand::Record => yiac_ci::record(&job).await?,
            CiCommand::Notify => yiac_ci::notify(&job).await?,
            CiCommand::Check => {
                let inputs = yiac_ci::CheckInputs::read(&self.host, &self.cwd)?;
                let checked = self
                    .check(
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
        let code = self.finish(&report, matches!(step, CiCommand::Plan | CiCommand::Check));
        // A blocked stack fails the run's last job. Failing earlier would stop the stacks that may go on.
        let goes_on = step == CiCommand::Review
            || (step == CiCommand::Plan && report.worst() != Status::Failed);
        Ok(if goes_on { exit::DONE } else { code })
    }
}

fn read_plan(path: &Path) -> std::io::Result<String> {
    const MAX_BYTES: u64 = 512 << 20;
    let file = if path == "-" {
        std::io::stdin().as_fd().try_clone_to_owned()?.into()
    } else {
        File::open(path)?
    };
    let text = (file.metadata()?.len() <= MAX_BYTES)
        .then(|| std::io::read_to_string(file.take(MAX_BYTES + 1)));
    let text = text
        .transpose()?
        .filter(|text| text.len() as u64 <= MAX_BYTES);
    text.ok_or_else(|| std::io::Error::other(format!("it is larger than {} MiB", MAX_BYTES >> 20)))
}

fn catch_interrupts() -> Result<(), Error> {
    yiac_engine::catch_interrupts().map_err(|error| Error::failed(error, ""))
}

async fn confirm(plan: &Report) -> bool {
    view::say(&format!("\n{}", view::text(plan, true)));
    let _ = write!(
        std::io::stderr(),
        "Apply the changes to {}? Type yes: ",
        plural(plan.count(Status::Changes), "stack")
    );
    // On a thread of its own, since the runtime would wait for a blocked read before it exits.
    let (sender, answer) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || sender.send(std::io::stdin().lines().next()));
    tokio::select! {
        answer = answer => matches!(answer, Ok(Some(Ok(line))) if ["yes", "y"].contains(&line.trim().to_lowercase().as_str())),
        () = yiac_engine::interrupted() => false,
    }
}
