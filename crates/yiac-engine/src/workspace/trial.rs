//! Plans imports only to see what the providers say. Such a plan is never applied.

use std::path::Path;

use serde_json::Value;

use super::{Needs, Workspace};
use crate::output::from_first_brace;
use crate::{Error, Message};

#[derive(Clone, Copy, PartialEq)]
pub enum TrialKind {
    /// The root has `import` blocks and no resources, so the plan holds each object as it is.
    Read,
    /// The plan shows what each resource would change in the object that it imports.
    Compare,
}

impl Workspace {
    /// The plan's `resource_changes`, secrets and all, as far as it got. Also gives the errors that it met.
    pub async fn trial(&self, kind: TrialKind) -> Result<(Vec<Value>, Vec<Message>), Error> {
        let out = format!("-out={}", self.plan_file());
        let mut args = vec!["plan", "-json", "-input=false", "-lock=false", &out];
        // The code that this writes is often refused, but the plan then still holds what was read.
        args.extend((kind == TrialKind::Read).then_some("-generate-config-out=unused.tf"));
        let (mut output, outcome) = self.run_fronted(&args, Needs::providers(), &|_| {}).await?;
        if outcome.fault.is_some() {
            self.leave_front().await?;
            crate::remove(&self.dir.join("unused.tf"))?;
            output = self.run(&args).await?;
        }
        if crate::is_interrupted() {
            return Err(Error::Interrupted);
        }
        if !Path::new(&self.plan_file()).exists() {
            return Ok((Vec::new(), output.errors));
        }
        let shown = ["show", "-json", "-no-color", &self.plan_file()];
        let shown = from_first_brace(self.run(&shown).await?.ok()?.stdout);
        let mut plan: Value = serde_json::from_str(&shown).unwrap_or_default();
        let changes = plan
            .get_mut("resource_changes")
            .and_then(Value::as_array_mut);
        Ok((
            changes.map(std::mem::take).unwrap_or_default(),
            output.errors,
        ))
    }
}
