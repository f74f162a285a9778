//! `run`: any of the engine's own commands.

use yiac_error::Error;
use yiac_exec::{Phase, Target};
use yiac_plan::Safe;

use crate::Request;

/// The engine's commands that cannot change state or the cloud.
const READ_ONLY: [&str; 10] = [
    "plan",
    "show",
    "output",
    "validate",
    "providers",
    "graph",
    "version",
    "state list",
    "state show",
    "state pull",
];

impl Request<'_> {
    /// Runs the engine itself in the prepared root, and gives its exit code.
    pub async fn run(&self, args: &[String]) -> Result<i32, Error> {
        if !READ_ONLY.iter().any(|command| {
            command
                .split(' ')
                .eq(args.iter().take(command.split(' ').count()))
        }) {
            self.guard_production()?;
        }
        let (target, session) = (
            Target::new(self.consumer, self.only()?),
            self.session(Phase::Plan)?,
        );
        let opened = session.open(&target).await?;
        if args
            .first()
            .is_some_and(|it| it == "apply" || it == "destroy")
        {
            opened.refuse_unfinished_move(&session).await?;
        }
        let stack = opened.prepare(&session).await?;
        self.progress.finish(target.id(), &Safe::default());
        let args: Vec<_> = args.iter().map(String::as_str).collect();
        Ok(stack.attach(&session, &args).await?)
    }
}
