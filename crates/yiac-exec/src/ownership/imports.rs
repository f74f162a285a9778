//! Imports a module's other resources along with its main one. Left to a create, they would overwrite what is live.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use yiac_config::Data;
use yiac_error::Error;
use yiac_plan::{Plan, Problem};
use yiac_stack::entry_name;

use crate::{Connected, Phase, Session, Target};

/// Beside the root in the work folder, which is emptied of such files before each load.
const FILE: &str = "imports.tf.json";
/// Both engines' summary for an ID that names nothing. Their errors have no codes.
const ABSENT: &str = "Cannot import non-existent remote object";

/// Import IDs by address.
type Ids = BTreeMap<String, String>;

impl Session<'_> {
    /// Plans again until nothing is created that may exist already. One import may reveal the ID of the next.
    pub async fn import_the_rest(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        mut plan: Plan,
    ) -> Result<Plan, Error> {
        let (mut ids, mut tried) = (Ids::new(), BTreeSet::new());
        loop {
            let mut unimported = target
                .consumer
                .graph
                .unimported(target.at, &plan.unredacted);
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
                    false => Err(Error::Blocked(problem(&unknown, message, stack).into())),
                };
            }
            tried.extend(fresh.keys().cloned());
            ids.extend(fresh);
            plan = self.plan_importing(target, stack, &mut ids).await?;
        }
    }

    /// Drops from `ids` those that the cloud does not have, whose resources are then created.
    async fn plan_importing(
        &self,
        target: &Target<'_>,
        stack: &mut Connected,
        ids: &mut Ids,
    ) -> Result<Plan, Error> {
        loop {
            let block = |(to, id): (&String, &String)| json!({ "to": to, "id": Data::Text(id.clone()).to_expression() });
            let blocks = json!({ "import": Value::from_iter(ids.iter().map(block)) }).to_string();
            let path = stack.workspace.dir.join(FILE);
            std::fs::write(&path, blocks).map_err(|error| Error::file(&path, error))?;
            let mut problems = match self
                .saved_plan(target, stack, self.broker.phase == Phase::Apply)
                .await
            {
                Ok(plan) => {
                    return plan
                        .ok_or_else(|| Error::failed("another stack's values went missing", ""));
                }
                Err(Error::Failed(problems)) => problems,
                Err(other) => return Err(other),
            };
            let before = ids.len();
            for absent in problems.iter().filter(|it| it.message.starts_with(ABSENT)) {
                ids.retain(|address, _| !absent.detail.contains(&json!(address).to_string()));
            }
            if ids.len() == before {
                // Some providers report a missing object as they would any other failure.
                let addresses: Vec<_> = ids.keys().map(String::as_str).collect();
                let message = "were imported along with their entry when this failed";
                problems
                    .extend((!addresses.is_empty()).then(|| problem(&addresses, message, stack)));
                return Err(Error::Failed(problems));
            }
        }
    }
}

/// Names the resources, and gives the `import_id` lines that settle them.
fn problem(addresses: &[&str], predicate: &str, stack: &Connected) -> Problem {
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
        .and_then(|address| stack.root.origin(address));
    let place = origin.map(|origin| yiac_error::place(origin.span_of(Some("import_id"))));
    Problem {
        place,
        ..Problem::new(format!("{} {predicate}", names.join(", ")), help)
    }
}
