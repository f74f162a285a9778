//! A release and its files.

use http::Method;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use crate::client::encode;
use crate::{Client, Error};

#[derive(Deserialize)]
pub struct Release {
    /// When its commit was made, so that nothing ran on it earlier.
    pub created_at: Timestamp,
    assets: Vec<Value>,
}

impl Client {
    pub async fn release(&self, tag: &str) -> Result<Release, Error> {
        self.get(&format!("/releases/tags/{}", encode(tag))).await
    }

    pub async fn asset(&self, release: &Release, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some(asset) = release.assets.iter().find(|asset| asset["name"] == name) else {
            return Ok(None);
        };
        Ok(Some(
            self.send(
                Method::GET,
                &format!("{}/releases/assets/{}", self.repo, asset["id"]),
                None,
            )
            .await?
            .1,
        ))
    }
}
