//! The `hooks` of an existing stack: commands that run before each plan, and after an apply.

use yiac_config::{in_scope, join_path};
use yiac_engine::{FailedHook, PlanMode};
use yiac_error::{Error, place, stop};
use yiac_hcl::ExistingStack;
use yiac_plan::{Hook, HookMoment, Problem, Redactor, Safe, StackReport};

use crate::{Prepared, Session, Target};

/// How many of a failed hook's last lines are shown.
const SHOWN_LINES: usize = 30;

/// The hooks that a plan of `target`, and its apply, would run.
pub(crate) fn of(target: &Target) -> Vec<Hook> {
    let moments = [HookMoment::BeforePlan, HookMoment::AfterApply];
    let all = moments.into_iter().flat_map(|it| commands(target, it));
    all.map(|(hook, ..)| hook).collect()
}

fn commands<'t>(
    target: &Target<'t>,
    moment: HookMoment,
) -> Vec<(Hook, &'t [String], &'t ExistingStack)> {
    let Some(existing) = target.stack().source.existing() else {
        return Vec::new();
    };
    let commands = match (moment, target.mode) {
        (HookMoment::BeforePlan, _) => &existing.declared.hooks.before_plan[..],
        (HookMoment::AfterApply, PlanMode::Normal) => &existing.declared.hooks.after_apply,
        // Such a hook works on what the stack has made, which is gone.
        (HookMoment::AfterApply, PlanMode::Destroy) => &[],
    };
    let describe = |command: &'t Vec<String>| {
        let hook = Hook::new(moment, command, &named_files(existing, command));
        (hook, &command[..], existing)
    };
    commands.iter().map(describe).collect()
}

/// The hash of each of the stack's files that a word of `command` names, or that lies in a folder which one names.
fn named_files<'a>(
    existing: &'a ExistingStack,
    command: &[String],
) -> Vec<(&'a String, &'a String)> {
    let is_separator = |c: char| c.is_whitespace() || "\"'=;|&<>()".contains(c);
    let words = command
        .iter()
        .flat_map(|it| it.split(is_separator).chain([&**it]));
    let words = words.filter(|word| !word.is_empty());
    let named: Vec<_> = words
        .filter_map(|it| join_path(existing.folder(), it))
        .collect();
    let is_named = |path: &str| named.iter().any(|it| in_scope(path, it));
    existing
        .files
        .iter()
        .filter(|(path, _)| is_named(path))
        .collect()
}

pub(crate) async fn before_plan(session: &Session<'_>, stack: &Prepared<'_>) -> Result<(), Error> {
    let Some((mut problem, failed)) = run(session, stack, HookMoment::BeforePlan).await? else {
        return Ok(());
    };
    problem.detail = last_lines(&failed, &stack.redactor());
    problem.help = Safe::literal("Run it in the stack's folder to see why.");
    Err(Error::Failed(vec![problem]))
}

pub(crate) async fn after_apply(
    session: &Session<'_>,
    stack: &mut Prepared<'_>,
) -> Result<(), Error> {
    let Some((mut problem, failed)) = run(session, stack, HookMoment::AfterApply).await? else {
        return Ok(());
    };
    // The hook may have printed a secret that this very apply made.
    problem.detail = match stack.workspace().pull().await {
        Ok(state) => {
            state.add_secrets_to(stack.secrets_mut());
            last_lines(&failed, &stack.redactor())
        }
        Err(_) => Safe::literal(
            "Its output is withheld: it may quote a secret, and the state was not read to check.",
        ),
    };
    problem.help = Safe::literal(
        "The changes were applied. Run the hook by hand, since it runs again only after the stack's next change.",
    );
    Err(Error::Failed(vec![problem]))
}

/// Fails a stack whose changes were all made.
pub(crate) fn fail_after_apply(report: &mut StackReport, error: &Error) {
    report.finished = report.changes.iter().map(|it| it.address.clone()).collect();
    stop(report, error);
}

/// Runs a moment's commands in order, up to the first that fails.
async fn run(
    session: &Session<'_>,
    stack: &Prepared<'_>,
    moment: HookMoment,
) -> Result<Option<(Problem, FailedHook)>, Error> {
    for (hook, command, existing) in commands(stack.target(), moment) {
        let Some((program, args)) = command.split_first() else {
            continue;
        };
        let name = format!("the {} hook `{}`", moment.key(), hook.command);
        session.say(stack.target().id(), &format!("running {name}"));
        let outcome = stack.workspace().run_hook(program, args).await;
        if let Some(failed) = outcome.map_err(|error| stack.explain(session, &error))? {
            let problem = Problem {
                place: Some(place(&existing.span)),
                ..Problem::new(format!("{name} {}", failed.how), "")
            };
            return Ok(Some((problem, failed)));
        }
    }
    Ok(None)
}

/// The output is redacted before it is cut, since a secret may span lines.
pub(crate) fn last_lines(failed: &FailedHook, redactor: &Redactor) -> Safe {
    let output = failed.output.redact(redactor);
    let lines: Vec<_> = output.trim().lines().collect();
    Safe::from_input(lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n"))
}
