//! The azurerm and gcs backends write a state as soon as they find none, which a plan identity may not do.

use serde_json::json;
use yiac_engine::{Error, Message};

use crate::{Connected, prepare};

/// Whether a backend was refused the lock under which it writes a first state. Reading takes no other lock.
pub fn is_first_write(message: &Message) -> bool {
    (message.mentions("failed to lock azure state")
        && message.mentions("AuthorizationPermissionMismatch"))
        || message.mentions("default.tflock\" failed: googleapi: Error 403")
}

impl Connected {
    /// Gives a loaded stack with no state an empty local one, for a plan that is never applied.
    pub async fn stand_in_for_state(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.lacks_state) {
            self.root.json["terraform"]["backend"] = json!({ "local": {} });
            self.workspace.connect("local", &json!({})).await?;
            prepare(&self.workspace, &self.root, &|_| {}).await?;
        }
        Ok(())
    }
}
