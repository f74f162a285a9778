//! Reads a provider's schema, from its recording or else through the engine.

use serde_json::Value;

use super::Workspace;
use crate::blocking::blocking;
use crate::output::from_first_brace;
use crate::{At, Engine, Error, Fronting, Provider};

impl Engine {
    /// The provider's part of what `providers schema -json` prints.
    pub async fn schema(&self, provider: &Provider) -> Result<Value, Error> {
        if self.may_use_front()
            && let Some(package) = self.package(provider).await
            && let Some(schema) = blocking(move || package.recording.to_json()).await
        {
            return Ok(schema);
        }
        let engine = Self {
            fronting: Fronting::Off,
            ..self.clone()
        };
        let dir = crate::private_temp()?;
        let workspace = Workspace::open(engine, dir.path().to_owned())?;
        workspace
            .load(&provider.root(), &[], std::slice::from_ref(provider))
            .await?;
        let printed = workspace.run(&["providers", "schema", "-json"]).await?;
        let all = serde_json::from_str::<Value>(&from_first_brace(printed.ok()?.stdout));
        let mut all = all.map_err(std::io::Error::other).at(&provider.entry)?;
        Ok(all["provider_schemas"][provider.address.to_lowercase()].take())
    }
}
