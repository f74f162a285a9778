//! What the platform team's commands print, with what needs a decision first.

use std::collections::BTreeMap;

use yiac_fleet::{
    Answer, Assumption, Comparison, Compatibility, Effect, Participant, Role, Trial, Usage,
};
use yiac_plan::{Change, Problem, plural};

use super::page::Page;

fn sentence(problem: &Problem) -> String {
    let place = problem
        .place
        .as_ref()
        .map(|place| format!(" ({place})"))
        .unwrap_or_default();
    let parts = [
        &format!("{}{place}", problem.message),
        &*problem.detail,
        &problem.help,
    ]
    .map(str::to_owned);
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("; ")
}

fn problems<'a>(subject: &'a str, all: &'a [Problem]) -> impl Iterator<Item = (String, String)> {
    all.iter()
        .map(move |problem| (subject.to_owned(), sentence(problem)))
}

fn role(role: Option<Role>) -> String {
    serde_json::json!(role)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

pub fn compat(found: &Compatibility) -> Page {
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
    let items = |say: &dyn Fn(&Comparison) -> Vec<String>| -> Vec<_> {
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
    let rows = consumers.iter().map(|it| {
        let count = |is: fn(&&Comparison) -> bool| it.stacks.iter().filter(is).count().to_string();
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

pub fn inventory(all: &[Usage]) -> Page {
    let reference = |it: &Usage| {
        it.r#ref.clone().unwrap_or(
            if it.errors.is_empty() {
                "none"
            } else {
                "unknown"
            }
            .into(),
        )
    };
    let mut page = Page::new(&plural(all.len(), "consumer"));
    let flagged = all
        .iter()
        .filter(|it| it.flagged)
        .map(|it| (it.name.clone(), format!("its ref is `{}`", reference(it))));
    page.list("Production that is not on a release tag", flagged);
    page.list(
        "Not fully read",
        all.iter().flat_map(|it| problems(&it.name, &it.errors)),
    );
    let rows = all.iter().map(|it| {
        let production = if it.production {
            "yes"
        } else if it.errors.is_empty() {
            "no"
        } else {
            "unknown"
        };
        [
            it.name.clone(),
            role(it.role),
            reference(it),
            it.stacks.to_string(),
            production.into(),
        ]
    });
    page.table(["Consumer", "Role", "Ref", "Stacks", "Production"], rows);
    let mut users: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, (module, entries)) in all
        .iter()
        .flat_map(|it| it.modules.iter().map(|used| (&it.name, used)))
    {
        users
            .entry(module)
            .or_default()
            .push(format!("{name} ({entries})"));
    }
    page.list(
        "Modules, with each consumer's entries",
        users
            .into_iter()
            .map(|(module, users)| (module.clone(), users.join(", "))),
    );
    page
}

pub fn trial(trial: &Trial) -> Page {
    let Trial {
        candidate,
        ready,
        obstacles,
        consumers,
    } = trial;
    let mut page = Page::new(&format!(
        "`{candidate}` is {}",
        if *ready { "ready" } else { "not ready" }
    ));
    let items = |say: fn(&Participant) -> Vec<String>| {
        consumers.iter().flat_map(move |it| {
            say(it)
                .into_iter()
                .map(|sentence| (it.name.clone(), sentence))
        })
    };
    page.list(
        "Not checked",
        items(|it| it.errors.iter().map(sentence).collect()),
    );
    let shared = obstacles.iter().map(|it| (candidate.clone(), it.clone()));
    page.list("In the way", items(|it| it.obstacles.clone()).chain(shared));
    let rows = consumers.iter().map(|it| {
        let [plans, applies, drift] =
            [it.plans, it.applies, it.drift_runs].map(|count| count.to_string());
        let days = it.days.map(|days| days.to_string()).unwrap_or_default();
        [
            it.name.clone(),
            role(it.role),
            it.r#ref.clone().unwrap_or_default(),
            days,
            plans,
            applies,
            drift,
        ]
    });
    page.table(
        [
            "Consumer",
            "Role",
            "Ref",
            "Days",
            "Plans",
            "Applies",
            "Drift runs",
        ],
        rows,
    );
    page.list(
        "Pull requests",
        items(|it| Vec::from_iter(it.pull_request.clone())),
    );
    page.list(
        "Excused failures",
        items(|it| it.excused.iter().map(|run| format!("run {run}")).collect()),
    );
    page
}

pub fn self_test(all: &[Assumption]) -> Page {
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
