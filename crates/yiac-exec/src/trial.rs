//! Tries entries on the objects that they would import, with a stack's identity and none of its state.

use serde_json::Value;
use yiac_engine::{State, TrialKind};
use yiac_plan::Problem;
use yiac_repo::store::stored_schemas;
use yiac_stack::Code;

use crate::stage::WorkArea;
use crate::{Failure, Opened, Session, Target};

pub struct Trial {
    /// The plan's `resource_changes`, with their secrets in the clear.
    pub changes: Vec<Value>,
    /// Redacted.
    pub problems: Vec<Problem>,
}

impl Session<'_> {
    /// Plans those of a YAML stack's entries whose labels hold `mark`. They may hold secrets as plain text, so this
    /// works in a private folder that is then removed.
    pub async fn trial(
        &self,
        target: &Target<'_>,
        mark: &str,
        kind: TrialKind,
    ) -> Result<Trial, Failure> {
        let &Target { consumer, at, .. } = target;
        let mut area = WorkArea::open(self, &target.visit(at)).await?;

        let schemas = stored_schemas(consumer, &[at], self.host);
        let mut root = consumer.root_of(at, self.host, &[], &schemas)?;
        root.keep_only(mark);
        if kind == TrialKind::Read {
            root.keep_only_imports();
        }
        self.credentials()
            .give_secrets(&Code::from(&root), &mut area)?;
        area.give_provider_env(&root, self.host);
        self.credentials()
            .sign_in_root(&mut root, &mut area)
            .await?;
        let doing = match kind {
            TrialKind::Read => "reading objects",
            TrialKind::Compare => "trying entries",
        };
        self.say(target.id(), doing);
        let planned = async {
            area.load(&root, &|_| {}).await?;
            area.workspace.trial(kind).await
        };
        let (planned, code, state) = (planned.await, Code::from(&root), State::default());
        let (changes, errors) =
            planned.map_err(|it| area.explain(self, &it, Some(&code), &state))?;
        let plan = serde_json::json!({ "resource_changes": changes });
        area.secrets.learn_plan(&plan.to_string());
        let errors = yiac_engine::Error::Engine(errors);
        let problems = area.explain(self, &errors, Some(&code), &state).problems();
        Ok(Trial { changes, problems })
    }
}

impl Opened<'_> {
    /// The address, less its keys, the attributes and the sensitive marks of each object in its state. They are not redacted.
    pub fn objects(&self) -> Vec<(String, Value, Value)> {
        let current = self.state().instances().filter(|it| !it.is_deposed());
        current
            .map(|it| (it.resource(), it.attributes().clone(), it.marks()))
            .collect()
    }
}
