//! Imports a module's other resources along with its main one. Left to a create, they would overwrite what is live.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use yiac_config::Data;
use yiac_error::Error;
use yiac_plan::{Plan, Problem};
use yiac_stack::entry_name;

use crate::{Failure, Prepared, Session, Target};

/// Beside the root in the work folder, which is emptied of such files before each load.
const FILE: &str = "imports.tf.json";

/// Import IDs by address.
type Ids = BTreeMap<String, String>;

/// Plans again until nothing is created that may exist already. One import may reveal the ID of the next.
pub async fn import_the_rest(
    session: &Session<'_>,
    stack: &mut Prepared<'_>,
    mut plan: Plan,
) -> Result<Plan, Failure> {
    let &Target { consumer, at, .. } = stack.target();
    let (mut ids, mut tried) = (Ids::new(), BTreeSet::new());
    loop {
        let mut unimported = consumer.graph.unimported(at, &plan.unredacted);
        unimported.retain(|it| !tried.contains(&it.address));
        let fresh: Ids = unimported
            .iter()
            .filter_map(|it| Some((it.address.clone(), it.id.clone()?)))
            .collect();
        if fresh.is_empty() {
            let unknown: Vec<_> = unimported.iter().map(|it| it.address.as_str()).collect();
            let message = "would be created, but may exist already, and the module cannot tell the ID to import";
            return match unknown.is_empty() {
                true => Ok(plan),
                false => Err(Error::Blocked(problem(&unknown, message, stack).into()).into()),
            };
        }
        tried.extend(fresh.keys().cloned());
        ids.extend(fresh);
        plan = plan_importing(session, stack, &mut ids).await?;
    }
}

/// Drops from `ids` those that the cloud does not have, whose resources are then created.
async fn plan_importing(
    session: &Session<'_>,
    stack: &mut Prepared<'_>,
    ids: &mut Ids,
) -> Result<Plan, Failure> {
    loop {
        let block = |(to, id): (&String, &String)| json!({ "to": to, "id": Data::Text(id.clone()).to_expression() });
        let blocks = json!({ "import": Value::from_iter(ids.iter().map(block)) }).to_string();
        let path = stack.workspace().dir.join(FILE);
        std::fs::write(&path, blocks).map_err(|error| Error::file(&path, error))?;
        let failure = match stack.save_plan(session, session.locking()).await {
            Ok(Some(plan)) => return Ok(plan),
            Ok(None) => return Err(Error::failed("another stack's values went missing", "").into()),
            Err(failure) => failure,
        };
        let before = ids.len();
        ids.retain(|address, _| {
            !failure
                .messages
                .iter()
                .any(|it| it.is_absent_import_of(address))
        });
        if ids.len() < before {
            continue;
        }
        if ids.is_empty() {
            return Err(failure);
        }
        // Some providers report a missing object as they would any other failure.
        let addresses: Vec<_> = ids.keys().map(String::as_str).collect();
        let mut problems = failure.problems();
        problems.push(problem(
            &addresses,
            "were imported along with their entry when this failed",
            stack,
        ));
        return Err(Error::Failed(problems).into());
    }
}

/// Names the resources, and gives the `import_id` lines that settle them.
fn problem(addresses: &[&str], predicate: &str, stack: &Prepared) -> Problem {
    let parts: Vec<_> = addresses
        .iter()
        .filter_map(|address| entry_name(address))
        .collect();
    let names: Vec<_> = parts
        .iter()
        .map(|(entry, inner)| format!("`{inner}` of `{entry}`"))
        .collect();
    let example = parts
        .first()
        .map_or("", |(_, inner)| inner)
        .replace('\'', "''");
    let help = format!(
        "Make the entry's `import_id` a map from resource to ID, with its main resource among them. Add `'{example}': ID`, \
         or `'{example}': create` if that does not exist yet."
    );
    let origin = addresses
        .first()
        .and_then(|address| stack.code().origin(address));
    let place = origin.map(|origin| yiac_error::place(origin.span_of(Some("import_id"))));
    Problem {
        place,
        ..Problem::new(format!("{} {predicate}", names.join(", ")), help)
    }
}
