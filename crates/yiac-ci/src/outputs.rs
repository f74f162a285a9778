//! Hands the stacks' declared outputs to the workflow's caller.

use std::collections::BTreeMap;

use serde_json::json;
use yiac_error::Error;
use yiac_github::actions;
use yiac_plan::Report;

/// GitHub allows a job 1 MB of outputs, and counts two bytes for each character.
const MAX_BYTES: usize = 480_000;

/// Sets the step's output `outputs`. A stack that is not in sync is left out, since its values may be about to change.
pub(crate) fn hand_over(report: &Report) -> Result<(), Error> {
    let in_sync = report.stacks.iter().filter(|it| it.status.is_in_sync());
    let declaring = in_sync.filter(|stack| !stack.outputs.is_empty());
    let values = json!(BTreeMap::from_iter(
        declaring.map(|it| (it.id.as_str(), &it.outputs))
    ));
    if values.to_string().len() > MAX_BYTES {
        return Err(Error::failed(
            format!(
                "the stacks' outputs are larger than the {} kB that a job can hand on",
                MAX_BYTES / 1000
            ),
            "The applies stand. Declare smaller outputs, and read large values with `yiac output`.",
        ));
    }
    actions::set_output("outputs", &values)
        .map_err(|error| Error::failed(format!("cannot set the job's outputs: {error}"), ""))
}
