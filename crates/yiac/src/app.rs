//! What every command starts from: the global options, the environment, and the consumer around the current folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yiac_config::Tree;
use yiac_error::Error;
use yiac_host::Host;
use yiac_plan::printable;
use yiac_repo::{Consumer, Minimums, Part};
use yiac_run::Request;

use crate::args::{Format, GlobalOptions, Planning};
use crate::platform;
use crate::progress::Terminal;
use crate::view::output::say;

pub struct App {
    pub options: GlobalOptions,
    pub cwd: PathBuf,
    pub host: Host,
    pub progress: Terminal,
}

impl App {
    pub fn new(options: GlobalOptions) -> Result<Self, Error> {
        if let Some(dir) = &options.dir {
            std::env::set_current_dir(dir).map_err(|error| {
                Error::usage(
                    format!("cannot enter {}: {error}", dir.display()),
                    "Check `-C`.",
                )
            })?;
        }
        let cwd = std::env::current_dir().map_err(|error| Error::file(".".as_ref(), error))?;
        let mut host = match Consumer::find_root(&cwd).filter(|_| options.isolated.is_none()) {
            Some(root) => Host::current().with_dotenv(root)?,
            None => Host::current(),
        };
        if let Some(file) = &options.engine_log {
            host.log_engine_to(cwd.join(file))?;
            say(&printable(&format!(
                "The engine logs to {}. That log holds secrets, so do not commit or share it.",
                file.display()
            )));
        }
        Ok(Self {
            options,
            progress: Terminal::new(&host),
            cwd,
            host,
        })
    }

    pub fn format(&self) -> Format {
        self.options.format
    }

    pub fn platform(&self) -> Result<Arc<dyn Tree>, Error> {
        self.options
            .platform
            .as_deref()
            .map_or_else(|| Ok(platform::embedded()), platform::checkout)
    }

    pub fn consumer(&self) -> Result<&'static Consumer, Error> {
        self.part_of_consumer(&Part::default())
    }

    pub fn part_of_consumer(&self, part: &Part) -> Result<&'static Consumer, Error> {
        self.open_consumer(Minimums::RequiredInCi, part)
    }

    /// The consumer as CI sees it, where production that lacks its minimums is an error.
    pub fn strict_consumer(&self) -> Result<&'static Consumer, Error> {
        self.open_consumer(Minimums::Required, &Part::default())
    }

    /// The consumer's top folder.
    pub fn root(&self) -> Result<&Path, Error> {
        Consumer::find_root(&self.cwd).ok_or_else(|| {
            Error::usage(
                "found no config.yaml and environments/ here or above",
                "Go to an infrastructure repository, or start one with `yiac init`.",
            )
        })
    }

    /// The consumer lives as long as the process, which spares freeing a large stack graph piece by piece.
    fn open_consumer(&self, minimums: Minimums, part: &Part) -> Result<&'static Consumer, Error> {
        let root = self.root()?;
        let open = |platform| Consumer::open_part(root, platform, &self.host, minimums, part);
        let mut consumer = open(self.platform()?)?;
        let sibling = consumer
            .graph
            .workflow
            .iac_shared_repo
            .as_ref()
            .map(|name| root.with_file_name(name));
        let may_use_sibling = self.options.platform.is_none()
            && self.options.isolated.is_none()
            && !self.host.in_ci();
        if let Some(sibling) = sibling.filter(|dir| may_use_sibling && platform::is_checkout(dir)) {
            say(&printable(&format!(
                "Using the platform checkout at {}, not the one in this binary.",
                sibling.display()
            )));
            consumer = open(platform::checkout(&sibling)?)?;
        }
        consumer.work = self
            .options
            .isolated
            .as_ref()
            .map_or(consumer.work, |dir| self.cwd.join(dir));
        Ok(Box::leak(Box::new(consumer)))
    }

    /// The consumer here, or else an empty one.
    pub fn any_consumer(&self) -> Result<&'static Consumer, Error> {
        match Consumer::find_root(&self.cwd) {
            Some(_) => self.consumer(),
            None => Ok(Box::leak(Box::new(Consumer::empty(
                &self.cwd,
                self.platform()?,
                &self.host,
            )))),
        }
    }

    /// A request for the stacks that `selectors` name.
    pub fn request(&self, selectors: &[String]) -> Result<Request<'_>, Error> {
        self.select(self.consumer()?, selectors)
    }

    pub fn select(
        &self,
        consumer: &'static Consumer,
        selectors: &[String],
    ) -> Result<Request<'_>, Error> {
        let stacks = consumer.select(selectors, &self.cwd, &self.host)?;
        Ok(self.request_for(consumer, stacks))
    }

    pub fn request_for(&self, consumer: &'static Consumer, stacks: Vec<usize>) -> Request<'_> {
        Request {
            consumer,
            host: &self.host,
            progress: &self.progress,
            stacks,
            jobs: None,
            refresh: None,
            focus: Default::default(),
            policy_dirs: &[],
            break_glass: None,
        }
    }

    /// A request that runs the engine, and so must outlive a signal.
    pub fn engine_request(&self, selectors: &[String]) -> Result<Request<'_>, Error> {
        self.for_engine(self.request(selectors)?)
    }

    fn for_engine<'r>(&self, request: Request<'r>) -> Result<Request<'r>, Error> {
        // Among others, a stack whose code is refused just fails.
        let graph = &request.consumer.graph;
        if (request.stacks.iter()).all(|&at| !graph.refusals_for(&[at]).is_empty()) {
            request.consumer.check(&request.stacks)?;
        }
        self.point_to_engine_log();
        catch_interrupts()?;
        Ok(request)
    }

    /// Tells a user who has set `TF_LOG` what to do instead.
    pub fn point_to_engine_log(&self) {
        if let Some(name) = self.host.ignored_log_variable() {
            say(&format!(
                "warning: {name} does not reach the engine, whose log holds secrets. On your own machine, use `--engine-log FILE`."
            ));
        }
    }

    pub fn plan_request<'r>(&'r self, planning: &'r Planning) -> Result<Request<'r>, Error> {
        self.plan_request_for(self.request(&planning.selection.selectors)?, planning)
    }

    pub fn plan_request_for<'r>(
        &self,
        request: Request<'r>,
        planning: &'r Planning,
    ) -> Result<Request<'r>, Error> {
        Ok(Request {
            jobs: planning.jobs.count,
            refresh: planning.refresh.map(Into::into),
            policy_dirs: &planning.policies.dirs,
            ..self.for_engine(request)?
        })
    }
}

/// From here on, a signal lets the engine stop cleanly, and does not end the process.
pub fn catch_interrupts() -> Result<(), Error> {
    yiac_engine::catch_interrupts().map_err(|error| Error::failed(error, ""))
}
