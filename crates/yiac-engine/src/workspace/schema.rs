//! Reads a provider's schema, in a work folder of its own.

use super::Workspace;
use crate::output::from_first_brace;
use crate::{Engine, Error, Provider};

impl Engine {
    /// The provider's schema, as JSON.
    pub async fn schema(&self, provider: &Provider) -> Result<String, Error> {
        let dir = crate::private_temp()?;
        let workspace = Workspace::open(self.clone(), dir.path().to_owned())?;
        workspace
            .load(&provider.root(), &[], std::slice::from_ref(provider))
            .await?;
        Ok(from_first_brace(
            workspace
                .run(&["providers", "schema", "-json"])
                .await?
                .ok()?
                .stdout,
        ))
    }
}
