//! The `replace` input of a manual run.

use yiac_error::Error;
use yiac_github::Event;
use yiac_pipeline::AffectedStack;
use yiac_plan::Focus;
use yiac_repo::Consumer;

use crate::context::Job;

/// Gives each affected stack the names that are for it. They then travel in the manifest, to plan and apply jobs alike.
pub(super) fn share_out(
    job: &Job,
    consumer: &Consumer,
    affected: &mut [AffectedStack],
) -> Result<(), Error> {
    let asked = Focus {
        replace: names(job.host.var("YIAC_REPLACE").unwrap_or_default()).collect(),
        ..Focus::default()
    };
    if asked.is_empty() {
        return Ok(());
    }
    if job.trigger.event != Event::Manual {
        return Err(Error::usage(
            "Only a manual run takes `replace`.",
            "Pass the pipeline `replace: ${{ inputs.replace }}`, and no fixed value.",
        ));
    }
    let place = |stack: &AffectedStack| consumer.graph.find(&stack.id);
    let places = Vec::from_iter(affected.iter().filter_map(place));
    let mut shares = yiac_exec::share_out(&asked, consumer, &places)?;
    for stack in affected {
        let share = place(stack).and_then(|at| shares.remove(&at));
        stack.replace = share.unwrap_or_default().replace;
    }
    Ok(())
}

/// Splits at spaces and commas, except inside a name such as `aws_iam_role.ci (aws_iam_role_policy["a b"])`.
fn names(text: &str) -> impl Iterator<Item = String> {
    let (mut names, mut is_quoted) = (vec![String::new()], false);
    for (at, c) in text.char_indices() {
        is_quoted ^= c == '"' && !text[..at].ends_with('\\');
        let separates = (c.is_whitespace() || c == ',') && !text[at..].starts_with(" (");
        match names.last_mut().filter(|_| is_quoted || !separates) {
            Some(name) => name.push(c),
            None => names.push(String::new()),
        }
    }
    names.into_iter().filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_may_hold_spaces_and_commas() {
        let odd = r#"t["a, \" b"] (u["c d"])"#;
        let found = Vec::from_iter(super::names(&format!(" aws/dev/x:t.a,t.b (u)\n{odd} ")));
        assert_eq!(found, ["aws/dev/x:t.a", "t.b (u)", odd]);
    }
}
